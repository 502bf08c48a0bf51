"""What a report says. Points are pixels of the board at 100%."""

from dataclasses import dataclass, field

from exporters.art.records import Pixel


@dataclass(frozen=True)
class Sprite:
    """A PNG or JPEG picture, and the size at which it lies on the board."""

    data: bytes
    size: Pixel


@dataclass(frozen=True)
class Token:
    """A piece on the board. Its pictures are indexes of `Replay.sprites`."""

    name: str
    sprite: int
    at: Pixel
    level: int = 0
    """How many pieces lie beneath it."""
    facing: int = 0
    tags: tuple[int, ...] = ()


@dataclass(frozen=True)
class Scene:
    heading: str
    facts: tuple[tuple[str, str], ...] = ()
    tokens: dict[str, Token] = field(default_factory=dict)
    """By a key that a piece keeps from scene to scene."""


@dataclass(frozen=True)
class Happening:
    text: str
    points: tuple[Pixel, ...] = ()
    is_move: bool = False
    """Its points are a path, and not just the places concerned."""
    is_heading: bool = False
    declared: bool = False


@dataclass(frozen=True)
class Roll:
    label: str
    side: str
    faces: int
    shown: tuple[int, ...]
    ordinal: int
    """Of its first die within the draw, from 0."""


@dataclass(frozen=True)
class Draw:
    number: int
    links: tuple[str, str]
    """The inviter's and the invited's, or the roller's nonce and the keeper's share, in hexadecimal."""
    rolls: tuple[Roll, ...]
    receipt: str = ""
    """For a keeper's draw, when it gave its receipt."""

    @property
    def name(self) -> str:
        return f"{'receipt' if self.receipt else 'draw'} {self.number}"


@dataclass(frozen=True)
class Step:
    """One stop of the slider."""

    title: str
    verdict: str
    comment: str = ""
    happenings: tuple[Happening, ...] = ()
    draw: Draw | None = None
    scene: Scene | None = None


@dataclass(frozen=True)
class Tally:
    """The dice of one size that one side rolled."""

    side: str
    faces: int
    counts: dict[int, int]
    mean: float
    chance: float
    """How often fair dice give a mean at least this far from the expected one."""


@dataclass(frozen=True)
class Replay:
    board: Sprite
    sprites: tuple[Sprite, ...]
    notice: str = ""
    is_tabletop: bool = False


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    match: str
    """The match id, in hexadecimal."""
    players: tuple[tuple[str, str], ...]
    """The inviter and the invited: who each is, and their fingerprint."""
    passed: bool
    findings: tuple[str, ...]
    about: str
    steps: tuple[Step, ...]
    luck: tuple[Tally, ...]
    replay: Replay | None
