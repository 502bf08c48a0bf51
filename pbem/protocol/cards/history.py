"""Following the cards along a match's chain, through its turns and its amendments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.protocol.cards.acts import MOST_ACTS, Act, Reply, Shuffle, read_acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.group import SIZE
from pbem.protocol.cards.requests import set_rolling
from pbem.protocol.cards.table import Deck, Table
from pbem.protocol.chain import after_turn, author_of, cup_of
from pbem.protocol.dice import Cup
from pbem.protocol.faults import Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import CardFact, Cards, Player, Proposal, Seat, Turn
from pbem.protocol.signed import Signed

MOST_BATCHES = 500
MOST_SHUFFLED = 6000
"""Cards in all the shuffles of one turn."""


class _Moment(NamedTuple):
    """The table after a turn's replies, after one of its steps, or after an amendment."""

    sequence: int
    table: Table
    facts: tuple[CardFact, ...] = ()


def empty_table(match: bytes, players: tuple[Player, Player]) -> Table:
    host, guest = players
    keys = (host.cards.key, guest.cards.key) if host.cards and guest.cards else (b"", b"")
    return Table(match, (host.keys.signing, guest.keys.signing), keys)


class CardHistory:
    """The table as messages change it. To follow an undoing, it must have begun with an empty one."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._moments: list[_Moment] = []

    def follow_turn(self, before: Ledger, seat: Seat, turn: Turn, *, is_trusted: bool = False) -> None:
        """Take a turn that has passed `after_turn`, or raise `Foul` and change nothing."""
        moments = list(_moments_of(self.table, seat, turn, cup_of(before, turn.dice), is_trusted=is_trusted))
        self._moments += moments
        self.table = _with_draw(moments[-1].table, is_rolling=turn.asked is not None)

    def follow_amendment(self, base: Ledger, proposal: Proposal) -> list[CardFact]:
        """Take an amendment that has passed. Says what it does to the cards, and what has been seen."""
        first = proposal.back_to
        if proposal.change == "void":
            first = base.sequence + 1
            self._follow_voided(base, proposal)
        undone = [moment for moment in self._moments if moment.sequence >= first] if first else []
        facts = self._undo(undone, is_void=proposal.change == "void") if undone else []
        self._moments.append(_Moment(proposal.sequence + 1, self.table))
        return facts

    def _follow_voided(self, ledger: Ledger, proposal: Proposal) -> None:
        """A share cannot be unsaid, so voided turns count as far as they are sound, and are then undone."""
        with suppress(PbemError):
            for signed in map(Signed, proposal.voided):
                turn = signed.message
                assert isinstance(turn, Turn)
                after = after_turn(ledger, signed, turn)
                self.follow_turn(ledger, author_of(ledger, signed), turn)
                ledger = after

    def _undo(self, moments: list[_Moment], *, is_void: bool) -> list[CardFact]:
        """Each deck goes back to the first of the moments, or to its last sighting if that is later.

        The reader may never have been shown a voided turn, so a void tells each of its acts that stands.
        """
        now, facts = self.table, []
        self.table = now.copy()
        for name, deck in now.decks.items():
            versions = [moment.table.decks.get(name) for moment in moments]
            kept = next(i for i, old in enumerate(versions) if _sightings(old) == deck.sightings)
            if (restored := versions[kept]) is None:
                del self.table.decks[name]
                for allowances in self.table.allowances:
                    allowances.pop(name, None)
            else:
                self.table.decks[name] = restored
            if kept:
                facts.append(CardFact("stands", 0, name, moments[kept].sequence))
            if is_void:
                facts += _facts_about(name, moments[: kept + 1])
            if _facts_about(name, moments[kept + 1 :]):
                facts.append(CardFact("undone", 0, name))
            if any(request.is_rolling for request in deck.requests):
                facts.append(CardFact("unpicked", 0, name))
        self.table = _with_draw(self.table, is_rolling=False)
        return facts + [seen for moment in moments[1:] for seen in map(_seen, moment.facts) if seen]


def check_size(batches: Sequence[Cards | None]) -> None:
    """Bound the work of checking one turn, before any is done."""
    if len(batches) > MOST_BATCHES:
        raise Foul("too-large", f"A turn has at most {MOST_BATCHES} orders with cards.")
    acts = list(islice((act for cards in batches if cards for act in read_acts(cards.acts)), MOST_ACTS + 1))
    if len(acts) > MOST_ACTS:
        raise Foul("too-large", f"A turn has at most {MOST_ACTS:,} acts with cards.")
    if sum(len(act.masks) for act in acts if isinstance(act, Shuffle)) > MOST_SHUFFLED * 2 * SIZE:
        raise Foul("too-large", f"A turn shuffles at most {MOST_SHUFFLED:,} cards in all.")


def _moments_of(
    table: Table, seat: Seat, turn: Turn, cup: Cup | None, *, is_trusted: bool
) -> Iterator[_Moment]:
    batches = [(0, turn.cards), *((n, step.cards) for n, step in enumerate(turn.steps, 1) if step.cards)]
    check_size([cards for _, cards in batches])
    for number, cards in batches:
        dealing = Dealing(table, seat, is_trusted=is_trusted, is_unattended=turn.link_only)
        acts = read_acts(cards.acts) if cards else []
        try:
            if number == 0:
                _begin(dealing, acts, cup)
            _play(dealing, acts, cards)
        except Foul as foul:
            where = f"Turn {turn.sequence}, order {number}" if number else f"Turn {turn.sequence}"
            raise Foul(foul.reason, f"{where}: {foul.message}", step=number) from foul
        table = dealing.table
        yield _Moment(turn.sequence, table, tuple(dealing.facts))


def _begin(dealing: Dealing, acts: list[Act], cup: Cup | None) -> None:
    if not all(isinstance(act, Reply) for act in acts):
        raise Foul("illegal-card", "Something is done with cards outside any order.")
    if cup:
        dealing.pick(cup)


def _play(dealing: Dealing, acts: list[Act], cards: Cards | None) -> None:
    for act in acts:
        dealing.apply(act)
    if dealing.table.waits_for(dealing.seat):
        raise Foul("cards-owed", "Its author goes on without giving a shuffle or a share that they owe.")
    if tuple(dealing.facts) != (cards.facts if cards else ()):
        raise Foul("false-card", "It tells of other cards than its acts give.")


def _with_draw(table: Table, *, is_rolling: bool) -> Table:
    table = table.copy()
    for deck in table.decks.values():
        set_rolling(deck, is_rolling=is_rolling)
    return table


def _facts_about(deck: str, moments: list[_Moment]) -> list[CardFact]:
    return [fact for moment in moments for fact in moment.facts if fact.deck == deck]


def _sightings(deck: Deck | None) -> int:
    return deck.sightings if deck else 0


def _seen(fact: CardFact) -> CardFact | None:
    is_shown = fact.titles and fact.kind != "add"
    return CardFact("seen", fact.seat, fact.deck, len(fact.titles), titles=fact.titles) if is_shown else None
