"""Play against the built-in player, with dice that do not count. It needs no identity, and signs nothing.

A practice game is a folder: its terms, and a file for each chapter, of which only the last ever changes.
"""

import secrets
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from pbem.app.board.board import Board, Chapter, Waiting, Watcher
from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Chance, Decision, Dice, Event, Over
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Pack
from pbem.engine.packs import FIRST_GAME, bundled_packs, load_pack
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.home import Home
from pbem.rules import rules_system

T = TypeVar("T")

_TERMS = "terms.json"
_START_AGAIN = "Start another."
_UNVERIFIED = "This is practice: nothing is signed, and the dice do not count."


class _Terms(Struct, frozen=True):
    pack: Pack
    scenario: str
    options: dict[str, str]
    revision: int
    is_format_1: bool
    seat: int
    picture_folders: tuple[str, ...]


class _Step(Struct, frozen=True, omit_defaults=True):
    """An order or a set of dice."""

    order: str = ""
    dice: tuple[Dice, ...] = ()
    is_given: bool = False
    """By the player, and not for them."""


class _Stretch(Struct):
    """A chapter: the player's orders since the last dice, or all that came of them."""

    is_own: bool
    state: str
    secrets: tuple[dict[str, str], dict[str, str]]
    """By seat."""
    steps: list[_Step] = []


class _Unsealing(Enclosure):
    """It notes what an order opens, which is then a secret no longer."""

    def __init__(self, sealed: dict[str, str]) -> None:
        super().__init__(sealed)
        self.opened: set[str] = set()

    def seal(self, item: str, value: str | None) -> None:
        self.opened.discard(item)
        super().seal(item, value)

    def open(self, item: str) -> str:
        self.opened.add(item)
        return super().open(item)


class PracticeGame(Struct, frozen=True):
    id: str
    title: str
    scenarios: list[tuple[str, str, str]]
    """The id, title and description of each."""
    sides: dict[str, str]
    is_begun: bool


def practice_games(home: Home) -> list[PracticeGame]:
    return [
        PracticeGame(
            pack.id,
            pack.title,
            [(scenario.id, scenario.title, scenario.about) for scenario in pack.scenarios],
            {side.id: side.name for side in pack.sides},
            pack.id in _names(home),
        )
        for pack in map(_bundled, sorted(bundled_packs(), key=lambda id: id != FIRST_GAME))
    ]


def is_begun(home: Home, name: str) -> bool:
    return name in _names(home)


def start_practice(home: Home, game_id: str, scenario: str, side: str) -> str:
    """Begin a bundled game, in place of any earlier practice of it. Gives its name."""
    if game_id not in bundled_packs():
        raise PbemError(
            f"There is no game called {game_id!r}.", f"Choose from: {', '.join(bundled_packs())}."
        )
    return start_practice_of(home, game_id, _bundled(game_id), scenario, side)


def start_practice_of(
    home: Home, name: str, pack: Pack, scenario: str, side: str, pictures: Sequence[Path] = ()
) -> str:
    """Begin any game whose rules are checked, in place of any earlier practice of that name."""
    sides = [it.id for it in pack.sides]
    if side not in sides:
        raise PbemError(f"{pack.title} has no side {side!r}.", f"Choose from: {', '.join(sides)}.")
    game = rules_system(pack.system)(pack, scenario)
    game.start(sides)
    return _begin(home, name, game, sides.index(side), {}, pictures)


def start_again(home: Home, name: str, board: Board) -> None:
    """Begin the same scenario on the same side, in place of the practice game on this board."""
    game = board.game()
    start_practice_of(home, name, game.pack, game.scenario.id, board.side(), board.picture_folders)


def copy_position(home: Home, match_name: str, board: Board) -> str:
    """Begin practice from a match as it stands, in place of any earlier copy of it. Gives its name."""
    game = board.game()
    seat = game.state.seats.index(board.side())
    return _begin(home, f"copy-of-{match_name}", game, seat, board.secrets(), board.picture_folders)


