"""The shape that every rules system has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Generic, Self, TypeVar

import msgspec
from msgspec import Struct

from pbem.engine.attachments import Attachments
from pbem.engine.bids import BidTerms
from pbem.engine.editions import Edition, Erratum, Wording, spell, word
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import (
    Applied,
    Chance,
    Choice,
    Decision,
    Dice,
    Event,
    Menu,
    Node,
    Option,
    Over,
    Roll,
    Rule,
    Verb,
)
from pbem.engine.odds import Odds, show_outcomes
from pbem.engine.orders import LONGEST_ORDER, BadOrder, Ban, Illegal, Unreadable, fold, resembling
from pbem.engine.pack import Pack, Tabletop, Unit
from pbem.engine.position import Mark, Position
from pbem.engine.queries import Area, Detail, Feature, PendingChoice, Sight, UnitOptions, map_features
from pbem.errors import PbemError
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.engine.packs.faults import Flaw

BIDDERS = ("host", "guest")
"""What the inviter and the invited are, in a state, until a bid has given them sides."""

UNNAMED_PLAYERS = ("The inviter", "The invited player")

ASK = "ask"
"""The value of any standing order that leaves the decision to the player."""

VOLLEYS = Choice("volleys", ("on", "off"), "Declare several attacks or barrages for one exchange of dice.")
STANDING = Choice("standing", ("on", "off"), "Start with the usual standing orders; off asks every time.")

AUTO = "auto"
"""The verb that takes a suggestion. It is signed with the orders that it stood for."""

_NOTHING = "nothing"

_STANDING_VERB = Verb(
    "standing",
    "standing NAME VALUE",
    "Settle a kind of decision in advance, to save emails.",
    (Menu("Standing order", "standing {text}"),),
)


class State(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """All that changes in play. Both players must encode it alike, so it holds no set and no float."""

    seats: list[str] = []
    """The sides of the inviter and of the invited."""
    standing: dict[str, dict[str, str]] = {}
    """Each side's changes to its standing orders."""


S = TypeVar("S", bound=State)


