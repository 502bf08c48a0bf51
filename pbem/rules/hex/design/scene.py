"""A position as a game's rules see it, and the hexes that a phrase stands for in one."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from pbem.engine.grid import Hex
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.forces import Forces
from pbem.engine.hexwar.regions import Region
from pbem.rules.hex.state import DataState

T = TypeVar("T")


class Scene(Protocol):
    """What a phrase may ask about a position."""

    state: DataState
    board: Board

    @property
    def forces(self) -> Forces: ...

    def remembered(self, question: Hashable, work_out: Callable[[], T]) -> T: ...

    def supplied(self, side: str) -> Region: ...

    def traced(self, path: "Path", side: str) -> Region: ...

    def held(self, side: str) -> Region: ...

    def points(self, side: str) -> int: ...

    def strength(self, id: str) -> int: ...

    def is_in_entry(self, number: int) -> bool: ...

    def is_in_phase(self, name: str, side: str) -> bool: ...


Finder = Callable[[Scene, str], Region]
"""Of a position, and the side that the phrase is read for."""


class Places(NamedTuple):
    text: str
    bound: Region
    """Every hex that it could ever stand for."""
    finder: Finder | None = None
    """With none, it is always all of them."""
    asks_holder: bool = False
    asks_supply: bool = False
    terms: int = 1
    depth: int = 0

    def find(self, scene: Scene, side: str) -> Region:
        if self.finder is None:
            return self.bound
        return scene.remembered((self.finder, side), partial(self.finder, scene, side)) & self.bound

    def has(self, scene: Scene, hex: Hex, side: str) -> bool:
        return bool(self.bound) and bool(self.find(scene, side) & scene.board.regions.bit[hex])


class Path(NamedTuple):
    """How a line is traced from a hex to a source."""

    sources: Places
    length: int | None
    roads: frozenset[str]
    road_length: int | None
    blocked_by: Places
    is_barred_by_zones: bool
