"""A piece as VASSAL stores it: a chain of traits, each with a type and a state."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from exporters.vassal.commands import AddPiece, ChangePiece, Command, Spot, parse_command, parse_spot
from exporters.vassal.remembering import remembered
from exporters.vassal.sequence import chain, join, nested, split, unchain

STACK = "stack"
NOWHERE = Spot(None, 0, 0)


@dataclass(frozen=True, slots=True)
class Trait:
    type: str
    state: str = field(default="", repr=False)

    @property
    def kind(self) -> str:
        """The word that its type starts with, such as `mark`, or `piece` for the innermost."""
        return self.type.partition(";")[0]

    @property
    def fields(self) -> list[str]:
        """What follows the kind. VASSAL's versions differ in how many there are."""
        return split(self.type, ";")[1:]


def parse_traits(type: str, state: str) -> list[Trait]:
    """Outermost first. A trait that lacks a state gets an empty one."""
    types, states = unchain(type), unchain(state)
    outer = states[:-1] + [""] * len(types)
    return [*map(Trait, types[:-1], outer), Trait(types[-1], states[-1])]


def add_piece(id: str, traits: Sequence[Trait]) -> AddPiece:
    return AddPiece(id, chain([trait.type for trait in traits]), piece_state(traits))


def piece_state(traits: Sequence[Trait]) -> str:
    return chain([trait.state for trait in traits])


def with_nested_traits(text: str) -> str:
    """A command in the form that every VASSAL reads. Builds after 3.8.0 may write traits as a flat list."""
    if not text.startswith(("+/", "D/")):
        return text
    match command := parse_command(text):
        case AddPiece(id, type, state) if not type.startswith("deck;"):
            rewritten: Command = AddPiece(id, nested(type), nested(state))
        case ChangePiece(id, state, old):
            rewritten = ChangePiece(id, nested(state), old and nested(old))
        case _:
            return text
    return text if rewritten == command else str(rewritten)


def add_stack(id: str, spot: Spot, members: Sequence[str]) -> AddPiece:
    """A stack of pieces that were added before it, the bottom one first."""
    return AddPiece(id, STACK, join((spot.map or "null", spot.x, spot.y, *members), ";"))


def basic_name(traits: Sequence[Trait]) -> str:
    """The name of the innermost piece, before any layer or label changes it."""
    return [*traits[-1].fields, "", "", "", ""][3]


def gpid(traits: Sequence[Trait]) -> str:
    """The id of the module's slot that the piece came from."""
    return [*split(traits[-1].state, ";"), "", "", ""][3]


def markers(traits: Sequence[Trait]) -> dict[str, str]:
    """The values of the Marker traits. An outer one hides an inner one of the same name."""
    found: dict[str, str] = {}
    for trait in reversed(traits):
        if trait.kind == "mark":
            found.update(zip(split(trait.type.partition(";")[2], ","), split(trait.state, ","), strict=False))
    return found


@remembered(characters=12_000_000)
def spot_in(state: str) -> Spot:
    """Where a piece's or a stack's whole state puts it."""
    fields = split(unchain(state)[-1], ";")
    return parse_spot(*fields[:3]) if len(fields) >= 3 else NOWHERE
