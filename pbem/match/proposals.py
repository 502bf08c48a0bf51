"""What a proposal would change, checked and in plain words."""

from collections.abc import Iterable, Iterator

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.durations import show_date
from pbem.match.match import Match
from pbem.match.rules import MatchRules, asked_by, changes, own_faults, run_draw, standing_of
from pbem.match.terms import describe_keeper
from pbem.next_steps import Action
from pbem.protocol.amendments import (
    Amended,
    base_of,
    cancelled_draw,
    touches_cards,
    voids_keeper_draws,
)
from pbem.protocol.chain import faces
from pbem.protocol.faults import Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    Proposal,
    Sealed,
    Standing,
    Turn,
)
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge


def amendment_events(amended: Amended, rules: MatchRules, undone: Iterable[Event]) -> list[Event]:
    """`undone` is all that happened in the turns that it takes back."""
    labels = rules.labels(amended.asked_at, amended.ledger.revision) if amended.asked_at else {}
    events = [Event("amendment", f"Both players agreed {describe(amended.proposal)}.")]
    for roll in amended.cancelled:
        label = labels.get(roll.label, roll.label)
        events.append(Event("cancelled", f"{label} would have been {faces(roll.shown)}.", dice=roll.shown))
    events += _undoing(undone)
    events += _undoing(_voided_dice(amended.proposal))
    for receipt in amended.receipts:
        given = "had given dice" if receipt.share else "has given no dice, and never will,"
        events.append(Event("keeper", f"The keeper {given} for turn {receipt.request.sequence}."))
    if len(amended.receipts) < len(amended.proposal.requests):
        events.append(
            Event("keeper", "The keeper did not say whether it had given dice for the unsent turns.")
        )
    return events


def undone_dice(match: Match, proposal: Proposal) -> list[Event]:
    """What happened after the orders that a take-back undoes."""
    entries = match.journal.shelf("chain", proposal.back_to + 1) if proposal.change == "take-back" else []
    return [event for entry in entries if entry.kind == "turn" for event in match.events(entry)]


def _voided_dice(proposal: Proposal) -> Iterator[Event]:
    """The dice that the first voided turn began with still stand."""
    for turn in (Signed(data).message for data in proposal.voided[1:]):
        for roll in turn.rolled if isinstance(turn, Turn) else ():
            yield Event("roll", f"{roll.label}: {faces(roll.shown)}.", dice=roll.shown)


def _undoing(events: Iterable[Event]) -> list[Event]:
    return [
        Event("undone", f"A roll is undone: {event.text}", dice=event.dice) for event in events if event.dice
    ]


def describe(proposal: Proposal) -> str:
    first, last, keeper = base_of(proposal) + 1, proposal.sequence, proposal.keeper
    return {
        "take-back": f"to take back all orders from turn {proposal.back_to} on",
        "position": "to correct the position",
        "module": "to go on with another version of the module",
        "rules": f"to go on under revision {proposal.revision} of the rules",
        "draw": "to end the game as a draw",
        "pause": f"to stop both clocks from {show_date(proposal.time) if proposal.time else 'now'} "
        f"until {show_date(proposal.until)}",
        "links": "to commit to more dice",
        "void": f"to void turn {last}" if first == last else f"to void turns {first} to {last}",
        "keeper": f"to take dice from the keeper {keeper.name!r}"
        if keeper
        else "to do without the dice keeper",
    }[proposal.change]


