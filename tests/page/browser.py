"""One Chromium for all the tests of the page, and a player's page open in it."""

import shutil
from contextlib import ExitStack

import pytest

from pbem.page.server import Page

LAPTOP = {"width": 1366, "height": 768}
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
UNWANTED = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),  # Each new window would spend a second or two on these.
    *("AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
)
FLAGS.append(f"--disable-features={','.join(UNWANTED)}")
PATIENCE = 120_000
"""Milliseconds. Only a test that is failing waits so long."""


@pytest.fixture(scope="session")
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    program = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """`open_page(player, "#/match/NAME")` serves that player's home, and gives Playwright's tab on it.

    A `sharpness` below 1 leaves the layout as it is, and paints fewer pixels.
    The test fails if a script throws, breaks the content policy, or asks another site for anything.
    """
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def open_page(player, screen="", sharpness=1, **options):
        page = stack.enter_context(Page(player.folder, **options).in_background())
        context = stack.enter_context(
            chromium.new_context(
                viewport=LAPTOP,
                device_scale_factor=sharpness,
                reduced_motion="reduce",
                permissions=["clipboard-read", "clipboard-write"],
            )
        )
        context.set_default_timeout(PATIENCE)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", on_console)
        ours = (page.url, "data:", "blob:")
        tab.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
        tab.goto(page.url + screen)
        return tab

    with ExitStack() as stack:
        yield open_page
    assert not faults, faults
