"""The Python API that later releases keep. Every other module may change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from pbem.app import auditing, homes, identity, playing, receiving, sending, settling, starting, viewing
from pbem.app.exporting import GameSource, draw_module
from pbem.app.open_disputes import dispute_of
from pbem.app.status import status_of
from pbem.engine.nodes import Event
from pbem.engine.packs import bundled_packs
from pbem.errors import PbemError

__all__ = [
    "Home",
    "Match",
    "PbemError",
    "Player",
    "Proposal",
    "Received",
    "Roll",
    "Status",
    "Verdict",
    "audit_record",
    "games",
    "vassal_module",
]

_Path = str | PathLike[str]
_Who = Literal["me", "opponent", "nobody"]


@dataclass(frozen=True, kw_only=True)
class Player:
    name: str
    email: str
    fingerprint: str


@dataclass(frozen=True, kw_only=True)
class Roll:
    label: str
    faces: int
    dice: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What an audit found. If it has not passed, all else describes the match up to the fault."""

    passed: bool
    rules_checked: bool
    """No step was `declared`, and this release has the rules of every turn."""
    findings: tuple[str, ...]
    game: str
    scenario: str
    players: tuple[Player, ...]
    """The inviter, then the invited."""
    sequence: int
    position_hash: str
    result: str | None
    winner: Player | None
    provisional: bool
    final: bool
    """Both players have closed it, the loser has resigned, or the referee has ruled."""
    claimed_by: Player | None
    """Who signed a result that is not final."""
    rolls: tuple[Roll, ...]


@dataclass(frozen=True, kw_only=True)
class Status:
    side: str
    opponent: Player
    """The fingerprint is empty until they accept."""
    to_move: _Who
    sequence: int
    position_hash: str
    turn: str
    phase: str
    prompt: str
    ready_to_send: bool
    """The turn can take no further order."""
    outbox: int
    winner: _Who | None
    """None until the match is over."""
    result: str | None
    final: bool
    claimed_by: Literal["me", "opponent"] | None
    next: str


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """An open one of the opponent's."""

    id: str
    summary: str
    details: tuple[str, ...]
    """What agreeing would do."""
    comment: str


@dataclass(frozen=True, kw_only=True)
class Received:
    """What came of one file."""

    outcome: Literal["applied", "invitation", "duplicate", "early", "lapsed", "refused"]
    match: "Match | None"
    summary: str
    details: tuple[str, ...]
    """The terms of an invitation, or what a proposal would change."""
    events: tuple[str, ...]
    comment: str
    error: PbemError | None


class Match:
    """One of a home's matches. What a call does is saved before it returns."""

    def __init__(self, match: homes.Match) -> None:
        self._match = match

    @property
    def name(self) -> str:
        return self._match.name

    def status(self) -> Status:
        status = status_of(self._match)
        opponent = status.opponent
        return Status(
            side=status.side,
            opponent=Player(name=opponent.name, email=opponent.email, fingerprint=opponent.fingerprint),
            to_move=status.to_move,
            sequence=status.sequence,
            position_hash=status.position_hash,
            turn=status.turn,
            phase=status.phase,
            prompt=status.prompt,
            ready_to_send=status.ready_to_send,
            outbox=status.outbox,
            winner=status.winner,
            result=status.result,
            final=status.final,
            claimed_by=status.claimed_by,
            next=str(status.next),
        )

    def options(self, about: str = "") -> list[str]:
        """Orders that are legal now, or all those of a unit or a hex."""
        view = viewing.options_of(self._match, about)
        return [option.order for option in view.options] if view else []

    def play(self, *orders: str) -> list[str]:
        """Add orders to the turn, all of them or none, and say what happened."""
        return _sentences(playing.play_order(self._match, *orders).events)

    def play_auto(self) -> list[str]:
        """Let the built-in player go on until the turn must be sent, and say what happened."""
        played = playing.play_auto(self._match)
        return _sentences(played.events if played else ())

    def undo(self, number: int = 1) -> list[str]:
        """Take back the last orders that are not yet sent, and give them."""
        return playing.undo(self._match, number)

    def send(self, folder: _Path, *, comment: str = "") -> list[Path]:
        """Sign a finished turn or a closing note, and write all that waits to a folder, for the opponent."""
        return sending.send(self._match, comment, out=Path(folder)).written

    def offer_draw(self, *, comment: str = "") -> None:
        settling.propose(self._match, "draw", comment)

    def proposals(self) -> list[Proposal]:
        return [
            Proposal(id=it.id, summary=it.summary, details=tuple(it.details), comment=it.comment)
            for it in dispute_of(self._match).offered
        ]

    def agree(self, proposal: Proposal | None = None, *, comment: str = "") -> None:
        """Agree to that very proposal. Without one, this is refused if more than one could be meant."""
        settling.agree(self._match, comment, proposal_id=proposal.id if proposal else "")

    def refuse(self, reason: str = "") -> None:
        """Decline the opponent's proposal or, with none, dispute their last turn."""
        settling.refuse(self._match, reason)

    def resign(self, *, comment: str = "") -> None:
        settling.resign(self._match, comment)

    def export_record(self, path: _Path) -> Path:
        """Write the record that `audit_record` checks, to a file or into a folder."""
        return auditing.export_record(self._match, Path(path))


