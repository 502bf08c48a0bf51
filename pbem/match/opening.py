"""Starting a match: the invitation and its acceptance."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from pbem.engine.game import BIDDERS
from pbem.engine.orders import fold
from pbem.engine.pack import Pack
from pbem.errors import PbemError, TryAgain
from pbem.files import slug, sync_folder
from pbem.match import live
from pbem.match.filing import entry_for, extend_chain
from pbem.match.home import Home
from pbem.match.journal import Journal
from pbem.match.match import JOURNAL, Match
from pbem.match.people import checked_address, checked_name
from pbem.match.rules import MatchRules, own_faults, scene_of, standing_of
from pbem.match.stored import Header, Person, Scene
from pbem.next_steps import Action
from pbem.protocol.chain import check_card_keys, open_ledger, read_acceptance, read_invitation
from pbem.protocol.dice import commit
from pbem.protocol.envelope import open_file, readable_file
from pbem.protocol.faults import BadFile
from pbem.protocol.formats import stamped
from pbem.protocol.keeper_draws import check_keeper
from pbem.protocol.keys import Secret
from pbem.protocol.messages import (
    DICE_SCHEME,
    FORMAT,
    Acceptance,
    Invitation,
    Keeper,
    Limits,
    Player,
    Referee,
    Seat,
    Terms,
)
from pbem.protocol.rulings import check_referee
from pbem.protocol.signed import NO_MATCH, Signed
from pbem.rules import UNCHECKED, CannotJudge, is_in_words, rules_system

BY_BID = "bid"


def invite(
    home: Home,
    pack: Pack,
    scenario: str,
    side: str,
    to: str,
    options: Mapping[str, str] | None = None,
    comment: str = "",
    keeper: Keeper | None = None,
    limits: Limits | None = None,
    referee: Referee | None = None,
) -> Match:
    """Start a match, with the invitation in its outbox. `side` is the inviter's, or `BY_BID`."""
    to, system = checked_address(to), rules_system(pack.system)
    if faults := system.pack_faults(pack):
        raise PbemError(
            f"{pack.title} cannot be played: {'; '.join(faults[:5])}", Action.CHECK_PACK("Check the pack.")
        )
    if keeper:
        check_keeper(keeper, (home.identity.keys,))
    if referee:
        check_referee(referee, home.identity.keys)
    terms = Terms(
        msgspec.Raw(msgspec.json.encode(pack)),
        pack.scenario(scenario).id,
        _seats(pack, side),
        system.settle_options(options or {}),
        system.revision,
        DICE_SCHEME,
        FORMAT,
        keeper,
        limits=limits,
        referee=referee,
    )
    game, _ = MatchRules(terms).start()
    invitation = Invitation(_player(home, terms), to, terms, standing_of(game, 1), comment=comment)
    signed = Signed.write(home.secret, NO_MATCH, stamped(invitation, terms.format))
    with _new_match(home, signed, 0, send=True) as match:
        live.claim(match.journal)
    return home.match(match.name)


def examine_invitation(home: Home, signed: Signed) -> MatchRules:
    """Check an invitation from outside, down to its opening position."""
    invitation = read_invitation(signed)
    host, rules = invitation.player, MatchRules(invitation.terms)
    checked_name(host.name)
    check_card_keys(host)
    home.contacts.check(checked_address(host.email), host.keys.fingerprint)
    check_terms(invitation, rules)
    return rules


def check_terms(invitation: Invitation, rules: MatchRules) -> None:
    from pbem.engine.packs import check_pack

    pack, terms = rules.pack, invitation.terms
    faults = check_pack(pack)
    if not faults:
        system = rules_system(pack.system, terms.revision)
        with own_faults("the pack"):
            faults = system.pack_faults(pack)
        sides = sorted(side.id for side in pack.sides)
        if (sorted(terms.sides) != sides) if terms.sides else not _can_bid(pack, terms.format):
            faults.append("its sides are not the game's")
    if not faults and standing_of(rules.start()[0], 1) != invitation.start:
        faults.append("its opening position is not the scenario's")
    if faults:
        raise BadFile(
            f"The invitation cannot be played: {'; '.join(fault.rstrip('.') for fault in faults[:5])}.",
            "Ask for a new invitation.",
            reason="bad-terms",
        )


def invited_packs(files: Iterable[str]) -> Iterator[tuple[Pack, int]]:
    """The pack and the format of each sound invitation among these files."""
    for text in files:
        with suppress(PbemError):
            terms = read_invitation(open_file(text, Secret)[0]).terms
            yield MatchRules(terms).pack, terms.format


def accept(home: Home, invited: Signed, comment: str = "") -> Match:
    """Join an examined invitation's match, with the acceptance in its outbox."""
    terms = read_invitation(invited).terms
    acceptance = stamped(Acceptance(_player(home, terms), comment=comment), terms.format)
    accepted = Signed.write(home.secret, invited.hash, acceptance)
    with _new_match(home, invited, 1) as match:
        begin(match, accepted, send=True)
        live.claim(match.journal)
    return home.match(match.name)


