"""Inviting an opponent to a match."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pbem.app.comments import checked_comment
from pbem.app.own_module import keep_pictures
from pbem.engine.orders import fold
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack, picture_folders, provenance
from pbem.errors import WrongUsage
from pbem.match.durations import read_duration
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.opening import BY_BID, invite
from pbem.match.people import read_referee
from pbem.next_steps import Action
from pbem.protocol.messages import Keeper, Limits, Referee

__all__ = ["BY_BID", "STRICT", "Offer", "Started", "start_foreign_match", "start_match", "start_text_match"]

STRICT = {"volleys": "off", "standing": "off"}
"""The options by which every roll and decision comes in the rules' exact sequence."""


@dataclass(frozen=True)
class Offer:
    """What the inviter chooses besides the game."""

    side: str
    to: str
    scenario: str = ""
    """It may be left out of a game that has only one."""
    options: Mapping[str, str] | None = None
    comment: str = ""
    keeper: str = ""
    """The URL or the mailbox of a dice keeper, which is asked who it is."""
    move_limit: str = ""
    """Such as `7d`."""
    match_limit: str = ""
    between: tuple[str, str] = ("", "")
    """The sides to bid for, where there is no pack to name them. The first moves first."""
    referee: str = ""
    """A referee's fingerprint, after their name and address if those are known."""

    @property
    def is_by_bid(self) -> bool:
        return fold(self.side) == BY_BID


@dataclass(frozen=True)
class Started:
    """A new match, whose invitation waits in the outbox."""

    match: Match
    rules_checked: bool
    has_stand_ins: bool
    keeper: Keeper | None
    referee: Referee | None


def start_match(home: Home, game: str | Path, offer: Offer, values: Path | None = None) -> Started:
    """Start a bundled game, or the player's own pack, with an owner's `values`."""
    home.require_identity()
    started = _start(home, load_pack(game, values), offer)
    keep_pictures(started.match, picture_folders(game, values))
    return started


def start_foreign_match(home: Home, module: Path, offer: Offer, setup: str | None = None) -> Started:
    """Start a match on someone else's VASSAL module, from one of its set-ups or a saved game."""
    from exporters.vassal.foreign.aliases import Aliases
    from pbem.app.foreign_module import ForeignModule
    from pbem.app.module_copies import remember_copy
    from pbem.rules.unchecked.state import module_of
    from pbem.vassal.foreign_terms import module_pack

    home.require_identity()
    aliases = Aliases()
    side, other_side = offer.between if offer.is_by_bid else (offer.side, "")
    pack = module_pack(module, setup, side, aliases, other_side)
    terms = module_of(pack)
    assert terms
    remember_copy(home, terms, module)
    started = _start(home, pack, offer)
    ForeignModule(started.match).keep_secrets(aliases, ())
    return started


def start_text_match(home: Home, title: str, offer: Offer, other_side: str = "") -> Started:
    """Start a match with no module, in which the moves are told in words."""
    from pbem.app.text_match import text_pack

    home.require_identity()
    if offer.is_by_bid:
        if not all(offer.between):
            raise WrongUsage("Which sides are the bids for?", Action.CHOOSE_SIDES("Name the two."))
        return _start(home, text_pack(title, *offer.between), offer)
    pack = text_pack(title, offer.side, other_side)
    return _start(home, pack, replace(offer, side=pack.sides[0].id))


def _start(home: Home, pack: Pack, offer: Offer) -> Started:
    scenario = offer.scenario or _only_scenario(pack)
    comment, keeper = checked_comment(offer.comment), None
    limits = _limits(offer)
    referee = read_referee(offer.referee) if offer.referee else None
    if offer.keeper:
        from pbem.app.keeper_line import find_keeper

        keeper = find_keeper(home.folder, offer.keeper)
    match = invite(
        home, pack, scenario, offer.side, offer.to, offer.options, comment, keeper, limits, referee
    )
    return Started(
        match, bool(pack.system), any(tally.stand_in for tally in provenance(pack)), keeper, referee
    )


def _limits(offer: Offer) -> Limits | None:
    move, match = (
        read_duration(text) if text.strip() else 0 for text in (offer.move_limit, offer.match_limit)
    )
    return Limits(move, match) if move or match else None


def _only_scenario(pack: Pack) -> str:
    if len(pack.scenarios) != 1:
        choices = ", ".join(f"{s.id} ({s.title})" for s in pack.scenarios)
        raise WrongUsage(f"Which scenario of {pack.title}?", f"Give one after the game: {choices}.")
    return pack.scenarios[0].id
