"""What a player does with the mouse and the clipboard, outside the board."""

import base64

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).last.click()


def choose(tab, item):
    press(tab, "More ▾")
    tab.locator("#menu").get_by_role("button", name=item).click()


def match_screen(player):
    return f"#/match/{player.match.name}"


def copy_message(tab):
    """The message that Send offers to a player with no account."""
    message = tab.get_by_label("The message").input_value()
    expect(tab.get_by_role("dialog").get_by_role("status")).to_contain_text("Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == message
    tab.keyboard.press("Escape")
    return message


def paste(tab, text):
    tab.locator(".bar").wait_for()
    tab.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )


def drop(tab, file):
    tab.locator(".bar").wait_for()
    tab.evaluate(
        """([name, data]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [file.name, base64.b64encode(file.read_bytes()).decode()],
    )


def send_by_hand(tab, other):
    press(tab, "Send")
    paste(other, copy_message(tab))


def saved(tab, button, folder):
    with tab.expect_download() as download:
        press(tab, button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path
