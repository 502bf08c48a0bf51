"""Karelia '44 as a player meets it: the orders, and the help with them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hand import Hand
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.factors import factor_faults, listed
from pbem.engine.hexwar.game import refuse_more, split_destination
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Choice, Option
from pbem.engine.orders import (
    Illegal,
    Unreadable,
    fold,
    parse_hex,
    parse_hexes,
    parse_number,
    split_clauses,
    split_list,
)
from pbem.engine.pack import Pack
from pbem.engine.position import Mark
from pbem.rules.karelia44 import (
    advice,
    air,
    barrage,
    boss,
    combat,
    display,
    movement,
    offensive,
    overruns,
    player,
    reinforcements,
    setup,
    volley,
)
from pbem.rules.karelia44.charts import chart_faults
from pbem.rules.karelia44.errata import ERRATA, SOUND_STANDING_ORDERS
from pbem.rules.karelia44.format1 import FORMAT_1
from pbem.rules.karelia44.rulebook import RULES
from pbem.rules.karelia44.scenario import scenario_faults
from pbem.rules.karelia44.state import FINNISH, SOVIET, WITHDRAWN, Fight
from pbem.rules.karelia44.turn import Turn
from pbem.rules.karelia44.verbs import CHOICES, LATER_VALUES, POLICIES, VERBS


class Karelia(Turn):
    revision = 2
    errata = ERRATA
    endings = boss.ENDINGS
    format_1 = FORMAT_1
    rules = RULES
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES

    @cached_property
    def standing_orders(self) -> tuple[Choice, ...]:
        lacking = () if self.corrects(SOUND_STANDING_ORDERS) else LATER_VALUES
        return tuple(replace(p, values=tuple(v for v in p.values if v not in lacking)) for p in self.policies)

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        if pack.map is None or sorted(side.id for side in pack.sides) != [FINNISH, SOVIET]:
            return ["The pack needs a map, and the two sides soviet and finnish."]
        return [*factor_faults(pack.units), *chart_faults(pack), *scenario_faults(pack)]

    def own_units(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        return self._named(side, text, lambda id: True, on_map=on_map)

    def check_verb(self, verb: str) -> None:
        is_free = not self.state.duties
        if self.state.stage == "air":
            if verb not in ("air", "roll", "hold", "end"):
                fix = "Order `air` to use some, and `roll` when you have done."
                raise Illegal("1.7", "the defender's air points must be settled first", fix)
        elif is_free and verb == "offensive" and (ban := offensive.late_ban(self)):
            raise ban.error()
        elif is_free and verb in ("wave", "massive") and verb not in self.phase.verbs:
            rule = "2.7a" if verb == "wave" else "2.6f"
            raise Illegal(rule, f"`{verb}` is an order for the Prepared Offensive Phase alone", self.prompt())
        elif is_free and verb == "withdraw" and verb not in self.phase.verbs:
            raise Illegal(
                "2.1c", "units are withdrawn only as the Soviet Movement Phase opens", self.prompt()
            )
        else:
            super().check_verb(verb)

    # Setting up and reinforcing

    def auto_orders(self, side: str, hand: Hand) -> Iterable[str]:
        self.check_verb("auto")
        return self.set_up.generate_orders(self.unplaced())

    def obey_auto(self, side: str, rest: str) -> str:
        refuse_more("auto", rest)
        self.set_up.complete(self.unplaced())
        return "auto"

    def obey_lose(self, side: str, rest: str) -> str:
        if self.phase.setup:
            return setup.take_losses(self, self.losers(side, rest, on_map=False))
        return super().obey_lose(side, rest)

    def obey_place(self, side: str, rest: str) -> str:
        if self.phase.setup:
            return super().obey_place(side, rest)
        names, place = split_destination(rest)
        units, hex = self.own_units(side, names, on_map=False), parse_hex(self.grid, place)
        ban = placing.placing_ban(self, units, hex) or reinforcements.quota_ban(self, units)
        if ban and ban.rule == "1.1":  # They may crowd their entry hex, and then move off.
            ban = reinforcements.quota_ban(self, units)
        if ban:
            raise ban.error(f"{listed(units)} cannot enter at {hex}")
        self.state.moved += units
        placing.place(self, units, hex)
        movement.warn_of_overstacking(self, hex)
        return f"place {', '.join(units)} at {hex}"

    def obey_withdraw(self, side: str, rest: str) -> str:
        is_all = fold(rest).removeprefix("all ") in ("guards", "gds")
        return boss.withdraw(self, None if is_all else self.own_units(side, rest))

    # Prepared Offensives

    def obey_offensive(self, side: str, rest: str) -> str:
        refuse_more("offensive", rest)
        return offensive.announce(self)

    def obey_wave(self, side: str, rest: str) -> str:
        return offensive.form_wave(self, self.own_units(side, rest))

    def obey_massive(self, side: str, rest: str) -> str:
        return offensive.aim(self, parse_hexes(self.grid, _without(rest, "barrage", "on", "at")))

    # Fighting

    def obey_barrage(self, side: str, rest: str) -> str:
        fight = self._read_barrage(rest)
        volley.declare(self, fight)
        return f"barrage {fight.hex} with {', '.join(fight.units)}"

    def obey_attack(self, side: str, rest: str) -> str:
        fight, clauses = self._read_attack(rest)
        extras = self._declare(fight, clauses, lambda: None)
        return f"attack {fight.hex} with {', '.join(fight.units)}{extras}"

    def obey_overrun(self, side: str, rest: str) -> str:
        overrun, clauses = self._read_overrun(rest)
        return overrun.order + self._declare(
            overrun.fight, clauses, lambda: self.make_move(overrun.move) if overrun.move else None
        )

    def obey_air(self, side: str, rest: str) -> str:
        if air.is_too_late(self, side):
            fix = "Put `air 1` or `air 2` in the order to attack; `pbem undo` takes back an unsent one."
            raise Illegal("1.7", "an attacker commits air points before the odds are worked out", fix)
        number, clauses = split_clauses(rest, "at", "on")
        count = parse_number(number, "a number of air points", least=1)
        fight = air.declared_attack(self, next((parse_hex(self.grid, hex) for hex in clauses.values()), None))
        air.check(self, side, fight, count)
        air.support(self, side, fight, count)
        return f"air {count} at {fight.hex}"

    def obey_roll(self, side: str, rest: str) -> str:
        refuse_more("roll", rest)
        if not self.state.volley:
            raise Illegal("sequence", "nothing is declared that needs dice", self.prompt())
        if self.state.stage == "air":
            volley.close(self)
        else:
            self.state.stage = "air"
        return "roll"

    def obey_hold(self, side: str, rest: str) -> str:
        return self.obey_roll(side, rest) if self.state.stage == "air" else super().obey_hold(side, rest)

    def obey_end(self, side: str, rest: str) -> str:
        return self.obey_roll(side, "") if self.state.stage == "air" else super().obey_end(side, rest)

    def _declare(self, fight: Fight, clauses: dict[str, str], approach: Callable[[], None]) -> str:
        """Check an attack's `air` and `then`, make its approach and declare it. Return those clauses."""
        count = self._read_air(fight, clauses)
        fight.then = fold(clauses.get("then", ""))
        if "then" in clauses and fight.then not in ("advance", "hold"):
            raise Unreadable(f"`then` takes advance or hold, not {fight.then[:40]!r}")
        approach()
        air.spend(self, self.phase.side, fight, count)
        volley.declare(self, fight)
        return (f" air {count}" if count else "") + (f" then {fight.then}" if fight.then else "")

    def _read_air(self, fight: Fight, clauses: dict[str, str]) -> int:
        count = parse_number(clauses.get("air", "0"), "a number of air points")
        air.check(self, self.phase.side, fight, count)
        return count

    def _read_barrage(self, text: str) -> Fight:
        target, clauses = split_clauses(text, "with", "from")
        hex = parse_hex(self.grid, _without(target, "on", "at"))
        if not clauses:
            return barrage.plan_barrage(self, hex, barrage.best_battery(self, hex, barrage.ready_guns(self)))
        return barrage.plan_barrage(
            self, hex, self._named(self.phase.side, ",".join(clauses.values()), self.is_gun)
        )

    def _read_attack(self, text: str) -> tuple[Fight, dict[str, str]]:
        target, clauses = split_clauses(text, "with", "from", "air", "then")
        hex, side = parse_hex(self.grid, _without(target, "on", "at")), self.phase.side
        if names := [clauses[word] for word in ("with", "from") if word in clauses]:
            units = self._named(side, ",".join(names), self._can_attack)
        else:
            around = [id for place in self.grid.neighbours(hex) for id in self.forces.friends_at(place, side)]
            units = combat.best_party(self, hex, around)
        return combat.plan_attack(self, hex, units), clauses

    def _read_overrun(self, text: str) -> tuple[overruns.Overrun, dict[str, str]]:
        target, clauses = split_clauses(text, "with", "via", "from", "air", "then")
        hex = parse_hex(self.grid, _without(target, "on", "at"))
        units = self._named(self.phase.side, clauses.get("with", ""), self._can_attack)
        via = [
            h for word in ("via", "from") if word in clauses for h in parse_hexes(self.grid, clauses[word])
        ]
        return overruns.plan_overrun(self, hex, units, via), clauses

    def _can_attack(self, id: str) -> bool:
        return bool(self.forces.factors(id).attack) and id not in self.state.fought

    def _named(self, side: str, text: str, fits: Callable[[str], bool], *, on_map: bool = True) -> list[str]:
        """The units in a list, in which a hex stands for all of the side's units there that fit the order."""
        units: list[str] = []
        for name in split_list(text) or [""]:
            if re.fullmatch(r"([0-9]+\.[0-9]+ ?)+", name):
                units += (id for hex in parse_hexes(self.grid, name) for id in self._stack(side, hex, fits))
            else:
                units += super().own_units(side, name, on_map=on_map)
        return list(dict.fromkeys(units))

    def _stack(self, side: str, hex: Hex, fits: Callable[[str], bool]) -> list[str]:
        if stack := [id for id in self.forces.friends_at(hex, side) if fits(id)]:
            return stack
        raise Illegal("", f"{hex} holds no unit of yours that can take this order", "`pbem show` lists them.")

    # Help for the player

    def prompt(self) -> str:
        return advice.prompt(self)

    def options(self, about: str = "") -> list[Option]:
        if self.state.stage == "air":
            return [*air.generate_options(self, self.enemy(self.phase.side)), Option("roll", "use no more")]
        return super().options(about)

    def generate_options(self, unit: str = "", hex: Hex = "") -> Iterator[Option]:
        yield from super().generate_options(unit, hex)
        yield from advice.generate_options(self, unit, hex)

    def odds(self, text: str) -> list[str]:
        verb, _, rest = text.strip().partition(" ")
        if fold(verb) not in ("attack", "overrun", "barrage", "massive"):
            verb, rest = "attack", text
        if fold(verb) == "massive":
            return barrage.show_prospects(self, barrage.weigh(self, parse_hex(self.grid, rest), ()))
        if fold(verb) == "barrage":
            return barrage.show_prospects(self, self._read_barrage(rest))
        if fold(verb) == "overrun":
            (fight, _), clauses = self._read_overrun(rest)
        else:
            fight, clauses = self._read_attack(rest)
        fight.air = self._read_air(fight, clauses)
        return combat.show_prospects(self, fight) + advice.air_warning(self, fight)

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, side = ", ".join(units), self.phase.side
        if path[-1] == WITHDRAWN:
            return f"withdraw {names}"
        if path[-1] == ELIMINATED and self.phase.setup:
            return f"lose {names}"
        is_onto_enemy = path[-1] in self.grid.cells and self.forces.enemies_at(path[-1], side)
        if is_onto_enemy and "overrun" in self.phase.verbs and not self.state.duties:
            return f"overrun {path[-1]} with {names}" + (f" via {' '.join(path[:-1])}" if path[:-1] else "")
        return super().drag(units, path)

    def suggest(self, hand: Hand) -> str:
        return player.suggest(self)

    def marks(self) -> Sequence[Mark]:
        return display.marks(self)

    def tracks(self) -> dict[str, str]:
        return display.tracks(self)

    def facts(self) -> dict[str, str]:
        return display.facts(self)

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]


def _without(text: str, *words: str) -> str:
    return " ".join(word for word in text.split() if fold(word) not in words)
