"""`pbem open`."""

from contextlib import suppress
from pathlib import Path

import click

from pbem.cli.completion import PATH
from pbem.cli.desktop import desktop_option, started_by_desktop
from pbem.cli.output import emit, json_option, say


@click.command("open")
@click.argument("file", type=PATH, required=False)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@desktop_option
@json_option
def open_command(file: Path | None, no_browser: bool, desktop_home: str | None) -> None:
    """Play in your browser, with no more commands.

    The page is served from this computer, to this computer only. FILE is a turn or an invitation to take in.
    """
    from pbem.page.server import Page

    with started_by_desktop(desktop_home):
        page = Page(first_file=file)
    emit({"url": page.url}, indent=None)
    say(f"pbem is open at {page.url}")
    say("That address can sign as you, so give it to nobody. Leave this running; Ctrl+C stops it.")
    if not no_browser:
        page.show_in_browser()
    if desktop_home is not None:
        page.stop_when_closed()
    with suppress(KeyboardInterrupt):
        page.run()
