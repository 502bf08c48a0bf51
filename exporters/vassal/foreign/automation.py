"""What a piece's traits do besides showing it: the global properties that they set or show, and chance."""

import re
from dataclasses import dataclass
from functools import lru_cache

from exporters.vassal.foreign.looks import field_of, followed_by, properties_in
from exporters.vassal.pieces import Trait
from exporters.vassal.sequence import split, unchain

RANDOM = re.compile(r"\b(?:Is)?Random ?\(")

_RANDOM_LEVEL = 19
_RANDOM_FACING = {True: 3, False: 5}
"""The field with the key that picks one, by whether the piece turns freely."""
_REPORTS = (1, 3)
_KEEPS_ITS_RESULT = ("emb2", "rotate", "PROP")


@dataclass(frozen=True, slots=True)
class Automation:
    sets: frozenset[str] = frozenset()
    """The names of the global properties that it sets. A name may be a format or an expression."""
    shows: frozenset[str] = frozenset()
    """The properties that its layers and reports look up."""
    random_states: tuple[int, ...] = ()
    """Where in the chain the traits stand whose state may be picked at random."""
    random_reports: frozenset[str] = frozenset()
    random_properties: frozenset[str] = frozenset()
    acts_at_random: bool = False
    """Chance may decide where it goes, or which of its commands run."""
    has_label: bool = False


@lru_cache(maxsize=2048)
def automation_of(type: str) -> Automation:
    chain = [(index, trait) for index, trait in enumerate(map(_of_trait, unchain(type))) if trait]
    traits = [trait for _, trait in chain]
    return Automation(
        frozenset().union(*(trait.sets for trait in traits)),
        frozenset().union(*(trait.shows for trait in traits)),
        tuple(index for index, trait in chain if trait.random_states),
        frozenset().union(*(trait.random_reports for trait in traits)),
        frozenset().union(*(trait.random_properties for trait in traits)),
        any(trait.acts_at_random for trait in traits),
        any(trait.has_label for trait in traits),
    )


@lru_cache(maxsize=8192)
def _of_trait(type: str) -> Automation | None:
    """None for one that has no part in it, as most have not."""
    trait, is_random = Trait(type), bool(RANDOM.search(type))
    if trait.kind == "setprop":
        names = frozenset([field_of(trait, 0)])
        return Automation(sets=names, random_properties=names if is_random else frozenset())
    if trait.kind == "report":
        usual, cycled = (field_of(trait, index) for index in _REPORTS)
        formats = [usual, *split(cycled, ",")]
        shows = frozenset(name for format in formats for name in properties_in(format))
        return Automation(shows=shows, random_reports=frozenset(filter(RANDOM.search, formats)))
    if followed := followed_by(trait):
        return Automation(shows=frozenset({followed} | properties_in(followed)), acts_at_random=is_random)
    if trait.kind in _KEEPS_ITS_RESULT:
        return Automation(random_states=(0,) if is_random or _has_random_command(trait) else ())
    is_label = trait.kind == "label"
    return Automation(acts_at_random=is_random, has_label=is_label) if is_random or is_label else None


def _has_random_command(trait: Trait) -> bool:
    if trait.kind == "PROP":
        return False
    key = _RANDOM_LEVEL if trait.kind == "emb2" else _RANDOM_FACING[field_of(trait, 0) == "1"]
    return bool(field_of(trait, key).strip(",0"))
