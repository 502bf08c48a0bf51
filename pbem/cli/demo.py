"""`pbem demo`."""

import tempfile
from contextlib import closing
from pathlib import Path

import click

from pbem.cli.audit import say_audit
from pbem.cli.completion import PATH, complete_game
from pbem.cli.output import count, emit, json_option, progress, say, say_next, working
from pbem.cli.telling import event_lines, moment
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack, picture_folders
from pbem.errors import PbemError
from pbem.files import slug, write_file
from pbem.match import cheats
from pbem.match.audit import Audit, audit
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.self_play import Exchange, SelfPlay

_USUAL_SCENARIO = {"karelia44": "2"}
_SHOWN_IN_FULL = 3
_SHOWN_EVENTS = 6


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
    pack = load_pack(game)
    if not pack.system:
        raise PbemError(f"{pack.title} has no rules engine to play it.", "Choose a game from `pbem games`.")
    chosen = pack.scenario(scenario or _USUAL_SCENARIO.get(pack.id) or pack.scenarios[0].id)
    (out / "turns").mkdir(parents=True, exist_ok=True)
    say(f"{pack.title}, scenario {chosen.id}: {chosen.title}")
    say(f"Some of its data is stand-in, not the published game's: `pbem rules {game}` says which.\n")
    with (
        tempfile.TemporaryDirectory(prefix="pbem-", ignore_cleanup_errors=True) as homes,
        closing(SelfPlay(Path(homes), pack, chosen.id)) as self_play,
    ):
        demo = _Demo(self_play, out / "turns")
        demo.play()
        record = record_of(self_play.matches[0])

    say("\nThe audit, from the match record alone and with no key:\n")
    report = audit(record, positions=True)
    say_audit(report)
    if report.failure:
        raise report.failure
    files = _export(pack, picture_folders(game, None), out, record.encode(), report)
    say(f"\nWrote {count(demo.files, 'turn file')} in {out / 'turns'}, and:")
    for what, path in files.items():
        say(f"  {path}  (the {what})")
    assert report.result
    emit(
        {
            "game": pack.id,
            "scenario": chosen.id,
            "over": True,
            "result": report.result.reason,
            "sequence": report.ledger.sequence,
            "position_hash": report.ledger.position_hash,
            "caught": demo.caught,
            "audit_passed": report.passed,
            "files": {what: str(path) for what, path in files.items()},
        }
    )
    say_next("open the module in VASSAL and the report in a browser. For a real match, run `pbem init`.")


class _Demo:
    def __init__(self, self_play: SelfPlay, folder: Path) -> None:
        self.files = 0
        self.caught: list[dict[str, str]] = []
        self._self_play = self_play
        self._folder = folder
        self._cheats = [cheats.altered_file, cheats.illegal_move, cheats.false_die]
        self._dice_shown = False

    def play(self) -> None:
        self_play, turn = self._self_play, ""
        for exchange in self_play.opening:
            self._keep(exchange, tell=True)
        with progress() as show:
            while not self_play.is_over:
                show("")
                self._try_a_cheat()
                exchange = self_play.exchange()
                has_dice = any(event.dice for event in exchange.events)
                first_dice = has_dice and not self._dice_shown and not self._cheats
                self._dice_shown |= first_dice
                self._keep(exchange, tell=exchange.file.sequence <= _SHOWN_IN_FULL or first_dice)
                scene = self_play.matches[0].scene
                if scene.turn != turn and exchange.file.sequence > _SHOWN_IN_FULL:
                    turn = scene.turn
                    say(f"{moment(turn, '')}: {count(self.files, 'file')} verified so far.")
                show(f"File {exchange.file.sequence}: {moment(scene.turn, scene.phase)}")

    def _keep(self, exchange: Exchange, *, tell: bool) -> None:
        file, receipt = exchange.file, exchange.received
        write_file(self._folder / file.name, file.text.encode())
        self.files += 1
        if tell:
            say(f"{file.name} ({len(file.text):,} bytes): {receipt.summary}")
            say(f"  Verified: {'; '.join(receipt.checked)}.")
            events = [event for event in exchange.events if event.dice] or exchange.events
            lines = list(event_lines(events, brief=True))
            for line in lines[:_SHOWN_EVENTS] + (["..."] if lines[_SHOWN_EVENTS:] else []):
                say(f"    {line}")

    def _try_a_cheat(self) -> None:
        writer, reader = self._self_play.writer, self._self_play.reader
        if not self._cheats or writer.ledger.sequence < _SHOWN_IN_FULL:
            return
        honest = cheats.honest_turn(writer)
        for make in list(self._cheats):
            if cheat := make(writer, honest):
                self._cheats.remove(make)
                error = receive(self._self_play.homes[reader.seat], [cheat[1]], only=reader, keep=False)[
                    0
                ].error
                if error is None:
                    raise PbemError(f"A cheat passed: {cheat[0]}.", "Report this as a fault in pbem.")
                say(f"CHEAT: the {writer.header.me.name} {cheat[0]}.\n  Caught. {error.message}")
                self.caught.append({"cheat": make.__name__, "reason": error.reason, "message": error.message})


def _export(pack: Pack, folders: list[Path], out: Path, record: bytes, report: Audit) -> dict[str, Path]:
    from pbem.cli.report import write_report
    from pbem.vassal.module import build_module

    files = {
        "module": out / f"{slug(pack.id)}.vmod",
        "record": out / "record.json",
        "report": out / "report.html",
    }
    write_file(files["record"], record)
    with working("Drawing the counters and the map"):
        write_file(files["module"], build_module(pack, folders))
        write_file(files["report"], write_report(report, folders))
    return files
