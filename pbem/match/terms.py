"""An invitation's terms in plain words."""

from typing import TYPE_CHECKING

from pbem.engine.pack import Pack
from pbem.match.quoting import one_line, quoted, referee_named
from pbem.match.rules import MatchRules
from pbem.match.time_used import describe_limits
from pbem.protocol.messages import Invitation, Keeper, Referee
from pbem.rules import is_in_words

if TYPE_CHECKING:
    from pbem.match.values import Values

_FORMAT_1 = (
    "Format: 1, from the first release of pbem",
    "  Only a resignation gives a final result. Any other stays a claim, which standings do not count.",
    "  It has no clock, keeper or referee. For a tournament, ask the sender to upgrade and invite again.",
)


def describe_invitation(invitation: Invitation, rules: MatchRules, values: "Values") -> list[str]:
    """Each term is one line, whatever the sender has put in it."""
    terms, pack, host = invitation.terms, rules.pack, invitation.player
    scenario = pack.scenario(terms.scenario)
    checked = f"{pack.system}, revision {terms.revision}" if pack.system else "NOT checked; the dice are fair"
    sides = f"{' and '.join(side.name for side in pack.sides)}, decided by sealed bids"
    if terms.sides:
        sides = (
            f"you play {pack.side_name(terms.sides[1])}, {host.name} plays {pack.side_name(terms.sides[0])}"
        )
    lines = [
        f"From: {host.name} <{host.email}>, fingerprint {host.keys.fingerprint}",
        f"Game: {pack.title}, scenario {scenario.id} ({scenario.title})",
        f"Sides: {sides}",
        f"Options: {', '.join(f'{name}={value}' for name, value in terms.options.items()) or 'none'}",
        f"Rules: {checked}",
        *(describe_keeper(terms.keeper) if terms.keeper else ()),
        *(describe_referee(terms.referee) if terms.referee else ()),
        *([f"Time limit: {describe_limits(terms.limits)}"] if terms.limits else ()),
        *(_FORMAT_1 if terms.format == 1 else ()),
        _describe_game(pack, values),
    ]
    return [f"  {one_line(line)}" if line.startswith("  ") else one_line(line) for line in lines]


def describe_keeper(keeper: Keeper) -> list[str]:
    return [
        f"Dice keeper: {keeper.name!r} at {keeper.address!a}, fingerprint {keeper.keys.fingerprint}",
        "  Your pbem would contact it. It sees no turn, and cannot choose a die unless it helps the player",
        "  who rolls: make sure that it is a third party's, and not your opponent's.",
    ]


def _describe_game(pack: Pack, values: "Values") -> str:
    if values.source != "none":
        return values.for_the_invited
    if is_in_words(pack):
        return "It is played in words, with no module."
    return f"The sender describes it: {quoted(pack.about)}"


def describe_referee(referee: Referee) -> list[str]:
    return [
        f"Referee: {referee_named(referee)}",
        "  Whoever has that key can correct the position, void turns and decide the result, and your pbem",
        "  would obey. Get the fingerprint from the referee, and make sure that it is this one.",
    ]
