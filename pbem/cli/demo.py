"""`pbem demo`."""

from pathlib import Path

import click

from pbem.app.demo import HONEST_FILES, Caught, Demo, Keeping, Verified
from pbem.cli.audit import say_audit
from pbem.cli.completion import PATH, complete_game
from pbem.cli.event_text import event_lines
from pbem.cli.match_text import moment
from pbem.cli.output import count, emit, json_option, progress, say, say_next

_SHOWN_EVENTS = 6
_SHOWN_RECEIPTS = 3


@click.command("demo")
@click.option(
    "--game",
    default="karelia44",
    metavar="ID",
    shell_complete=complete_game,
    help="One of `pbem games`.",
    show_default=True,
)
@click.option("--scenario", metavar="ID", help="By default a short one.")
@click.option("--out", type=PATH, default="pbem-demo", metavar="DIR", show_default=True)
@json_option
def demo_command(game: str, scenario: str | None, out: Path) -> None:
    """Watch two throwaway players finish a match and catch a cheat.

    They exchange real turn files. Your own identity and matches are not touched.
    """
    demo = Demo(game, scenario, out)
    pack, chosen = demo.pack, demo.scenario
    say(f"{pack.title}, scenario {chosen.id}: {chosen.title}")
    say(f"Some of its data is our own stand-in, not published data: `pbem rules {game}` says which.\n")
    exchanged, caught = _narrate(demo)

    say("\nThe audit, from the match record alone and with no key:\n")
    report = demo.audit()
    say_audit(report, _SHOWN_RECEIPTS)
    if report.failure:
        raise report.failure
    with progress() as show:
        files = demo.export(report, show)
    say(f"\nWrote {count(exchanged, 'turn file')} in {demo.turns_folder}, and:")
    for what, path in files.items():
        say(f"  {path}  (the {what})")
    assert report.result
    emit(
        {
            "game": pack.id,
            "scenario": chosen.id,
            "over": True,
            "result": report.result.reason,
            "sequence": report.sequence,
            "turn_files": exchanged,
            "position_hash": report.position_hash,
            "caught": [
                {"cheat": c.name, "reason": c.error.reason, "message": c.error.message} for c in caught
            ],
            "audit_passed": report.passed,
            "files": {what: str(path) for what, path in files.items()},
        }
    )
    say_next("open the module in VASSAL and the report in a browser. For a real match, run `pbem init`.")


def _narrate(demo: Demo) -> tuple[int, list[Caught]]:
    """Tell of the first files, each cheat, the first dice after them and each game turn. Counts the files."""
    exchanged, caught, turn, has_shown_dice = 0, [], "", False
    with progress() as show:
        for step in demo.play():
            show("")
            if isinstance(step, Keeping):
                say(f"A dice keeper runs at {step.address}: dice come at once, and a sitting is one file.\n")
                continue
            if isinstance(step, Caught):
                caught.append(step)
                say(f"CHEAT: the {step.cheat} {step.deed}.", f"  Caught. {step.error.message}")
                continue
            exchanged += 1
            sequence, has_dice = (
                step.exchange.file.sequence,
                any(event.dice for event in step.exchange.events),
            )
            is_first_dice = has_dice and step.is_after_cheats and not has_shown_dice
            has_shown_dice |= is_first_dice
            if sequence <= HONEST_FILES or is_first_dice:
                _say_verified(step)
            if sequence > HONEST_FILES and step.turn != turn:
                turn = step.turn
                say(f"{moment(turn, '')}: {count(exchanged, 'file')} verified so far.")
            show(f"File {sequence}: {moment(step.turn, step.phase)}")
    return exchanged, caught


def _say_verified(step: Verified) -> None:
    file, received, events = step.exchange.file, step.exchange.received, step.exchange.events
    say(f"{file.name} ({len(file.text):,} bytes): {received.summary}")
    say(f"  Verified: {'; '.join(received.checked)}.")
    lines = list(event_lines([event for event in events if event.dice] or events, brief=True))
    for line in lines[:_SHOWN_EVENTS]:
        say(f"    {line}")
    if len(lines) > _SHOWN_EVENTS:
        say("    ...")
