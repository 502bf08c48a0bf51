"""Rules written as straight-line procedures that pause for dice and decisions.

One unit's order can run through a test, a minefield, an ambush, a reaction and several volleys. Each such
procedure is a generator. A generator cannot be saved, so a saved game is the state at which the present
procedure began, with the orders and dice given since; restoring it plays those again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec import Struct

from pbem.engine.editions import Erratum, Wording, word
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import AUTO, Game, State
from pbem.engine.nodes import Applied, Chance, Decision, Dice, Event, Key, Node, Option, Over, Roll
from pbem.engine.orders import BadOrder, Ban, Illegal, fold
from pbem.engine.queries import PendingChoice

T = TypeVar("T")

PASS = "pass"


class Question(ABC, Generic[T]):
    """A decision that a procedure waits for. The answer is a `T`."""

    rule = ""
    verbs: tuple[str, ...] = ()
    edits: ClassVar[bool] = False
    """Whether `read` changes the state as it goes, so that a refusal must be rolled back."""

    def __init__(self, side: str, prompt: str) -> None:
        self.side, self.prompt = side, prompt

    @abstractmethod
    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, T]:
        """Check an order. Give it as it is to be signed, and what it means."""

    @abstractmethod
    def options(self, about: str) -> list[Option]: ...

    def options_for(self, unit: str) -> Iterable[Option]:
        """Every order that one of the side's units can be given."""
        return (option for option in self.options("") if unit in option.units)

    def idle_ban(self, unit: str) -> Ban:
        return Ban(self.rule, "another decision comes first", self.prompt)

    def pending_choice(self) -> PendingChoice | None:
        return None

    def suggest(self, enclosure: Enclosure) -> str:
        return self.options("")[0].order

    def standing(self) -> str | None:
        """The order that the side's standing orders give, if they cover this."""
        return None

    def automatic(self, enclosure: Enclosure) -> str | None:
        return None

    def drag(self, unit: str, path: Sequence[str]) -> str:
        raise Illegal(self.rule, "no unit can be moved now", self.prompt)


Procedure = Generator[Chance | Question[Any], Any, T]


class Pick(Question[T]):
    """A choice among a few orders. The first words of one are enough.

    Each but a pass concerns the side's own `unit`, if one is given, and the `target_of` its answer.
    """

    def __init__(
        self,
        side: str,
        rule: str,
        prompt: str,
        choices: Mapping[str, T],
        standing: Callable[[], str | None] = lambda: None,
        *,
        unit: str = "",
        target_of: Callable[[T], str] = lambda answer: "",
    ) -> None:
        super().__init__(side, prompt)
        self._units, self._target_of = (unit,) if unit else (), target_of
        self.rule, self._choices, self._standing = rule, choices, standing
        self.verbs = tuple(dict.fromkeys(order.split()[0] for order in choices))

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, T]:
        words = fold(f"{verb} {rest}").split()
        fitting = [order for order in self._choices if fold(order).split()[: len(words)] == words]
        if not fitting:
            raise Illegal(self.rule, "that is not one of the choices", f"Order: {'; '.join(self._choices)}.")
        order = next((order for order in fitting if len(order.split()) == len(words)), fitting[0])
        return order, self._choices[order]

    def options(self, about: str) -> list[Option]:
        return [Option(PASS) if order == PASS else self._option(order) for order in self._choices]

    def _option(self, order: str) -> Option:
        return Option(order, units=self._units, target=self._target_of(self._choices[order]))

    def standing(self) -> str | None:
        return next(iter(self._choices)) if len(self._choices) == 1 else self._standing()


def ask(question: Question[T]) -> Procedure[T]:
    answer: T = yield question
    return answer


def roll_all(rolls: Sequence[Roll]) -> Procedure[list[Dice]]:
    """Several rolls at once. One of no dice shows nothing."""
    thrown = tuple(roll for roll in rolls if roll.dice)
    shown = iter((yield Chance(thrown)) if thrown else ())
    return [tuple(next(shown)) if roll.dice else () for roll in rolls]


def keyed(key: Key, side: str, dice: int = 1, faces: int = 6) -> Roll:
    """A roll as a procedure asks for it. The game adds the label."""
    return Roll("", dice, faces, side, key)


def roll(key: Key, side: str, dice: int, faces: int = 6) -> Procedure[Dice]:
    return (yield from roll_all([keyed(key, side, dice, faces)]))[0]


def die(key: Key, side: str, faces: int = 6) -> Procedure[int]:
    return (yield from roll(key, side, 1, faces))[0]