class Game(ABC, Generic[S]):
    """One play of a game: a deterministic state machine that asks for dice and never rolls them."""

    revision: ClassVar[int] = 1
    """The latest. It goes up whenever the same steps could give another position or another verdict."""
    further_columns: ClassVar[tuple[str, ...]] = ()
    """Those that the rules read in a designer's sheets of units and hexes, besides the usual ones."""
    errata: ClassVar[tuple[Erratum, ...]] = ()
    """Every such difference between revisions. The rules ask `corrects` which behaviour a match has."""
    endings: ClassVar[Wording] = {}
    """How a player is told of each way in which the game ends."""
    format_1: ClassVar[Wording] = {}
    """The sentences that format 1 signs for rolls and endings. They are frozen."""
    rules: ClassVar[tuple[Rule, ...]] = ()
    cites: ClassVar[Mapping[str, str]] = {}
    """The game's own rule numbers for what the engine refuses, by topic: `sequence`, `movement` and so on."""
    verbs: ClassVar[tuple[Verb, ...]] = ()
    choices: ClassVar[tuple[Choice, ...]] = (VOLLEYS, STANDING)
    policies: ClassVar[tuple[Choice, ...]] = ()
    """The standing orders. Each has `ASK` among its values."""
    former_policies: ClassVar[Mapping[Erratum, Choice]] = {}
    """What a standing order was before an erratum changed its values or its default."""
    reminders: ClassVar[Mapping[str, str]] = {}
    """What each marker tells that stands for no counter of the game, by id. They are drawn faintly."""
    dice_verbs: ClassVar[tuple[str, ...]] = ()
    """The orders that need dice, or the enemy's answer, by the end of their phase."""
    bid_terms: ClassVar[BidTerms | None] = None
    """What its own rules make of a bid for sides, if anything."""
    state_type: type[S]
    state: S

    def __init__(
        self,
        pack: Pack,
        scenario: str,
        options: Mapping[str, str] | None = None,
        edition: Edition | None = None,
    ) -> None:
        """Read the pack. `start` or `restore` then gives the game a state."""
        self.pack = pack
        self.edition = edition or Edition(self.revision)
        self.scenario = pack.scenario(scenario)
        self.option = self.settle_options(options or {})
        self.attachments = Attachments()
        self.players: Sequence[str] = UNNAMED_PLAYERS
        """Their names by seat, for wording alone."""
        self._events: list[Event] = []

    @classmethod
    def for_pack(cls, pack: Pack) -> type[Self]:
        """These rules with the verbs, rule numbers and standing orders of one pack, where packs differ."""
        return cls

    @classmethod
    def settle_options(cls, chosen: Mapping[str, str]) -> dict[str, str]:
        """Every option of the terms, with defaults for those not chosen."""
        options = {choice.name: choice.values[0] for choice in cls.choices}
        return options | dict(_pick(cls.choices, "option", name, value) for name, value in chosen.items())

    @classmethod
    def all_verbs(cls) -> tuple[Verb, ...]:
        return (*cls.verbs, _STANDING_VERB) if cls.policies else cls.verbs

    def copy(self) -> Self:
        twin = type(self)(self.pack, self.scenario.id, self.option, self.edition)
        twin.attachments, twin.players = self.attachments, self.players
        twin.restore(self.save())
        return twin

    # Editions

    def corrects(self, erratum: Erratum) -> bool:
        return self.edition.revision >= erratum.revision

    def ending(self, winner: str | None, *key: str | int) -> Over:
        """A result, as a state keeps it."""
        if self.edition.is_format_1:
            return Over(winner, word(self.format_1, self, key))
        return Over(winner, key=key)

    def worded(self, ending: Over) -> Over:
        """The node for a result that a state keeps."""
        if ending.reason:
            return ending
        return Over(ending.winner, word(self.endings, self, ending.key), ending.key)

    def signed_label(self, roll: Roll) -> str:
        return word(self.format_1, self, roll.key) if self.edition.is_format_1 else spell(roll.key)

    @cached_property
    def standing_orders(self) -> tuple[Choice, ...]:
        """Those of this edition."""
        former = {it.name: it for erratum, it in self.former_policies.items() if not self.corrects(erratum)}
        return tuple(former.get(it.name, it) for it in self.policies if it.since <= self.edition.revision)

    # Playing

    def start(self, seats: Sequence[str] | None = None) -> tuple[Event, ...]:
        """Begin the scenario. `seats` are the two players' sides; or `BIDDERS`, for a game `with_bids`."""
        self._events = []
        self.state = self.initial_state(list(seats or (side.id for side in self.pack.sides)))
        self.restored()
        self.proceed()
        return tuple(self._events)

    def order(self, text: str, enclosure: Enclosure | None = None) -> Applied:
        """Obey an order of the side that is to decide, or raise `BadOrder` and change nothing."""
        node = self.node()
        if isinstance(node, Chance):
            raise Illegal("", "dice are needed before any further order", "Send what you have so far.")
        if not isinstance(node, Decision):
            raise Illegal("", "the game is over")
        verb, rest = self._read_verb(text)
        if verb.name == AUTO and not self.edition.is_format_1:
            return self._obey_auto(node.side, rest, enclosure or Enclosure())
        self._events = []
        try:
            if verb is _STANDING_VERB:
                signed = self._change_policy(node.side, rest)
            else:
                signed = self.obey(node.side, verb.name, rest, enclosure or Enclosure())
        except Unreadable as error:
            error.next_step += f"The form is: {verb.usage}"
            raise
        self.proceed()
        return Applied(signed, tuple(self._events))

    def roll(self, dice: Sequence[Dice]) -> tuple[Event, ...]:
        """Apply the dice that the present `Chance` asked for, in its order."""
        self._events = []
        self.resolve(dice)
        self.proceed()
        return tuple(self._events)

    def save(self) -> bytes:
        return msgspec.json.encode(self.state)

    def restore(self, saved: bytes) -> None:
        self.state = msgspec.json.decode(saved, type=self.state_type)
        self.restored()

    def side_name(self, side: str) -> str:
        """A bidder goes by their own name."""
        is_bidder = side in BIDDERS and all(it.id != side for it in self.pack.sides)
        return self.players[BIDDERS.index(side)] if is_bidder else self.pack.side_name(side)

    def policy(self, side: str, name: str) -> str:
        """A side's standing order."""
        usual = next(p.values[0] for p in self.standing_orders if p.name == name)
        return self.state.standing.get(side, {}).get(
            name, ASK if self.option.get("standing") == "off" else usual
        )

    def report(
        self,
        kind: str,
        text: str,
        side: str = "",
        *,
        units: Sequence[str] = (),
        path: Sequence[str] = (),
        dice: Dice = (),
        declared: bool = False,
        column: str = "",
        result: str = "",
    ) -> None:
        self._events.append(
            Event(kind, text, side, tuple(units), tuple(path), dice, declared, column, result)
        )

    # What a rules system must say

    @abstractmethod
    def initial_state(self, seats: list[str]) -> S: ...

    @abstractmethod
    def node(self) -> Node:
        """What the game waits for. Cheap, and changes nothing."""

    @abstractmethod
    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        """Check an order in full, then carry it out. Return it as it is to be signed."""

    @abstractmethod
    def resolve(self, dice: Sequence[Dice]) -> None: ...

    @abstractmethod
    def proceed(self) -> None:
        """Take every forced step, standing orders included, up to the next decision, dice or result."""

    @abstractmethod
    def position(self) -> Position: ...

    @abstractmethod
    def options(self, about: str = "") -> list[Option]:
        """Legal orders, never none at a decision. Naming a unit or place lists all of its own."""

    @abstractmethod
    def suggest(self, enclosure: Enclosure) -> str:
        """The built-in player's next order. It depends on the state and the player's secrets alone."""

    # What it may add

    def restored(self) -> None:
        """Rebuild whatever is worked out from `state`, which has just been replaced."""

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterable[str]:
        """The plain orders that `auto` stands for now. Each is obeyed before the next is asked for."""
        raise Illegal("", "there is no suggestion to take now")

    def barred_verbs(self, side: str) -> set[str]:
        """Those that only the other side can ever give."""
        return set()

    def units(self) -> Sequence[Unit]:
        """The counters that `position` speaks of."""
        return self.pack.units

    def tabletop(self) -> Tabletop | None:
        return self.scenario.tabletop

    def automatic(self, enclosure: Enclosure) -> str | None:
        """The order to give with no person present, when a decision only asks for a secret's truth."""
        return None

    def closing_order(self) -> str | None:
        """The order that `send` may add to finish a turn, where a turn has no end of its own."""
        return None

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        """The order meant by dropping these counters, now, in each place of `path` in turn."""
        raise Illegal("", "no counter can be moved now", Action.OPTIONS("See what can be done."))

    def orders_from_rows(self, rows: Sequence[Sequence[str]]) -> list[str]:
        """The orders that a spreadsheet stands for. Unless the rules know better, each row is one."""
        return [" ".join(cell for cell in row if cell) for row in rows]

    def breaches(self) -> list[str]:
        """What is wrong with a position that legal play cannot reach; normally nothing."""
        return []

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        """Why these rules cannot be played with this pack: a chart that is missing, a factor misspelt."""
        return []

    @classmethod
    def located_faults(cls, pack: Pack) -> "Sequence[str | Flaw]":
        """The same, each with the part of the pack that it is in where the rules can tell."""
        return cls.pack_faults(pack)

    # What a front end may ask. No answer changes anything or tells a secret.

    def unit_options(self, units: Sequence[str]) -> UnitOptions:
        """All that these units, given by id, can do together now; or why they can do nothing."""
        ban = self.waiting_ban(units)
        options = () if ban else tuple(dict.fromkeys(self.options_for(units)))
        return UnitOptions(tuple(units), options, None if options else ban or self.idle_ban(units))

    def waiting_ban(self, units: Sequence[str]) -> Ban | None:
        """Why no order can be given to these units, whatever they are: their side is not to decide."""
        node, rule = self.node(), self.cite("sequence")
        if not isinstance(node, Decision):
            return Ban(rule, "dice are needed first" if isinstance(node, Chance) else "the game is over")
        if node.side in BIDDERS:
            return Ban(rule, "the sides are not settled yet")
        if any(unit.side != node.side for unit in self.units() if unit.id in units):
            return Ban(rule, f"it is the {self.pack.side_name(node.side)} player who is to decide")
        return None

    def options_for(self, units: Sequence[str]) -> Iterable[Option]:
        """The legal orders in which all of these units take part. Their side is to decide."""
        return (option for option in self.options(units[0]) if set(units) <= set(option.units))

    def idle_ban(self, units: Sequence[str]) -> Ban:
        """Why `options_for` has nothing for these units."""
        return Ban(self.cite("sequence"), "no order for it can be given at this point of the turn")

    def cite(self, topic: str) -> str:
        return self.cites.get(topic, topic)

    def unlisted_units(self) -> Iterable[str]:
        """Those that wait for an order, although `options` may be too short to have one for them."""
        return ()

    def menus(self) -> Iterable[Menu]:
        """Forms of order that are worth trying now, filled in with whatever the player points at."""
        return (
            menu for verb in self.all_verbs() if verb.since <= self.edition.revision for menu in verb.menus
        )

    def details(self, option: Option) -> Iterable[Detail]:
        """What may be added to a legal order, in the order in which it is written."""
        return ()

    def secret_marks(self, side: str, sealed: Mapping[str, str]) -> Iterable[Mark]:
        """What a side's own sealed values put on the map. It is for that player's eyes alone."""
        return ()

    def sights(self, unit: str, place: str = "") -> list[Sight]:
        """From a unit to each enemy, as they are now or as they would be if it stood in a place."""
        return []

    def work_out_odds(self, text: str) -> Odds:
        """The odds of an attack, written as its order would be."""
        raise PbemError(f"{self.pack.title} has no odds to work out.")

    def odds(self, text: str) -> list[str]:
        """The same in words."""
        return self.word_odds(self.work_out_odds(text))

    def word_odds(self, odds: Odds) -> list[str]:
        return [*show_outcomes(odds.outcomes), *odds.notes]

    def pending_choice(self) -> PendingChoice | None:
        """The loss, retreat or advance that the present decision is about, if it is about one."""
        return None

    def areas(self) -> list[Area]:
        """Both sides' set-up zones, supply, command ranges and the like, as they are now."""
        return []

    def features(self, place: str) -> list[Feature]:
        """All that the rules use in a place, other than the units there."""
        return list(map_features(self.pack, place))

    @cached_property
    def _verbs_by_name(self) -> dict[str, Verb]:
        verbs = (verb for verb in self.all_verbs() if verb.since <= self.edition.revision)
        return {name: verb for verb in verbs for name in (verb.name, *verb.aliases)}

    def _read_verb(self, text: str) -> tuple[Verb, str]:
        if len(text) > LONGEST_ORDER:
            raise Unreadable(f"the order is longer than {LONGEST_ORDER:,} characters", "Split it up.")
        first, _, rest = " ".join(text.split()).partition(" ")
        verbs = self._verbs_by_name
        if verb := verbs.get(fold(first).rstrip(":")):
            return verb, rest
        near = resembling(fold(first), verbs, 1)
        known = ", ".join(dict.fromkeys(verb.name for verb in verbs.values()))
        hint = f"Did you mean: {verbs[near[0]].usage}" if near else f"An order starts with one of: {known}."
        raise Unreadable(f"{first[:40]!r} is not an order", hint)

    def _obey_auto(self, side: str, rest: str, enclosure: Enclosure) -> Applied:
        """Obey the suggestion, or on replay the orders that it was, so that no heuristic is ever signed."""
        before, secrets = self.save(), dict(enclosure.secrets)
        done: list[Applied] = []
        try:
            orders = rest.split(";") if rest else self.auto_orders(side, enclosure)
            for order in () if rest == _NOTHING else orders:
                node = self.node()
                if not isinstance(node, Decision) or node.side != side:
                    raise Illegal("", f"`{AUTO}` goes on past the end of its side's orders")
                if self._read_verb(order)[0].name == AUTO:
                    raise Unreadable(f"one `{AUTO}` cannot hold another")
                done.append(self.order(order, enclosure))
        except BadOrder:
            self.restore(before)
            enclosure.secrets.clear()
            enclosure.secrets.update(secrets)
            raise
        signed = "; ".join(applied.order for applied in done) or _NOTHING
        return Applied(f"{AUTO} {signed}", tuple(event for applied in done for event in applied.events))

    def _change_policy(self, side: str, text: str) -> str:
        name, _, value = text.partition(" ")
        name, value = _pick(self.standing_orders, "standing order", name, value)
        self.state.standing.setdefault(side, {})[name] = value
        self.report("standing", f"{self.side_name(side)} standing order: {name} {value}.", side)
        return f"standing {name} {value}"


def _pick(choices: Sequence[Choice], what: str, name: str, value: str) -> tuple[str, str]:
    choice = next((choice for choice in choices if choice.name == fold(name)), None)
    if choice is None:
        raise Unreadable(
            f"there is no {what} {name!r}", f"Choose from: {', '.join(c.name for c in choices)}."
        )
    if fold(value) not in choice.values:
        raise Unreadable(f"{choice.name} cannot be {value!r}", f"Choose from: {', '.join(choice.values)}.")
    return choice.name, fold(value)