class Home:
    """A player's keys and matches: by default the same that the commands use."""

    def __init__(self, folder: _Path | None = None, *, passphrase: str = "") -> None:
        ask = (lambda: passphrase) if passphrase else homes.passphrase_from_environment
        self._home = homes.Home(Path(folder) if folder else None, ask)
        self._passphrase = passphrase

    def create_identity(self, name: str, email: str) -> Player:
        """Make the home's keys, locked with its passphrase if it was given one."""
        identity.create_identity(self._home, name, email, self._passphrase)
        return self.identity()

    def identity(self) -> Player:
        keyring = identity.keyring_of(self._home)
        return Player(name=keyring.name, email=keyring.email, fingerprint=keyring.fingerprint)

    def invite(
        self,
        game: _Path,
        scenario: str = "",
        *,
        side: str,
        to: str,
        options: Mapping[str, str] | None = None,
        comment: str = "",
        referee: str = "",
    ) -> Match:
        """Start a match of a bundled game or a pack's folder. The invitation waits for `Match.send`."""
        offer = starting.Offer(side, to, scenario, options, comment, referee=referee)
        return Match(starting.start_match(self._home, _game(game), offer).match)

    def receive(self, *files: _Path | bytes, accept: bool = False) -> list[Received]:
        """Verify and apply turn files or emails. One that is refused has an `error`, and raises nothing."""
        sources = [file if isinstance(file, bytes) else Path(file) for file in files]
        return [
            Received(
                outcome=file.outcome,
                match=Match(file.match) if file.match else None,
                summary=file.summary,
                details=tuple(file.details),
                events=tuple(_sentences(file.events)),
                comment=file.comment,
                error=file.error,
            )
            for file in receiving.receive_files(self._home, sources, accept=accept).files
        ]

    def matches(self) -> list[Match]:
        return [Match(match) for match in self._home.matches()]


def games() -> list[str]:
    """The ids of the bundled games."""
    return list(bundled_packs())


def audit_record(path: _Path, *others: _Path) -> Verdict:
    """Check one match's files from `pbem export record`. Raises `PbemError` if they are none."""
    report = auditing.audit_records([Path(record) for record in (path, *others)])
    players = tuple(
        Player(name=p.name, email=p.email, fingerprint=p.keys.fingerprint) for p in report.players
    )
    result = report.result
    return Verdict(
        passed=report.passed,
        rules_checked=report.rules_checked,
        findings=tuple(auditing.findings_of(report)),
        game=report.pack.id,
        scenario=report.scenario,
        players=players,
        sequence=report.sequence,
        position_hash=report.position_hash,
        result=result.reason if result else None,
        winner=players[result.winner] if result and result.winner is not None else None,
        provisional=report.provisional,
        final=report.final,
        claimed_by=None if report.claimed_by is None else players[report.claimed_by],
        rolls=tuple(Roll(label=roll.label, faces=roll.faces, dice=roll.shown) for roll in report.rolls),
    )


def vassal_module(game: _Path, *, values: _Path | None = None) -> bytes:
    """The `.vmod` of a bundled game, a pack's folder or a unit spreadsheet, with an owner's `values`."""
    return draw_module(GameSource(_game(game), Path(values) if values else None))


def _game(game: _Path) -> str | Path:
    return game if isinstance(game, str) else Path(game)


def _sentences(events: Iterable[Event]) -> list[str]:
    return [f"{event.text} (declared, not checked)" if event.declared else event.text for event in events]
