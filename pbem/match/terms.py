"""An invitation's terms in plain words."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pbem.engine.pack import Pack
from pbem.match.quoting import one_line, quoted, referee_named
from pbem.match.rules import MatchRules
from pbem.match.time_used import describe_limits
from pbem.protocol.messages import Invitation, Keeper, Referee
from pbem.rules import is_in_words

if TYPE_CHECKING:
    from pbem.match.values import Values

_CAUTION_WIDTH = 96


@dataclass
class Term:
    heading: str
    text: str
    """One line, whatever the sender has put in it."""
    caution: str = ""
    is_warning: bool = False

    def __post_init__(self) -> None:
        self.text = one_line(self.text)

    @property
    def lines(self) -> list[str]:
        caution = textwrap.wrap(self.caution, _CAUTION_WIDTH)
        return [f"{self.heading}: {self.text}", *(f"  {line}" for line in caution)]


_FORMAT_1 = Term(
    "Format",
    "1, from the first release of pbem",
    "Only a resignation gives a final result. Any other stays a claim, which standings do not count. "
    "It has no clock, keeper or referee. For a tournament, ask the sender to upgrade and invite again.",
    is_warning=True,
)


def describe_invitation(invitation: Invitation, rules: MatchRules, values: "Values") -> list[str]:
    return [line for term in generate_terms(invitation, rules, values) for line in term.lines]


def generate_terms(invitation: Invitation, rules: MatchRules, values: "Values") -> Iterator[Term]:
    terms, pack, host = invitation.terms, rules.pack, invitation.player
    scenario = pack.scenario(terms.scenario)
    checked = f"{pack.system}, revision {terms.revision}" if pack.system else "NOT checked; the dice are fair"
    sides = f"{' and '.join(side.name for side in pack.sides)}, decided by sealed bids"
    if terms.sides:
        sides = (
            f"you play {pack.side_name(terms.sides[1])}, {host.name} plays {pack.side_name(terms.sides[0])}"
        )
    yield Term("From", f"{host.name} <{host.email}>, fingerprint {host.keys.fingerprint}")
    yield Term("Game", f"{pack.title}, scenario {scenario.id} ({scenario.title})")
    yield Term("Sides", sides)
    yield Term("Options", ", ".join(f"{name}={value}" for name, value in terms.options.items()) or "none")
    yield Term("Rules", checked)
    if terms.keeper:
        yield keeper_term(terms.keeper)
    if terms.referee:
        yield _referee_term(terms.referee)
    if terms.limits:
        yield Term("Time limit", describe_limits(terms.limits))
    if terms.format == 1:
        yield _FORMAT_1
    yield _values_term(pack, values)


def keeper_term(keeper: Keeper) -> Term:
    return Term(
        "Dice keeper",
        f"{keeper.name!r} at {keeper.address!a}, fingerprint {keeper.keys.fingerprint}",
        "Your pbem would contact it. It sees no turn, and cannot choose a die unless it helps the player "
        "who rolls: make sure that it is a third party's, and not your opponent's.",
    )


def _referee_term(referee: Referee) -> Term:
    return Term(
        "Referee",
        referee_named(referee),
        "Whoever has that key can correct the position, void turns and decide the result, and your pbem "
        "would obey. Get the fingerprint from the referee, and make sure that it is this one.",
    )


def _values_term(pack: Pack, values: "Values") -> Term:
    if values.source != "none":
        return Term("Values", values.for_the_invited, is_warning=values.affect_play)
    if is_in_words(pack):
        return Term("Module", "none, since it is played in words")
    return Term("The sender describes it", quoted(pack.about))
