"""An invitation's terms in plain words."""

from pbem.engine.pack import Pack
from pbem.match.rules import MatchRules
from pbem.protocol.messages import Invitation, Keeper
from pbem.rules import is_in_words, is_on_foreign_module

_MOST_DIFFERENCES = 30


def describe_invitation(invitation: Invitation, rules: MatchRules) -> list[str]:
    terms, pack, host = invitation.terms, rules.pack, invitation.player
    scenario = pack.scenario(terms.scenario)
    checked = f"{pack.system}, revision {terms.revision}" if pack.system else "NOT checked; the dice are fair"
    sides = "decided by sealed bids"
    if terms.sides:
        sides = (
            f"you play {pack.side_name(terms.sides[1])}, {host.name} plays {pack.side_name(terms.sides[0])}"
        )
    return [
        f"From: {host.name} <{host.email}>, fingerprint {host.keys.fingerprint}",
        f"Game: {pack.title}, scenario {scenario.id} ({scenario.title})",
        f"Sides: {sides}",
        f"Options: {', '.join(f'{name}={value}' for name, value in terms.options.items()) or 'none'}",
        f"Rules: {checked}",
        *(describe_keeper(terms.keeper) if terms.keeper else ()),
        *_compare(pack),
    ]


def describe_keeper(keeper: Keeper) -> list[str]:
    return [
        f"Dice keeper: {keeper.name!r} at {keeper.address!a}, fingerprint {keeper.keys.fingerprint}",
        "  Your pbem would contact it. It sees no turn, and cannot choose a die unless it helps the player",
        "  who rolls: make sure that it is a third party's, and not your opponent's.",
    ]


def _compare(pack: Pack) -> list[str]:
    from pbem.engine.packs import bundled_packs, differences, load_pack

    if is_in_words(pack):
        return ["It is played in words, with no module."]
    if is_on_foreign_module(pack):
        return [pack.about]
    if pack.id not in bundled_packs():
        return ["Values: this is not a game that comes with pbem, so all its values are the sender's."]
    found = differences(load_pack(pack.id), pack)
    if not found:
        return ["Values: the same as in your copy of the game."]
    more = len(found) - _MOST_DIFFERENCES
    return [
        "Values: they differ from your copy of the game, and the match would use the sender's:",
        *(f"  {line}" for line in found[:_MOST_DIFFERENCES]),
        *([f"  ... and {more} more."] if more > 0 else []),
    ]
