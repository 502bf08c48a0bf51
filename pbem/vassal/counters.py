"""The pieces of a module: what each is made of in VASSAL, and which picture it shows."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from hashlib import sha256
from typing import Any

from exporters.vassal import traits
from exporters.vassal.commands import Spot
from exporters.vassal.module import GPID_LIMIT, LOOK, TIDY
from exporters.vassal.module_maps import LAYER, Point
from exporters.vassal.pieces import NOWHERE, Trait
from exporters.vassal.text import literal, plain
from exporters.vassal.traits import Action, Change
from pbem.engine.facing import facings
from pbem.engine.game import Game
from pbem.engine.nodes import Menu
from pbem.engine.pack import Marker, Track, Unit
from pbem.engine.position import Piece
from pbem.files import slug
from pbem.vassal.decks import card_slots
from pbem.vassal.menus import ELIMINATE, LOSE, RESTORE, TARGET, Menus, key_for
from pbem.vassal.names import face_picture, picture
from pbem.vassal.outlook import AFTER_FIGHT, SIGN
from pbem.vassal.places import ELIMINATED, MAIN_MAP, Places

UNIT_ID = "UnitId"
MARKER_ID = "MarkerId"
ORDER = "Order"
"""The property that holds the label of the last right-click order."""
ORDER_TEXT = "OrderText"
ORDER_TAG = "OrderTag"
"""The word that stands over the counter."""
ORDERS_GIVEN = "OrdersGiven"
"""It counts up, so that the same order given twice still shows in a log."""
STEP = "Step"
STATUS = "Status_"
"""Starts the name of the layer that shows a marker on a unit."""

LAYERS = ("Markers", "Units", "Target")
TARGET_MARKER = Marker("(target)", "Target", "#ffd23c")

_ON_A_TABLE = 24
"""The size of labels there, since a table is seen whole."""
_DELETE = Action("Delete", traits.ctrl("D"))
_TURN = Action("Turn", traits.ctrl("R"))
_TURN_RIGHT = Action("Turn right", traits.ctrl("]"))
_TURN_LEFT = Action("Turn left", traits.ctrl("["))
_MARK_MOVED = Action("Mark moved", traits.ctrl("M"))
_NOTE = Action("Edit note", traits.ctrl("L"))


class Counters:
    """Makes each piece's traits. Pictures are only named here, so that a saved game needs no drawing."""

    def __init__(self, places: Places, menus: Menus, games: Sequence[Game[Any]] = ()) -> None:
        """A unit is not offered what its side can do in none of the `games`."""
        self.places = places
        self.pack = places.pack
        self.menus = menus
        self._games = games
        self._orders = cache(self._orders_of)
        self._text_size = _ON_A_TABLE if places.tabletop else 11
        self.markers = (TARGET_MARKER, *self.pack.markers) if TARGET in menus.commands else self.pack.markers
        terrain = self.pack.data.get("marker_inches")
        self.statuses = [m for m in self.pack.markers if not (isinstance(terrain, dict) and m.id in terrain)]
        """The markers that a unit can carry: all but pieces of terrain."""
        slots = [f"unit {unit.id}" for unit in self.pack.units] + [f"track {t.id}" for t in self.pack.tracks]
        self._gpids = _number([*slots, *(f"marker {m.id}" for m in self.markers), *card_slots(self.pack)])

    def gpid(self, *slot: str) -> int:
        """A unit that is not in the pack has a gpid with no slot, so Refresh Counters leaves it alone."""
        return self._gpids.get(" ".join(slot)) or _hash(" ".join(slot))

    def unit(self, unit: Unit, piece: Piece, spot: Spot, trail: Sequence[Point] = ()) -> list[Trait]:
        """A unit in play, with the prototype spliced in as a saved game must have it."""
        shared = self._shared(unit.side, piece, _note(unit, piece, self.places), trail)
        return [*shared, *self._own(unit, piece, spot)]

    def prototypes(self) -> dict[str, list[Trait]]:
        sides = dict.fromkeys(unit.side for unit in self.pack.units)
        return {_prototype(side): self._shared(side, Piece("", ""), "", ()) for side in sides}

    def slot(self, unit: Unit) -> list[Trait]:
        return [traits.prototype(_prototype(unit.side)), *self._own(unit, Piece(unit.id, ""), NOWHERE)]

    def marker(self, marker: Marker, spot: Spot = NOWHERE, label: str = "") -> list[Trait]:
        layer = LAYERS[2] if marker is TARGET_MARKER else LAYERS[0]
        gpid = self.gpid("marker", marker.id)
        return [
            traits.report([_DELETE.key], "Removed: $oldPieceName$"),
            traits.delete(_DELETE),
            traits.does_not_stack(),
            *([self._label(label), traits.rotator(_TURN)] if self.places.tabletop else []),
            traits.marker({MARKER_ID: plain(marker.id), LAYER: layer}),
            traits.basic_piece(plain(marker.name), picture("marker", marker.id), gpid, spot),
        ]

    def _label(self, text: str) -> Trait:
        return traits.label(literal(text), "#26231e", "#ffffff", above=True, size=_ON_A_TABLE + 6, inset=36)

    def track_marker(self, track: Track, spot: Spot = NOWHERE) -> list[Trait]:
        piece = traits.basic_piece(
            plain(track.name), picture("track", track.id), self.gpid("track", track.id), spot
        )
        return [traits.does_not_stack(), traits.marker({LAYER: LAYERS[0]}), piece]

    def line(self, points: Sequence[Point], colour: str) -> list[Trait]:
        width = max(3, self.places.board.counter // (8 if self.places.tabletop else 14))
        return self._guide(traits.line(points[:-1], colour, width), points[-1], LAYERS[0])

    def caption(self, text: str, colour: str, at: Point) -> list[Trait]:
        label = traits.label(literal(text), colour, "#ffffff", above=True, size=self._text_size + 5)
        return self._guide([label], at, LAYERS[2])

    def beacon(self, at: Point) -> list[Trait]:
        """Where the view opens. It shows nothing."""
        return self._guide(traits.beacon(LOOK), at, LAYERS[0])

    def _guide(self, parts: Sequence[Trait], at: Point, layer: str) -> list[Trait]:
        piece = traits.basic_piece("Guide", "", self.gpid("guide"), Spot(MAIN_MAP, *at))
        return [*parts, traits.fixed(), traits.marker({LAYER: layer}), piece]

    def _shared(self, side: str, piece: Piece, note: str, trail: Sequence[Point]) -> list[Trait]:
        return [
            *self._reports,
            traits.trail(trail),
            traits.moved_flag(self.places.board.counter // 2 - 4, _MARK_MOVED, bool(trail)),
            traits.label(literal(note), "#ffffff", "#000000", above=False, edit=_NOTE, size=self._text_size),
            *self._statuses(piece.marks),
            *self._eliminate,
            *self._orders(side),
            *([traits.does_not_stack(), traits.rotator(_TURN, piece.facing)] if self.places.tabletop else []),
            *self._facing(piece.facing),
        ]

    def _facing(self, degrees: int) -> list[Trait]:
        """VASSAL counts steps from upright, so six that start aslant need a second, fixed, half step."""
        if not (directions := facings(self.pack)):
            return []
        aslant = [traits.turner(12, 1, Action(), Action(), "Slant")] if min(directions.values()) else []
        return [traits.turner(6, degrees // 60, _TURN_RIGHT, _TURN_LEFT), *aslant]

    def _own(self, unit: Unit, piece: Piece, spot: Spot) -> list[Trait]:
        about = {
            UNIT_ID: unit.id,
            "Side": self.pack.side_name(unit.side),
            "Type": unit.type,
            LAYER: LAYERS[1],
        }
        front = face_picture(unit, 0)
        return [
            *self._steps(unit, piece.losses),
            traits.marker({name: plain(value) for name, value in about.items()}),
            traits.basic_piece(plain(unit.label), front, self.gpid("unit", unit.id), spot),
        ]

    @cached_property
    def _reports(self) -> list[Trait]:
        keys = [key_for(menu.template) for menu in self.menus.commands]
        changes = [key_for(order) for order in (LOSE, RESTORE, ELIMINATE) if not self.menus.has(order)]
        changes += [_status(marker).key for marker in self.statuses]
        orders = traits.report(keys, f"Order: $oldPieceName$, ${ORDER}$ ${ORDER_TEXT}$")
        return [*([orders] if keys else []), traits.report(changes, "Changed: $oldPieceName$, $menuCommand$")]

    def _commands(self, side: str) -> list[Menu]:
        barred = [game.barred_verbs(side) for game in self._games]
        return self.menus.commands_for(side, set.intersection(*barred) if barred else ())

    def _orders_of(self, side: str) -> list[Trait]:
        """Three properties that record each order in the log, and a label that shows the last one."""
        tidy, commands = Change(Action("", TIDY), traits.set_to("")), self._commands(side)
        labels, tags, texts, counts, fights = [tidy], [tidy], [], [], []
        for menu in commands:
            label, hidden = plain(menu.label), Action("", key_for(menu.template))
            labels.append(Change(Action(label, hidden.key), traits.set_to(label)))
            tags.append(Change(hidden, traits.set_to(plain(self.menus.tag(menu)))))
            if self.menus.verbs.get(menu.label) in self.menus.dice_verbs:
                fights.append(Change(hidden, AFTER_FIGHT))
            texts.append(Change(hidden, traits.set_to("")))
            if "{text}" in menu.template:
                texts.append(Change(hidden, traits.ask(label)))
            counts.append(Change(hidden, traits.add(1)))
        if not counts:
            return []
        return [
            *(
                traits.submenu(plain(name), [*map(plain, labels)])
                for name, labels in self.menus.submenus.items()
                if any(menu.label in labels for menu in commands)
            ),
            traits.label(f"${ORDER_TAG}$", "#ffd23c", "#000000", above=True, size=self._text_size),
            *([traits.global_property(SIGN, fights)] if fights else []),
            traits.dynamic_property(ORDER_TAG, tags, ""),
            traits.dynamic_property(ORDERS_GIVEN, counts, 0),
            traits.dynamic_property(ORDER_TEXT, texts, ""),
            traits.dynamic_property(ORDER, labels, ""),
        ]

    def _statuses(self, marks: Sequence[str]) -> list[Trait]:
        layers = [on if id in marks else off for id, (off, on) in self._status_layers.items()]
        return [self._status_menu, *layers] if layers else []

    @cached_property
    def _status_layers(self) -> dict[str, list[Trait]]:
        """Each marker that a unit can carry, as a layer that is off and as one that is on."""
        layers = {}
        for marker in self.statuses:
            levels = [("", ""), (picture("badge", marker.id), "")]
            layers[marker.id] = [
                traits.layer(status_layer(marker), levels, n, _status(marker)) for n in (0, 1)
            ]
        return layers

    @cached_property
    def _status_menu(self) -> Trait:
        return traits.submenu("Markers", [_status(marker).label for marker in self.statuses])

    @cached_property
    def _eliminate(self) -> list[Trait]:
        box = self.places.spot(ELIMINATED)
        return [traits.send_to(self._unless_ordered("Eliminate", ELIMINATE), box)] if box else []

    def _steps(self, unit: Unit, losses: int) -> list[Trait]:
        """The next face after each loss. Where that does not tell, a number says how many steps are left."""
        if unit.steps < 2 or self.places.tabletop:
            return []
        lost = min(losses, unit.steps - 1)
        lose, restore = (
            self._unless_ordered("Lose a step", LOSE),
            self._unless_ordered("Restore a step", RESTORE),
        )
        faces = (unit.face(losses) for losses in range(1, unit.steps))
        sides = [("", ""), *((face_picture(unit, face) if face else "", "+ (reduced)") for face in faces)]
        layers = [traits.layer(STEP, sides, lost, lose, restore, loops=False)]
        if numbers := steps_shown(unit):
            left = range(unit.steps, 0, -1)
            levels = [(picture("steps", str(n)) if n in numbers else "", "") for n in left]
            keys = Action("", lose.key), Action("", restore.key)
            below = self.places.board.counter // 5  # Clear of the factors.
            layers.insert(0, traits.layer("StepsLeft", levels, lost, *keys, loops=False, drop=below))
        return layers

    def _unless_ordered(self, label: str, template: str) -> Action:
        """A change to the counter. If it is also an order, that order's menu entry presses the same key."""
        return Action("" if self.menus.has(template) else label, key_for(template))


def steps_shown(unit: Unit) -> range:
    """The numbers of steps left that no face of the counter can show."""
    return range(1, unit.steps - len(unit.faces) + 1)


def status_layer(marker: Marker) -> str:
    return f"{STATUS}{_hash(marker.id)}"


def _prototype(side: str) -> str:
    return f"Unit {slug(side)} {_hash(side)}"


def _status(marker: Marker) -> Action:
    return Action(plain(marker.name), traits.named(status_layer(marker)))


def _note(unit: Unit, piece: Piece, places: Places) -> str:
    counts = [f"{n} {name.removesuffix('s') if n == 1 else name}" for name, n in piece.counts.items() if n]
    if not places.tabletop:
        return ", ".join(counts)
    strength = f" {unit.steps - piece.losses}/{unit.steps}" if unit.steps > 1 else ""
    return ", ".join([unit.label + strength, *counts])


def _number(slots: Iterable[str]) -> dict[str, int]:
    """Gpids that depend on a slot's name alone, and so survive changes to the rest of the pack."""
    taken: dict[int, str] = {}
    for slot in sorted(slots):
        gpid = _hash(slot)
        while gpid in taken:
            gpid = gpid % (GPID_LIMIT - 1) + 1
        taken[gpid] = slot
    return {slot: gpid for gpid, slot in taken.items()}


def _hash(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:8]) % (GPID_LIMIT - 1) + 1
