"""What the journal keeps beside the messages."""

from msgspec import Struct

from pbem.engine.nodes import Event
from pbem.protocol.messages import Answer, Opening, Seat, Standing, Step


class Person(Struct, frozen=True):
    name: str
    email: str
    fingerprint: str = ""
    """Empty until an invitation is accepted."""


class Header(Struct, frozen=True):
    """What a match is, so that finding and listing matches need not open their packs."""

    invitation: bytes
    game: str
    title: str
    scenario: str
    scenario_title: str
    side_names: dict[str, str]
    seat: Seat
    me: Person
    opponent: Person
    match: bytes = b""


class Scene(Struct, frozen=True):
    """A position in a few words, so that `status` need not load the rules."""

    seats: tuple[str, ...]
    turn: str
    phase: str
    prompt: str
    result: str = ""
    """How the rules word the ending, once there is one."""


class SavedDraft(Struct, frozen=True):
    """A turn that is not yet signed."""

    basis: str
    """The position and draw that it starts from."""
    answer: Answer | None
    steps: tuple[Step, ...]
    given: tuple[int, ...]
    """Which of the steps the player gave; the rest were automatic."""
    secrets: dict[str, Opening]
    """What the steps seal, by commitment."""
    events: tuple[Event, ...]
    end: Standing
    scene: Scene
