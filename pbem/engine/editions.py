"""Which rules a match is played under, and what is kept so that older matches go on."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from pbem.engine.nodes import Key


class Edition(Struct, frozen=True):
    revision: int
    is_format_1: bool = False
    """Format 1 signs sentences where later formats sign keys, and `auto` bare. All of that is frozen."""


class Erratum(Struct, frozen=True):
    """A correction to a rules system. Matches under an earlier revision keep the old behaviour."""

    name: str
    rule: str
    revision: int
    """The first that has the correction."""
    summary: str
    """What changes, for a player who is asked to move a match to that revision."""


Wording = Mapping[str, str | Callable[..., str]]
"""By a key's first word: a template for the rest of it, or a function of the game and that rest."""


def word(wording: Wording, game: object, key: Key) -> str:
    """The sentence for a key. One that has none stands for itself."""
    kind, *about = key
    sentence = wording.get(str(kind))
    if sentence is None:
        return spell(key)
    return sentence.format(*about) if isinstance(sentence, str) else sentence(game, *about)


def spell(key: Key) -> str:
    """A key as it is signed."""
    return " ".join(map(str, key))
