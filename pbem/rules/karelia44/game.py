"""Karelia '44 as a player meets it: the orders, and the help with them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar import spelling
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.hexwar.game import refuse_more
from pbem.engine.hexwar.overruns import Overrun
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Choice, Option
from pbem.engine.odds import Odds
from pbem.engine.orders import (
    Ban,
    Illegal,
    Unreadable,
    fold,
    parse_hex,
    parse_hexes,
    parse_number,
    split_clauses,
    split_list,
    without_words,
)
from pbem.engine.pack import Pack
from pbem.next_steps import Action
from pbem.rules.karelia44 import (
    air,
    barrage,
    boss,
    display,
    offensive,
    options,
    setup,
    volley,
)
from pbem.rules.karelia44.errata import ERRATA, SOUND_STANDING_ORDERS
from pbem.rules.karelia44.format1 import FORMAT_1
from pbem.rules.karelia44.overruns import KareliaOverruns
from pbem.rules.karelia44.phases import KareliaPhases
from pbem.rules.karelia44.rulebook import RULES
from pbem.rules.karelia44.state import WITHDRAWN, Attack
from pbem.rules.karelia44.verbs import CHOICES, LATER_VALUES, POLICIES, VERBS

_AIR_FIRST = Ban(
    "1.7",
    "the defender's air points must be settled first",
    "Order `air` to use some, and `roll` when you have done.",
)


class Karelia(KareliaPhases):
    revision = 2
    errata = ERRATA
    dice_verbs = ("attack", "overrun", "barrage", "massive")
    reminders = display.REMINDERS
    endings = boss.ENDINGS
    format_1 = FORMAT_1
    rules = RULES
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES
    listing = options.KareliaListing
    prompt = options.prompt
    command_ranges = display.command_ranges
    hex_status = display.hex_status
    marks = display.marks
    tracks = display.tracks
    facts = display.facts

    @cached_property
    def standing_orders(self) -> tuple[Choice, ...]:
        lacking = () if self.corrects(SOUND_STANDING_ORDERS) else LATER_VALUES
        return tuple(replace(p, values=tuple(v for v in p.values if v not in lacking)) for p in self.policies)

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        from pbem.rules.karelia44 import faults

        return faults.pack_faults(pack)

    def own_units(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        return self._named(side, text, lambda id: True, on_map=on_map)

    def check_verb(self, verb: str) -> None:
        is_free = not self.state.pending
        if self.state.stage == "air":
            if verb not in ("air", "roll", "hold", "end"):
                raise _AIR_FIRST.error()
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

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterable[str]:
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
        return offensive.aim(self, parse_hexes(self.grid, without_words(rest, "barrage", "on", "at")))

    # Fighting

    def obey_barrage(self, side: str, rest: str) -> str:
        attack = self._read_barrage(rest)
        volley.declare(self, attack)
        return aimed_at("barrage", attack.hex, attack.units).order

    def obey_attack(self, side: str, rest: str) -> str:
        lineup, clauses = self._read_attack(rest)
        extras = self._read_extras(lineup, clauses)
        return self.combat.declare(lineup) + extras

    def obey_overrun(self, side: str, rest: str) -> str:
        overrun, clauses = self._read_overrun(rest)
        extras = self._read_extras(overrun.lineup, clauses)
        odds = self.combat.work_out_odds(overrun.lineup)
        if not KareliaOverruns(self).has_moved(overrun.move.units):
            self.make_move(overrun.move)
        self.combat.commit(overrun.lineup, odds)
        return overrun.option().order + extras

    def obey_air(self, side: str, rest: str) -> str:
        if air.is_too_late(self, side):
            fix = "Put `air 1` or `air 2` in the order to attack." + Action.UNDO("Take back an unsent one.")
            raise Illegal("1.7", "an attacker commits air points before the odds are worked out", fix)
        number, clauses = split_clauses(rest, "at", "on")
        count = parse_number(number, "a number of air points", least=1)
        attack = air.declared_attack(
            self, next((parse_hex(self.grid, hex) for hex in clauses.values()), None)
        )
        air.check(self, side, count, attack.air)
        air.support(self, side, attack, count)
        return f"air {count} at {attack.hex}"

    def obey_roll(self, side: str, rest: str) -> str:
        refuse_more("roll", rest)
        if not self.state.attacks:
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

    def _read_extras(self, lineup: Lineup, clauses: dict[str, str]) -> str:
        """Give a lineup its order's `air` and `then`. Return those clauses as they are signed."""
        lineup.points = parse_number(clauses.get("air", "0"), "a number of air points")
        air.check(self, lineup.side, lineup.points)
        lineup.then = fold(clauses.get("then", ""))
        if "then" in clauses and lineup.then not in ("advance", "hold"):
            raise Unreadable(f"`then` takes advance or hold, not {lineup.then[:40]!r}")
        return (f" air {lineup.points}" if lineup.points else "") + (
            f" then {lineup.then}" if lineup.then else ""
        )

    def _read_barrage(self, text: str) -> Attack:
        target, clauses = split_clauses(text, "with", "from")
        hex = parse_hex(self.grid, without_words(target, "on", "at"))
        if not clauses:
            return barrage.plan_barrage(self, hex, barrage.best_battery(self, hex, barrage.ready_guns(self)))
        return barrage.plan_barrage(
            self, hex, self._named(self.phase.side, ",".join(clauses.values()), self.is_gun)
        )

    def _read_attack(self, text: str) -> tuple[Lineup, dict[str, str]]:
        target, clauses = split_clauses(text, "with", "from", "air", "then")
        hex, side = parse_hex(self.grid, without_words(target, "on", "at")), self.phase.side
        if names := [clauses[word] for word in ("with", "from") if word in clauses]:
            units = self._named(side, ",".join(names), self._can_attack)
        else:
            units = self.combat.party(side, hex)
        return self.combat.line_up(side, hex, units), clauses

    def _read_overrun(self, text: str) -> tuple[Overrun, dict[str, str]]:
        target, clauses = split_clauses(text, "with", "via", "from", "air", "then")
        hex = parse_hex(self.grid, without_words(target, "on", "at"))
        units = self._named(self.phase.side, clauses.get("with", ""), self._can_attack)
        via = [
            h for word in ("via", "from") if word in clauses for h in parse_hexes(self.grid, clauses[word])
        ]
        return KareliaOverruns(self).plan(hex, units, via), clauses

    def _can_attack(self, id: str) -> bool:
        return bool(self.forces.factors(id).attack) and id not in self.state.fought

    def _named(self, side: str, text: str, fits: Callable[[str], bool], *, on_map: bool = True) -> list[str]:
        """The units in a list, in which a hex stands for all of the side's units there that fit the order."""
        units: list[str] = []
        for name in split_list(text) or [""]:
            if "." in name and re.fullmatch(r"([0-9]+\.[0-9]+ ?)+", name):
                units += (id for hex in parse_hexes(self.grid, name) for id in self._stack(side, hex, fits))
            else:
                units += super().own_units(side, name, on_map=on_map)
        return list(dict.fromkeys(units))

    def _stack(self, side: str, hex: Hex, fits: Callable[[str], bool]) -> list[str]:
        if stack := [id for id in self.forces.friends_at(hex, side) if fits(id)]:
            return stack
        raise Illegal(
            "", f"{hex} holds no unit of yours that can take this order", Action.SHOW("See the units.")
        )

    # Help for the player

    def options(self, about: str = "") -> list[Option]:
        if self.state.stage == "air":
            return [*air.generate_options(self, self.enemy(self.phase.side)), Option("roll", "use no more")]
        return super().options(about)

    def waiting_ban(self, units: Sequence[str]) -> Ban | None:
        is_air_due = self.state.stage == "air"
        return super().waiting_ban(units) or (_AIR_FIRST if is_air_due else None)

    def idle_ban(self, units: Sequence[str]) -> Ban:
        if self.phase.id != "barrage" or self.state.pending or not all(map(self.forces.is_on_map, units)):
            return super().idle_ban(units)
        bans = (barrage.gun_ban(self, id) for id in units)
        return next(filter(None, bans), Ban("1.6a", "no hex that it may fire on is in range"))._replace(
            fix=""
        )

    def work_out_odds(self, text: str) -> Odds:
        verb, _, rest = text.strip().partition(" ")
        match fold(verb):
            case "massive":
                return barrage.work_out_odds(self, barrage.aim(self, parse_hex(self.grid, rest), ()))
            case "barrage":
                return barrage.work_out_odds(self, self._read_barrage(rest))
            case "overrun":
                (lineup, _), clauses = self._read_overrun(rest)
            case word:
                lineup, clauses = self._read_attack(rest if word == "attack" else text)
        self._read_extras(lineup, {"air": clauses.get("air", "0")})
        return self.combat.answer(lineup)

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, side = ", ".join(units), self.phase.side
        if path[-1] == WITHDRAWN:
            return f"withdraw {names}"
        if path[-1] == ELIMINATED and self.phase.setup:
            return f"lose {names}"
        is_onto_enemy = path[-1] in self.grid.cells and self.forces.enemies_at(path[-1], side)
        if is_onto_enemy and "overrun" in self.phase.verbs and not self.state.pending:
            return spelling.overrun(path[-1], units, [self.forces.place(units[0]), *path[:-1]]).order
        return super().drag(units, path)

    def suggest(self, enclosure: Enclosure) -> str:
        from pbem.rules.karelia44 import player

        return player.suggest(self)

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]