class Practice(Board):
    _last: _Stretch
    _secrets: tuple[dict[str, str], dict[str, str]]
    _events: list[Event]

    def __init__(self, home: Home, name: str) -> None:
        if name not in _names(home):
            raise PbemError(f"There is no practice game called {name!r}.", _START_AGAIN, reason="no-match")
        self._folder = _folder(home) / name
        terms = _read(self._folder / _TERMS, _Terms)
        edition = Edition(terms.revision, is_format_1=terms.is_format_1)
        system = rules_system(terms.pack.system, terms.revision)
        self._game = system(terms.pack, terms.scenario, terms.options, edition)
        self._seat = terms.seat
        self.picture_folders = [Path(folder) for folder in terms.picture_folders]
        self._are_own = [_read(path, _Stretch).is_own for path in sorted(self._folder.glob("[0-9]*.json"))]
        self._resume()
        self._play_on()

    def game(self) -> Game[Any]:
        return self._game

    def side(self) -> str:
        return str(self._game.state.seats[self._seat])

    def secrets(self) -> dict[str, str]:
        return dict(self._secrets[self._seat])

    def waiting(self) -> tuple[Waiting, str]:
        node = self._game.node()
        if isinstance(node, Over):
            verdict = {None: "It is a draw.", self.side(): "You win."}.get(node.winner, "You lose.")
            return "over", f"{verdict} {node.reason}"
        if isinstance(node, Decision) and node.side == self.side():
            return "orders", ""
        return "over", "This copy ends here: what comes next depends on what your opponent has sealed."

    def orders(self) -> list[str]:
        return [step.order for step in self._last.steps if step.is_given]

    def recent(self) -> Sequence[Event]:
        return self._events if self._last.is_own else ()

    def order(self, text: str) -> Sequence[Event]:
        waiting, why = self.waiting()
        if waiting != "orders":
            raise PbemError(why, _START_AGAIN, reason="over")
        events = self._take(_Step(text, is_given=True))
        self._play_on()
        return events

    def undo(self) -> None:
        given = [index for index, step in enumerate(self._last.steps) if step.is_given]
        if not given:
            raise PbemError("There is no order to take back.", "Undo goes back only as far as the last dice.")
        del self._last.steps[given[-1] :]
        self._save()
        self._resume()

    def roll(self) -> None:
        raise PbemError("No dice are needed now.", "In practice they roll by themselves.", reason="no-dice")

    def chapters(self) -> list[Chapter]:
        return [Chapter("Your orders" if is_own else "Dice, and the computer") for is_own in self._are_own]

    def first_news(self) -> int:
        return len(self._are_own) - (0 if self._last.is_own else 1)

    def replay(self, chapter: int, watch: Watcher) -> str:
        stretch, game = _read(self._path(chapter), _Stretch), self._game.copy()
        game.restore(stretch.state.encode())
        watch((), game)
        for step in stretch.steps:
            watch(_apply(step, game, stretch.secrets), game)
        return _UNVERIFIED

    def _play_on(self) -> None:
        """Up to the player's next decision, or to a secret that only the real opponent knows."""
        try:
            while step := self._step_unasked():
                self._take(step)
        except BadOrder:
            pass
        self._save()

    def _step_unasked(self) -> _Step | None:
        node = self._game.node()
        if isinstance(node, Chance):
            dice = (tuple(1 + secrets.randbelow(it.faces) for _ in range(it.dice)) for it in node.rolls)
            return _Step(dice=tuple(dice))
        if isinstance(node, Over):
            return None
        enclosure = Enclosure(dict(self._secrets[self._game.state.seats.index(node.side)]))
        order = self._game.automatic(enclosure)
        if not order and node.side != self.side():
            order = self._game.suggest(enclosure)
        return _Step(order) if order else None

    def _take(self, step: _Step) -> Sequence[Event]:
        fresh = None
        if step.is_given != self._last.is_own:
            fresh = _Stretch(step.is_given, self._game.save().decode(), _copied(self._secrets))
        events = _apply(step, self._game, self._secrets)
        if fresh:
            self._save()
            self._last, self._events = fresh, []
            self._are_own.append(fresh.is_own)
        self._last.steps.append(step)
        self._events += events
        return events

    def _resume(self) -> None:
        self._last = _read(self._path(len(self._are_own) - 1), _Stretch)
        self._secrets = _copied(self._last.secrets)
        self._game.restore(self._last.state.encode())
        self._events = [
            event for step in self._last.steps for event in _apply(step, self._game, self._secrets)
        ]

    def _save(self) -> None:
        write_file(self._path(len(self._are_own) - 1), msgspec.json.encode(self._last), private=True)

    def _path(self, chapter: int) -> Path:
        return _chapter_path(self._folder, chapter)


def _begin(
    home: Home, name: str, game: Game[Any], seat: int, sealed: dict[str, str], pictures: Sequence[Path]
) -> str:
    folder, edition = _folder(home) / name, game.edition
    (folder / _TERMS).unlink(missing_ok=True)  # Written last, so that half a game is never found.
    shutil.rmtree(folder, ignore_errors=True)
    first = _Stretch(False, game.save().decode(), ({}, sealed) if seat else (sealed, {}))
    write_file(_chapter_path(folder, 0), msgspec.json.encode(first), private=True)
    folders = tuple(map(str, pictures))
    terms = _Terms(
        game.pack, game.scenario.id, game.option, edition.revision, edition.is_format_1, seat, folders
    )
    write_file(folder / _TERMS, msgspec.json.encode(terms))
    return name


def _apply(step: _Step, game: Game[Any], sealed: Sequence[dict[str, str]]) -> Sequence[Event]:
    node = game.node()
    if isinstance(node, Decision):
        own = sealed[game.state.seats.index(node.side)]
        enclosure = _Unsealing(dict(own))
        events = game.order(step.order, enclosure).events
        own.clear()
        own.update({item: value for item, value in enclosure.secrets.items() if item not in enclosure.opened})
        return events
    return game.roll(step.dice)


def _copied(sealed: tuple[dict[str, str], dict[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
    return dict(sealed[0]), dict(sealed[1])


@cache
def _bundled(game_id: str) -> Pack:
    return load_pack(game_id)


def _names(home: Home) -> list[str]:
    return [terms.parent.name for terms in _folder(home).glob(f"*/{_TERMS}")]


def _folder(home: Home) -> Path:
    return home.folder / "practice"


def _chapter_path(folder: Path, chapter: int) -> Path:
    return folder / f"{chapter:05}.json"


def _read(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError) as error:
        raise PbemError(f"The practice game in {path.parent} is damaged.", _START_AGAIN) from error