def examine(match: Match, proposal: Proposal) -> list[str]:
    """Check that a proposed position is what it claims to be, and say what it would change."""
    ledger, seen = match.ledger, []
    if ledger.open and cancelled_draw(ledger, proposal) == ledger.open.number:
        who = "you" if ledger.open.opener != match.seat else match.header.opponent.name
        seen.append(f"It cancels the dice that were last asked for, which {who} can already see.")
    seen += (event.text for event in _undoing([*undone_dice(match, proposal), *_voided_dice(proposal)]))
    if touches_cards(ledger, proposal):
        from pbem.match import cards

        seen += (event.text for event in cards.amend(match, base_ledger(match, proposal), proposal)[1])
    if voids_keeper_draws(proposal):
        seen.append("It voids turns that asked the keeper for dice. Their author may know the dice.")
    if proposal.keeper:
        return describe_keeper(proposal.keeper)
    if proposal.revision:
        try:
            return corrections(match, proposal.revision)
        except CannotJudge:
            return ["This pbem does not have that revision. Upgrade it before you agree, or decline."]
    if proposal.end is None:
        return seen
    if proposal.change == "take-back":
        if (proposal.end, proposal.sealed) != before_orders(match, proposal.back_to):
            raise Foul("false-position", f"The take-back is not to the position of turn {proposal.back_to}.")
    elif proposal.end != corrected(match, proposal.end.state):
        raise Foul("false-position", "The proposed position does not give the move or result that it claims.")
    now = match.rules.game_at(ledger.standing, ledger.revision).position()
    game = match.rules.game_at(proposal.end, ledger.revision)
    with own_faults("the position"):
        found = changes(now, game.position()) + [f"Not reachable by legal play: {b}" for b in game.breaches()]
    if proposal.change == "position":
        parts = _changed_parts(ledger.standing.state, proposal.end.state)
        found.append(f"Parts of the state that change: {', '.join(parts) or 'none'}")
    if proposal.change == "module":
        if _changed_parts(ledger.standing.state, proposal.end.state) != ["module"]:
            raise Foul("false-position", "The proposal does not change the module, and nothing else.")
        if match.draft and match.draft.given:
            found.append("Your unsent orders would have to be given again.")
    return found + seen


def base_ledger(match: Match, proposal: Proposal) -> Ledger:
    return match.ledger_before(max(base_of(proposal), 0) + 1)


def before_orders(match: Match, sequence: int) -> tuple[Standing, Sealed]:
    """The position after a turn's opening dice and before its orders: that roll is not taken back."""
    entry = match.journal.last(before=sequence + 1)
    if entry is None or (entry.sequence, entry.kind) != (sequence, "turn"):
        raise PbemError(f"There is no turn {sequence} to take back.", Action.LOG("See the turns' numbers."))
    ledger, turn = match.ledger_before(sequence), match.signed(entry.hash).message
    assert isinstance(turn, Turn)
    game = match.rules.game_at(ledger.standing, match.ledger.revision)
    list(run_draw(game, ledger, turn.dice))
    return standing_of(game, entry.seat), ledger.sealed


def corrections(match: Match, revision: int) -> list[str]:
    """What moving to a revision changes. It is refused at a point that the new rules read otherwise."""
    ledger = match.ledger
    old, new = (match.rules.game_at(ledger.standing, number) for number in (ledger.revision, revision))
    with own_faults("the position"):
        if (standing_of(old, 0), asked_by(old)) != (standing_of(new, 0), asked_by(new)):
            raise Foul(
                "unagreed", f"Revision {revision} cannot take over at this point. Play on, then ask again."
            )
    errata = [erratum for erratum in new.errata if new.corrects(erratum) and not old.corrects(erratum)]
    changed = [f"{erratum.rule}: {erratum.summary}" for erratum in errata]
    changed.append("The match keeps the map, units and charts that it began with.")
    if match.draft and match.draft.given:
        changed.append("Your unsent orders would have to be given again.")
    return changed


def _changed_parts(old: str, new: str) -> list[str]:
    """Name every part of the state that differs, since not all of it shows on the map."""
    import json

    before, after = json.loads(old), json.loads(new)
    return [name for name in before | after if before.get(name) != after.get(name)]


def corrected(match: Match, state: str) -> Standing:
    ledger = match.ledger
    game = match.rules.new_game(ledger.revision)
    try:
        with own_faults("the position"):
            game.restore(state.encode())
            game.position()
            return standing_of(game, match.ledger.standing.holder or 0)
    except PbemError as error:
        raise PbemError(
            f"That is not a position of this game. {error.__cause__ or error.message}",
            Action.SHOW_STATE("Print the present state,") + "and edit that.",
            reason="false-position",
        ) from error
