"""Following the cards along a match's chain, through its turns and its amendments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

from pbem.errors import PbemError
from pbem.protocol.cards.acts import MOST_ACTS, Act, Decline, Reply, Shuffle, read_acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.group import SIZE
from pbem.protocol.cards.requests import set_rolling
from pbem.protocol.cards.table import Table
from pbem.protocol.cards.undoing import Moment, undo
from pbem.protocol.chain import after_turn, author_of, cup_of
from pbem.protocol.dice import Cup
from pbem.protocol.faults import Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import CardFact, Cards, Player, Proposal, Seat, Turn
from pbem.protocol.signed import Signed

MOST_BATCHES = 500
MOST_SHUFFLED = 6000
"""Cards in all the shuffles of one turn."""


def empty_table(match: bytes, players: tuple[Player, Player]) -> Table:
    host, guest = players
    keys = (host.cards.key, guest.cards.key) if host.cards and guest.cards else (b"", b"")
    return Table(match, (host.keys.signing, guest.keys.signing), keys)


class CardHistory:
    """The table as messages change it. To follow an undoing, it must have begun with an empty one."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._moments: list[Moment] = []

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
        facts: list[CardFact] = []
        if undone:
            table, facts = undo(self.table, undone, is_void=proposal.change == "void")
            self.table = _with_draw(table, is_rolling=False)
        self._moments.append(Moment(proposal.sequence + 1, self.table))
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
) -> Iterator[Moment]:
    batches = [(0, turn.cards), *((n, step.cards) for n, step in enumerate(turn.steps, 1) if step.cards)]
    check_size([cards for _, cards in batches])
    for number, cards in batches:
        acts = read_acts(cards.acts) if cards else []
        facts: list[CardFact] = []
        try:
            for part in [acts] if number else _parts_of_replies(acts):
                dealing = Dealing(table, seat, is_trusted=is_trusted, is_unattended=turn.link_only)
                if cup:
                    dealing.pick(cup)
                for act in part:
                    dealing.apply(act)
                yield Moment(
                    turn.sequence, dealing.table, tuple(dealing.facts), tuple(dealing.sightings), bool(cup)
                )
                table, facts, cup = dealing.table, facts + dealing.facts, None
            _check_batch(table, seat, facts, cards)
        except Foul as foul:
            where = f"Turn {turn.sequence}, order {number}" if number else f"Turn {turn.sequence}"
            raise Foul(foul.reason, f"{where}: {foul.message}", step=number) from foul


def _parts_of_replies(acts: list[Act]) -> list[list[Act]]:
    """What was owed stands in any case. A decline is a choice, so it comes in a part that can be undone."""
    if not all(isinstance(act, Reply) for act in acts):
        raise Foul("illegal-card", "Something is done with cards outside any order.")
    owed = list(takewhile(lambda act: not isinstance(act, Decline), acts))
    return [owed, acts[len(owed) :]] if len(owed) < len(acts) else [owed]


def _check_batch(table: Table, seat: Seat, facts: list[CardFact], cards: Cards | None) -> None:
    if table.waits_for(seat):
        raise Foul("cards-owed", "Its author goes on without giving a shuffle or a share that they owe.")
    if tuple(facts) != (cards.facts if cards else ()):
        raise Foul("false-card", "It tells of other cards than its acts give.")


def _with_draw(table: Table, *, is_rolling: bool) -> Table:
    table = table.copy()
    for deck in table.decks.values():
        set_rolling(deck, is_rolling=is_rolling)
    return table