def rebuild(home: Home, invited: Signed, accepted: Signed | None = None) -> Match:
    """Make a match again from the player's own invitation or acceptance. It signs nothing until confirmed."""
    with _new_match(home, invited, 1 if accepted else 0) as match:
        if accepted:
            begin(match, accepted)
    return home.match(match.name)


def begin(match: Match, accepted: Signed, *, send: bool = False) -> None:
    """Spend the invitation on this acceptance, and pin the opponent's keys."""
    header, ledger = match.header, open_ledger(match.invitation, accepted)
    opponent = header.opponent
    if match.seat == 0:
        guest = read_acceptance(match.invitation, accepted).player
        opponent = Person(checked_name(guest.name), opponent.email, guest.keys.fingerprint)
    match.home.contacts.check(opponent.email, opponent.fingerprint)
    match.set_header(replace(header, match=ledger.match, opponent=opponent))
    try:
        events = match.rules.start()[1]
    except CannotJudge:
        events = ()
    extend_chain(match, accepted, 1, ledger, events, send=send)


def pin_opponent(match: Match) -> None:
    opponent = match.header.opponent
    if opponent.fingerprint and not match.home.contacts.get(opponent.email):
        match.home.contacts.pin(opponent.email, opponent.name, opponent.fingerprint)


def _can_bid(pack: Pack, format: int) -> bool:
    """Format 1 has bids only where a game's own rules do."""
    if format == 1:
        return rules_system(pack.system).bid_terms is not None
    return len(pack.sides) == 2 and not any(side.id in BIDDERS for side in pack.sides)


def _seats(pack: Pack, side: str) -> tuple[str, str] | None:
    if len(pack.sides) != 2:
        raise PbemError(f"{pack.title} has {len(pack.sides)} sides, and a match needs two.", "Edit its pack.")
    takes_bids = _can_bid(pack, FORMAT)
    for mine, theirs in (pack.sides, pack.sides[::-1]):
        if fold(side) in (fold(mine.id), fold(mine.name)):
            return mine.id, theirs.id
    if takes_bids and fold(side) == BY_BID:
        return None
    choices = [s.id for s in pack.sides]
    if takes_bids:
        choices.append(BY_BID)
    raise PbemError(f"{pack.title} has no side {side!r}.", f"Choose one of: {', '.join(choices)}.")


def _player(home: Home, terms: Terms) -> Player:
    player = Player(home.identity.name, home.identity.email, home.secret.keys, commit(home.secret))
    if terms.format == 1 or MatchRules(terms).pack.system not in ("", UNCHECKED):
        return player

    from pbem.protocol.cards.keys import card_key

    return replace(player, cards=card_key(home.secret, player.dice.nonce))


@contextmanager
def _new_match(home: Home, invited: Signed, seat: Seat, *, send: bool = False) -> Iterator[Match]:
    """Fill a match in a hidden folder, then name it: it appears whole, and for one command only."""
    import shutil
    import tempfile

    invitation = read_invitation(invited)
    header = _header(home, invited, seat)
    name = "-".join(filter(None, (slug(header.game), slug(header.scenario), invited.hash[:3].hex())))
    if (home.matches_folder / name).exists() and not home.find(invited.hash):
        name += invited.hash[3:12].hex()
    home.matches_folder.mkdir(0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=".new-", dir=home.matches_folder))
    try:
        Journal.create(folder / JOURNAL, invitation.terms.format).close()
        match = Match(home, folder)
        match.name = name
        with match.changing():
            match.journal.set_fact("header", header)
            match.journal.set_fact("start", invitation.start)
            file = None if seat else readable_file(invited, invitation.terms.format)
            match.journal.add(entry_for(invited, "opening", 0), invited.data, file=file, waiting=send)
            match.journal.set_fact("scene", _first_scene(match))
            yield match
        pin_opponent(match)
        match.journal.close()
        _publish(folder, home.matches_folder / name)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _publish(folder: Path, target: Path) -> None:
    try:
        folder.rename(target)
    except OSError as error:
        if target.exists():
            raise TryAgain(
                "Another command has just opened this match.", Action.STATUS("See where it stands.")
            ) from error
        raise
    sync_folder(target.parent)


def _first_scene(match: Match) -> Scene:
    try:
        return scene_of(match.game())
    except CannotJudge:
        return Scene(match.rules.terms.sides or ("", ""), "", "", "")


def _header(home: Home, invited: Signed, seat: Seat) -> Header:
    invitation = read_invitation(invited)
    pack, host = MatchRules(invitation.terms).pack, invitation.player
    scenario = pack.scenario(invitation.terms.scenario)
    me = Person(home.identity.name, home.identity.email, home.identity.keys.fingerprint)
    opponent = (
        Person(host.name, host.email, host.keys.fingerprint) if seat else Person(invitation.to, invitation.to)
    )
    sides = {side.id: side.name for side in pack.sides}
    what = (pack.id, pack.title, scenario.id, scenario.title, sides)
    return Header(
        invited.hash,
        *what,
        seat,
        me,
        opponent,
        is_in_words=is_in_words(pack),
        referee=invitation.terms.referee,
    )
