"""What a proposal would change, checked and in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pbem.engine.game import Game
from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.durations import show_date
from pbem.match.match import Match
from pbem.match.quoting import quoted
from pbem.match.rules import MatchRules, asked_by, changes, own_faults, run_draw, standing_of
from pbem.match.terms import keeper_term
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
    Message,
    Proposal,
    Rolled,
    Ruling,
    Sealed,
    Seat,
    Standing,
    Turn,
    other,
)
from pbem.protocol.signed import Signed
from pbem.rules import CannotJudge


def amendment_events(amended: Amended, rules: MatchRules, undone: Iterable[Event]) -> list[Event]:
    """`undone` are the rolls of the turns that it takes back."""
    labels = rules.labels(amended.asked_at, amended.ledger.revision) if amended.asked_at else {}
    if amended.ruling:
        events = [Event("amendment", _carried_out(amended.ruling, amended.proposal))]
    else:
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
    """The rolls after the orders that a take-back undoes."""
    entries = match.journal.shelf("chain", proposal.back_to + 1) if proposal.change == "take-back" else []
    turns = ((match.signed(entry.hash).message, match.events(entry)) for entry in entries)
    return [roll for turn, told in turns if isinstance(turn, Turn) for roll in roll_events(turn.rolled, told)]


def roll_events(rolled: Sequence[Rolled], told: Iterable[Event] = ()) -> list[Event]:
    """A turn's rolls in the rules' words or, unless those tell of every die, as they were signed."""
    events = [event for event in told if event.dice]
    if sum(len(event.dice) for event in events) >= sum(len(roll.shown) for roll in rolled):
        return events
    return [Event("roll", f"{roll.label}: {faces(roll.shown)}.", dice=roll.shown) for roll in rolled]


def _carried_out(ruling: Ruling, take_back: Proposal) -> str:
    first, last = take_back.back_to, take_back.sequence
    void = (
        ""
        if first > last
        else f" {_turns(first, last).capitalize()} {'is' if first == last else 'are'} void."
    )
    return f"The referee's ruling {ruling.number} is carried out.{void}"


def _turns(first: int, last: int) -> str:
    return f"turn {last}" if first == last else f"turns {first} to {last}"


def _voided_dice(proposal: Proposal) -> Iterator[Event]:
    """The dice that the first voided turn began with still stand."""
    for turn in (Signed(data).message for data in proposal.voided[1:]):
        if isinstance(turn, Turn):
            yield from roll_events(turn.rolled)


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
        "void": f"to void {_turns(first, last)}",
        "keeper": f"to take dice from the keeper {keeper.name!r}"
        if keeper
        else "to do without the dice keeper",
    }[proposal.change]


def examine(match: Match, proposal: Proposal) -> list[str]:
    """Check that a proposed position is what it claims to be, and say what it would change."""
    ledger, seen = match.ledger, list(_outcome(match, proposal))
    if ledger.open and cancelled_draw(ledger, proposal) == ledger.open.number:
        who = "you" if ledger.open.opener != match.seat else match.header.opponent.name
        seen.append(f"It cancels the dice that were last asked for, which {who} can already see.")
        if draft := match.draft:
            seen += (
                f"Cancelled: {roll.text}"
                for roll in roll_events(draft.dice.rolled if draft.dice else (), draft.events)
            )
    seen += (event.text for event in _undoing([*undone_dice(match, proposal), *_voided_dice(proposal)]))
    if touches_cards(ledger, proposal):
        from pbem.match import cards

        seen += (event.text for event in cards.amend(match, base_ledger(match, proposal), proposal)[1])
    if voids_keeper_draws(proposal):
        seen.append("It voids turns that asked the keeper for dice. Their author may know the dice.")
    if proposal.keeper:
        term = keeper_term(proposal.keeper)
        return [f"{term.heading}: {term.text}", term.caution]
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
    found = position_changes(match.rules, ledger, proposal.end)
    parts = _changed_parts(ledger.standing.state, proposal.end.state)
    if proposal.change == "position":
        found.append(f"Parts of the state that change: {', '.join(parts) or 'none'}")
        found += state_changes(ledger.standing, proposal.end)
    if proposal.change == "module" and parts != ["module"]:
        raise Foul("false-position", "The proposal does not change the module, and nothing else.")
    return seen + found


def _outcome(match: Match, proposal: Proposal) -> Iterator[str]:
    """What matters most: whose orders are undone, who has won or is to move, and what was sealed."""
    ledger, end, opponent = match.ledger, proposal.end, match.header.opponent.name
    if proposal.change == "draw":
        yield "The match ends at once, and NEITHER player wins."
    elif proposal.change == "links":
        yield "Each player commits to new dice. The position and every roll so far stay as they are."
    elif proposal.change == "keeper" and proposal.keeper is None:
        yield "Each draw of dice will wait for the other player's reply."
    elif proposal.change == "void":
        yield "Those orders are undone, and their author plays again. Dice thrown before them stand."
        yield from values_seen(Signed(data).message for data in proposal.voided)
    elif proposal.change == "take-back":
        yield from _orders_undone(match, proposal.back_to)
        undone = match.journal.shelf("chain", proposal.back_to)
        yield from values_seen(match.signed(entry.hash).message for entry in undone)
    if end and end.result:
        winner = end.result.winner
        outcome = "a draw" if winner is None else f"a win for {'you' if winner == match.seat else opponent}"
        yield f"It ENDS the match, as {outcome}."
    elif end:
        reopens = "The match is no longer over. " if ledger.standing.result else ""
        yield f"{reopens}The next to move will be {'you' if end.holder == match.seat else opponent}."
    if end and match.draft and match.draft.given:
        yield "Your unsent orders would have to be given again."


def values_seen(undone: Iterable[Message]) -> Iterator[str]:
    """Undoing the order that opened a sealed value does not make it a secret again."""
    turns = (message for message in undone if isinstance(message, Turn))
    for turn in turns:
        if items := [quoted(item) for step in turn.steps for item in step.opens]:
            yield f"Turn {turn.sequence} opened {', '.join(items)}. That is undone, but it has been seen."


def _orders_undone(match: Match, first: int) -> Iterator[str]:
    orders = [0, 0]
    for entry in match.journal.shelf("chain", first):
        message = match.signed(entry.hash).message
        if isinstance(message, Turn):
            orders[entry.seat] += len(message.steps)
        elif entry.sequence:
            yield f"Any change that amendment {entry.sequence} made to the position is undone."
    theirs = f"{orders[other(match.seat)]:,} of {match.header.opponent.name}'s"
    yield f"Orders undone: {orders[match.seat]:,} of yours, and {theirs}."


def position_changes(rules: MatchRules, ledger: Ledger, end: Standing) -> list[str]:
    game = rules.game_at(ledger.standing, ledger.revision)
    now, seats = game.position(), list(game.state.seats)
    game = rules.game_at(end, ledger.revision)
    with own_faults("the position"):
        found = [] if game.state.seats == seats else ["It changes who plays which side."]
        found += changes(now, game.position())
        return found + [f"Not reachable by legal play: {breach}" for breach in game.breaches()]


def base_ledger(match: Match, proposal: Proposal) -> Ledger:
    return match.ledger_before(max(base_of(proposal), 0) + 1)


def before_orders(match: Match, sequence: int) -> tuple[Standing, Sealed]:
    """The position after a turn's opening dice and before its orders: that roll is not taken back."""
    entry = match.journal.last(before=sequence + 1)
    if entry is None or (entry.sequence, entry.kind) != (sequence, "turn"):
        raise PbemError(f"There is no turn {sequence} to take back.", Action.LOG("See the turns' numbers."))
    ledger, turn = match.ledger_before(sequence), match.signed(entry.hash).message
    assert isinstance(turn, Turn)
    return after_dice(
        match.rules.game_at(ledger.standing, match.ledger.revision), ledger, entry.seat, turn
    ), ledger.sealed


def after_dice(game: Game[Any], ledger: Ledger, seat: Seat, turn: Turn) -> Standing:
    """Move a game from the ledger's position to where a turn's orders begin."""
    list(run_draw(game, ledger, turn.dice))
    return standing_of(game, seat)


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


def state_changes(old: Standing, new: Standing) -> list[str]:
    """Every value that differs, since one that no map shows can hide behind a harmless correction."""
    import json

    from pbem.engine.packs.pack_differences import value_differences

    return [f"In the state: {it}" for it in value_differences(json.loads(old.state), json.loads(new.state))]


def corrected(match: Match, state: str) -> Standing:
    return standing_in(match.rules, match.ledger, state)


def standing_in(rules: MatchRules, ledger: Ledger, state: str) -> Standing:
    """Of a state that someone has edited."""
    game = rules.new_game(ledger.revision)
    try:
        with own_faults("the position"):
            game.restore(state.encode())
            game.position()
            return standing_of(game, ledger.standing.holder or 0)
    except PbemError as error:
        raise PbemError(
            f"That is not a position of this game. {error.__cause__ or error.message}",
            Action.SHOW_STATE("Print the present state,") + "and edit that.",
            reason="false-position",
        ) from error
