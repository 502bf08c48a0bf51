"""The manual's links lead somewhere, the README lists every page, and the commands that it gives exist."""

import re
from pathlib import Path

import click
import pytest

from pbem.cli.main import cli

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links(page):
    """Each link within the project, as its file and its anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`.*?`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def dead_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def commands(page):
    """What follows `pbem`, wherever that is set as code."""
    blocks = [block for kind, block in FENCED.findall(page.read_text("utf-8")) if kind == "console"]
    return re.findall(r"`pbem ([^`]+)`", prose(page)) + re.findall(r"(?m)^pbem ([^#\n]+)", "".join(blocks))


def unknown_words(line):
    words = re.sub(r"""".*?"|'.*?'""", "TEXT", line).split()
    command, context = cli, click.Context(cli)
    while isinstance(command, click.Group) and words and words[0][0].islower():
        name = words.pop(0)
        command = command.get_command(context, name)
        if command is None:
            return [name]
    flags = {flag for it in command.get_params(context) for flag in (*it.opts, *it.secondary_opts)}
    return [word for word in words if re.match(r"--?[a-z]", word) and word not in flags]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_and_commands_exist(page):
    assert dead_links(page) == []
    assert {line: words for line in commands(page) if (words := unknown_words(line))} == {}


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


def test_a_wrong_link_command_or_flag_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The dice\n[a](#the-dice) [b](#dice) [c](page.md) [d](gone.md)\n"
        "`pbem mail chuck` `pbem mail check`\n"
        "```console\npbem send --now --later\n```\n"
    )
    assert dead_links(page) == ["page.md#dice", "gone.md#"]
    assert list(map(unknown_words, commands(page))) == [["chuck"], [], ["--later"]]
