"""Two throwaway players finish a match with real files, and catch each cheat that is tried on the way."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pbem.app.keeper_checks import check_keepers
from pbem.app.keeping import throwaway_keeper
from pbem.app.progress import Progress, quietly
from pbem.app.rolling import get_dice
from pbem.engine.packs import load_pack, picture_folders
from pbem.errors import PbemError
from pbem.files import slug, write_file
from pbem.match import cheats
from pbem.match.audit import audit
from pbem.match.audit_report import Audit
from pbem.match.match import Match
from pbem.match.receiving import receive
from pbem.match.record import Record, record_of
from pbem.match.self_play import Exchange, SelfPlay
from pbem.next_steps import Action

HONEST_FILES = 3
"""How many turn files are exchanged before the first cheat."""

_USUAL_SCENARIO = {"karelia44": "2"}


@dataclass(frozen=True)
class Keeping:
    """The dice keeper that has been started for the match, on this computer alone."""

    name: str
    address: str


@dataclass(frozen=True)
class Verified:
    """A file that one player wrote and the other verified, and when in the game it ends."""

    exchange: Exchange
    turn: str
    phase: str
    is_after_cheats: bool


@dataclass(frozen=True)
class Caught:
    name: str
    cheat: str
    """The player who tried it."""
    deed: str
    """What they did, in words that follow their name."""
    error: PbemError


class Demo:
    """Call `play`, `audit` and `export` in turn. No home of a real player is touched."""

    def __init__(self, game: str, scenario: str | None, out: Path) -> None:
        self.pack = pack = load_pack(game)
        if not pack.system:
            raise PbemError(
                f"{pack.title} has no rules engine to play it.", Action.LIST_GAMES("Find a game that has.")
            )
        self.scenario = pack.scenario(scenario or _USUAL_SCENARIO.get(pack.id) or pack.scenarios[0].id)
        self.turns_folder = out / "turns"
        self.turns_folder.mkdir(parents=True, exist_ok=True)
        self._out = out
        self._pictures = picture_folders(game, None)
        self._cheats = [cheats.altered_file, cheats.illegal_move, cheats.false_die]
        self._record: Record | None = None

    def play(self) -> Iterator[Keeping | Verified | Caught]:
        caught: list[Caught] = []

        def roll(match: Match) -> None:
            get_dice(match)
            caught.extend(self._try_cheats(players))

        with (
            tempfile.TemporaryDirectory(prefix="pbem-", ignore_cleanup_errors=True) as homes,
            throwaway_keeper() as keeper,
            closing(SelfPlay(Path(homes), self.pack, self.scenario.id, keeper=(keeper, roll))) as players,
        ):
            yield Keeping(keeper.name, keeper.address)
            for exchange in players.opening:
                yield self._keep(players, exchange)
            while not players.is_over:
                yield from self._try_cheats(players)
                exchange = players.exchange()
                yield from caught
                caught.clear()
                yield self._keep(players, exchange)
            check_keepers(players.matches[0], afresh=True)
            self._record = record_of(players.matches[0])

    def audit(self) -> Audit:
        """From the record alone."""
        assert self._record
        return audit(self._record, positions=True)

    def export(self, checked: Audit, progress: Progress = quietly) -> dict[str, Path]:
        """Write the module, the record and the report."""
        from pbem.app.report import write_report
        from pbem.vassal.module import build_module

        assert self._record
        files = {
            "module": self._out / f"{slug(self.pack.id)}.vmod",
            "record": self._out / "record.json",
            "report": self._out / "report.html",
        }
        write_file(files["record"], self._record.encode())
        progress("Drawing the counters and the map")
        write_file(files["module"], build_module(self.pack, self._pictures))
        write_file(files["report"], write_report(checked, self._pictures))
        return files

    def _keep(self, players: SelfPlay, exchange: Exchange) -> Verified:
        write_file(self.turns_folder / exchange.file.name, exchange.file.text.encode())
        scene = players.matches[0].scene
        return Verified(exchange, scene.turn, scene.phase, not self._cheats)

    def _try_cheats(self, players: SelfPlay) -> Iterator[Caught]:
        """Each is tried once, on the first turn that gives it an opening."""
        writer, reader = players.writer, players.reader
        if not self._cheats or writer.ledger.sequence < HONEST_FILES:
            return
        honest = cheats.honest_turn(writer)
        for make in list(self._cheats):
            if cheat := make(writer, honest):
                self._cheats.remove(make)
                deed, file = cheat
                error = receive(players.homes[reader.seat], [file], only=reader, keep=False)[-1].error
                if error is None:
                    raise PbemError(f"A cheat passed: {deed}.", "Report this as a fault in pbem.")
                yield Caught(make.__name__, writer.header.me.name, deed, error)
