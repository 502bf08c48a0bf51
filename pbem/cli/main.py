"""The `pbem` command. A command's module is imported only when it is run, to keep `status` quick."""

import os
from importlib import import_module
from typing import Any

import click

from pbem.cli.arguments import mend_argument
from pbem.cli.commands import spell
from pbem.cli.output import emit, error_json, match_option, warn
from pbem.cli.streams import prepare_streams
from pbem.errors import PbemError, from_os_error

# Under each heading of the help page: a command, and the module that has it as `<name>_command`.
COMMANDS = {
    "Start": {
        "open": "open",
        "demo": "demo",
        "init": "identity",
        "desktop": "desktop",
        "games": "games",
        "rules": "games",
        "new": "new",
    },
    "Play": {
        "receive": "receive",
        "verify": "receive",
        "status": "status",
        "show": "show",
        "log": "show",
        "options": "show",
        "odds": "show",
        "play": "play",
        "undo": "play",
        "interrupt": "interrupt",
        "say": "words",
        "roll": "dice",
        "seal": "words",
        "reveal": "words",
        "cards": "cards",
        "send": "send",
    },
    "Mail": {"mail": "mail", "sync": "sync", "watch": "sync", "resend": "send", "remind": "remind"},
    "For a club or a director": {"keeper": "keeper", "referee": "referee", "standings": "standings"},
    "Disputes and endings": {
        "propose": "settle",
        "agree": "settle",
        "refuse": "settle",
        "resign": "settle",
        "audit": "audit",
    },
    "Files and keys": {
        "export": "export",
        "inspect": "inspect",
        "pack": "pack",
        "identity": "identity",
        "trust": "identity",
        "confirm": "identity",
        "completion": "completion",
    },
}
SHELL_EXPANDS = os.name != "nt"
_MODULES = {name: module for section in COMMANDS.values() for name, module in section.items()}


class _Pbem(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, list(map(mend_argument, args)))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(
            import_module(f"pbem.cli.{_MODULES[cmd_name]}"), f"{cmd_name}_command"
        )
        if not SHELL_EXPANDS:
            from pbem.cli.wildcards import expanding

            return expanding(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # Click suggests only from the commands that are loaded.
            raise click.NoSuchCommand(args[0], possibilities=_MODULES, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(heading):
                formatter.write_dl([(name, c.get_short_help_str(70)) for name, c in commands if c])

    def invoke(self, ctx: click.Context) -> Any:
        if match_name := ctx.params["match_name"]:
            ctx.default_map = _with_match(match_name)
        try:
            return super().invoke(ctx)
        except PbemError as error:
            _fail(ctx, error)
        except OSError as error:
            _fail(ctx, from_os_error(error))
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:
            if os.environ.get("PBEM_DEBUG"):
                raise
            hint = "Your matches are safe. Run it again with PBEM_DEBUG=1 set, and report what it prints."
            problem = f"pbem has met a fault of its own ({type(error).__name__}: {error!s:.200})."
            _fail(ctx, PbemError(problem, hint, reason="internal"))


def _with_match(name: str) -> dict[str, Any]:
    """Defaults that hand an `-m` given before the command on to it, and to the exports."""
    chosen = {"match_name": name}
    exports = dict.fromkeys(("position", "record", "report", "vassal"), chosen)
    return dict.fromkeys(_MODULES, chosen) | {"export": exports}


def _fail(context: click.Context, error: PbemError) -> None:
    emit({"error": error_json(error)})
    text = f"Error: {error.describe(spell)}"
    warn(*(text.split("\n") if error.is_listing else [text]))
    if error.hint:
        warn(f"Next: {spell(error.next_step)}")
    context.exit(error.exit_code)


@click.group(cls=_Pbem, context_settings={"help_option_names": ["-h", "--help"]})
@match_option
@click.version_option(package_name="pbem")
def cli(match_name: str | None) -> None:
    """Play board wargames by email with fair dice, checked moves and no server.

    New here? `pbem open` plays in your browser, and `pbem demo` shows a whole match.
    """


def main() -> None:
    prepare_streams()
    cli(prog_name="pbem", windows_expand_args=False)