class Given(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An order with the secrets that it opened, or a set of dice."""

    order: str = ""
    opened: dict[str, str] = {}
    dice: list[Dice] = []


class ProceduralState(State):
    since: list[Given] = []
    """In a saved game, what has been given since the rest of this state held."""
    revision: int = 1
    """The one that `since` was given under."""


class _Witness(Enclosure):
    """Notes what an order opens. With no enclosure to ask, it repeats an order already obeyed."""

    def __init__(self, enclosure: Enclosure | None, opened: dict[str, str]) -> None:
        super().__init__()
        self._enclosure, self.opened = enclosure, opened

    def seal(self, item: str, value: str | None) -> None:
        if self._enclosure:
            self._enclosure.seal(item, value)

    def open(self, item: str) -> str:
        if self._enclosure:
            self.opened[item] = self._enclosure.open(item)
        return self.opened[item]

    def peek(self, item: str) -> str | None:
        return self._enclosure.peek(item) if self._enclosure else None


S = TypeVar("S", bound=ProceduralState)


class ProceduralGame(Game[S]):
    """A game that is one procedure after another."""

    labels: ClassVar[Wording]
    """How a player is told of each roll."""
    waiting: Chance | Question[Any] | Over
    _earlier_revision: int | None = None

    @abstractmethod
    def next_procedure(self) -> Procedure[None] | Over: ...

    def corrects(self, erratum: Erratum) -> bool:
        """A match that moves to a later revision finishes the present procedure as it began it."""
        return self._revision >= erratum.revision

    @property
    def _revision(self) -> int:
        return self._earlier_revision or self.edition.revision

    def restored(self) -> None:
        since, revision = self.state.since, self.state.revision
        self.state.since, self.state.revision = [], 1
        self._earlier_revision = min(revision, self.edition.revision) if since else None
        self._begin()
        self.proceed()
        for given in since:
            if given.order:
                self._order(given.order, _Witness(None, given.opened))
            else:
                self.roll(given.dice)

    def save(self) -> bytes:
        if not self._since:
            return self._began
        state = msgspec.json.decode(self._began, type=self.state_type)
        state.since, state.revision = self._since, self._revision
        return msgspec.json.encode(state)

    def node(self) -> Node:
        waiting = self.waiting
        if isinstance(waiting, Question):
            return Decision(waiting.side, waiting.prompt)
        if isinstance(waiting, Chance):
            return Chance(tuple(map(self._labelled, waiting.rolls)))
        return self.worded(waiting)

    def order(self, text: str, enclosure: Enclosure | None = None) -> Applied:
        question = self.waiting
        try:
            return self._order(text, _Witness(enclosure or Enclosure(), {}))
        except BadOrder:
            if isinstance(question, Question) and question.edits:
                self.restore(self.save())
            raise

    def roll(self, dice: Sequence[Dice]) -> tuple[Event, ...]:
        self._since.append(Given(dice=[tuple(shown) for shown in dice]))
        return super().roll(dice)

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        question = self.waiting
        assert isinstance(question, Question)
        if verb not in question.verbs:
            hint = f"{question.prompt} Order: {', '.join(question.verbs)}."
            raise Illegal(question.rule, f"this is not the time for `{verb}`", hint)
        signed, answer = question.read(verb, rest, enclosure)
        self._resume(answer)
        return signed

    def resolve(self, dice: Sequence[Dice]) -> None:
        self._resume(dice)

    def proceed(self) -> None:
        while isinstance(self.waiting, Question) and (order := self.waiting.standing()):
            verb, _, rest = order.partition(" ")
            self._resume(self.waiting.read(verb, rest, Enclosure())[1])

    def options(self, about: str = "") -> list[Option]:
        return self.waiting.options(about) if isinstance(self.waiting, Question) else []

    def options_for(self, units: Sequence[str]) -> Iterable[Option]:
        assert isinstance(self.waiting, Question)
        options = self.waiting.options_for(units[0])
        return (option for option in options if set(units) <= set(option.units))

    def idle_ban(self, units: Sequence[str]) -> Ban:
        assert isinstance(self.waiting, Question)
        if len(units) > 1:
            return Ban(self.waiting.rule, "units are given their orders one at a time")
        return self.waiting.idle_ban(units[0])

    def pending_choice(self) -> PendingChoice | None:
        return self.waiting.pending_choice() if isinstance(self.waiting, Question) else None

    def suggest(self, enclosure: Enclosure) -> str:
        assert isinstance(self.waiting, Question)
        return self.waiting.automatic(enclosure) or self.waiting.suggest(enclosure)

    def automatic(self, enclosure: Enclosure) -> str | None:
        return self.waiting.automatic(enclosure) if isinstance(self.waiting, Question) else None

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        if not isinstance(self.waiting, Question):
            return super().drag(units, path)
        if len(units) != 1 or not path:
            raise Illegal("", "units move one at a time", "Drag one piece to where it is to go.")
        return self.waiting.drag(units[0], path)

    def _labelled(self, roll: Roll) -> Roll:
        return Roll(word(self.labels, self, roll.key), roll.dice, roll.faces, roll.side, roll.key)

    def _order(self, text: str, enclosure: _Witness) -> Applied:
        since = self._since  # If the order ends the procedure, this list is already forgotten.
        applied = super().order(text, enclosure)
        if not applied.order.startswith(f"{AUTO} "):  # The orders that it holds have noted themselves.
            since.append(Given(applied.order, enclosure.opened))
        return applied

    def _resume(self, answer: object) -> None:
        try:
            self.waiting = self._procedure.send(answer)
        except StopIteration:
            self._earlier_revision = None
            self._begin()

    def _begin(self) -> None:
        while True:
            self._began = msgspec.json.encode(self.state)
            self._since: list[Given] = []
            procedure = self.next_procedure()
            if isinstance(procedure, Over):
                self.waiting = procedure
                return
            self._procedure: Procedure[None] = procedure
            if (waiting := next(procedure, None)) is not None:
                self.waiting = waiting
                return
