"""Orders under a rule that data cannot state. Each is signed, shown as declared, and kept within bounds."""

from collections.abc import Callable, Sequence

from pbem.engine.grid import Hex
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban, Illegal, Unreadable, fold, parse_hex, parse_number, split_clauses
from pbem.engine.packs.faults import choose
from pbem.engine.wording import listed, with_verb
from pbem.rules.hex.design.entries import Declared
from pbem.rules.hex.design.words import key, look_up
from pbem.rules.hex.rules import DataRules

_LONGEST_REMARK = 300
_MOST_LAID = 500


def rule_ban(game: DataRules, rule: Declared) -> Ban | None:
    if rule.side not in ("", game.phase.side):
        return Ban(rule.rule, f"it is for the {game.pack.side_name(rule.side)} side")
    return None if rule.when.holds(game, game.phase.side) else Ban(rule.rule, f"it needs: {rule.when.text}")


def obey(game: DataRules, text: str) -> str:
    """`blow-bridge eliminate 1-Eng: at Arnhem`. Gives the order as it is signed."""
    order, _, remark = f"{text} ".partition(": ")
    name, deed, rest, *_ = (*order.strip().split(" ", 2), "", "")
    rule, remark, deed = game.design.declared.get(key(name).replace(" ", "-")), remark.strip(), fold(deed)
    if rule is None:
        raise Unreadable(f"there is no declared rule {name[:40]!r}", choose(name, game.design.declared))
    if len(remark) > _LONGEST_REMARK or not remark.isprintable():
        raise Unreadable(f"a remark is up to {_LONGEST_REMARK} characters of plain text", "Shorten it.")
    if ban := rule_ban(game, rule):
        raise ban.error(f"{rule.name} cannot be declared now")
    if deed and deed not in rule.may:
        fix = f"It may: {', '.join(rule.may)}." if rule.may else "It only makes a statement."
        raise Illegal(rule.rule, f"{rule.name} cannot {deed[:40]}", f"{fix} Put a remark after a colon.")
    words = _Deed(game, rule, remark).do(deed, rest)
    return " ".join(filter(None, ("declare", rule.id, deed, words))) + (f": {remark}" if remark else "")


def roll_for(game: DataRules) -> Roll:
    rule = game.design.declared[game.state.declared_roll]
    return Roll(rule.name, rule.dice.number, rule.dice.faces, game.phase.side, ("declared", rule.id))


def resolve(game: DataRules, dice: Dice) -> None:
    rule = game.design.declared[game.state.declared_roll]
    game.state.declared_roll = ""
    game.report("roll", f"{rule.name}: the roll is {sum(dice) + rule.dice.plus}.", game.phase.side, dice=dice)


class _Deed:
    """Each method checks its words in full, acts, and gives the words back as they are signed."""

    def __init__(self, game: DataRules, rule: Declared, remark: str) -> None:
        self.game, self.forces, self.rule, self.remark = game, game.forces, rule, remark

    def do(self, deed: str, text: str) -> str:
        if not deed:
            self._report("")
            return ""
        method: Callable[[str], str] = getattr(self, f"_{deed}")
        return method(text)

    def _report(self, what: str, units: Sequence[str] = (), path: Sequence[Hex] = ()) -> None:
        side, rule = self.game.phase.side, self.rule
        title = rule.name if rule.rule == rule.name else f"{rule.name} ({rule.rule})"
        parts = (
            f"The {self.game.pack.side_name(side)} player declares {title}",
            what,
            self.remark and f'"{self.remark}"',
        )
        self.game.report(
            "declared", f"{': '.join(filter(None, parts))}.", side, units=units, path=path, declared=True
        )

    def _refuse(self, why: str) -> Illegal:
        return Illegal(self.rule.rule, f"{self.rule.name} cannot do that: {why}")

    def _units(self, text: str, *, on_map: bool = True) -> list[str]:
        side = self.game.phase.side
        units = [unit.id for unit in self.game.roster.find_all(text, side)]
        for id in units:
            if id not in self.forces.counters or (on_map and not self.forces.is_on_map(id)):
                raise self._refuse(f"{id} is not on the map")
            if not self.rule.units.has(self.game, id, side):
                raise self._refuse(f"it is for {self.rule.units.text}")
            if any(id in (*it.attackers, *it.defenders, *it.guns) for it in self.game.state.attacks):
                raise self._refuse(f"{id} is in an attack that waits for its dice")
        return units

    def _hex(self, text: str) -> Hex:
        hex = parse_hex(self.game.grid, text)
        if not self.rule.where.has(self.game, hex, self.game.phase.side):
            raise self._refuse(f"it is for {self.rule.where.text}")
        return hex

    def _move(self, text: str) -> str:
        game, (names, clauses) = self.game, split_clauses(text, "to")
        units, hex = self._units(names, on_map=False), self._hex(clauses.get("to", ""))
        if len(set(map(self.forces.side, (*units, *self.forces.at(hex))))) > 1:
            raise self._refuse("enemies cannot share a hex")
        if not all(game.map.can_stand(hex, game.mover(id)) for id in units):
            raise self._refuse(f"{hex} is closed")
        if ban := game.stacking_ban(game.joined(units, hex), hex):
            raise ban.error(f"{listed(units)} cannot go to {hex}")
        self._report(f"{with_verb(units, 'are')} put in {game.board.name(hex)}", units, [hex])
        for id in units:
            self.forces.put(id, hex)
        game.entered(units, [hex])
        return f"{', '.join(units)} to {hex}"

    def _eliminate(self, text: str) -> str:
        return self._harm(self._units(text), self.game.eliminate)

    def _reduce(self, text: str) -> str:
        return self._harm(self._units(text), self.game.lose_step)

    def _harm(self, units: Sequence[str], harm: Callable[[str], None]) -> str:
        self._report(f"it falls on {listed(units)}", units)
        for id in units:
            harm(id)
        return ", ".join(units)

    def _restore(self, text: str) -> str:
        units = self._units(text)
        if whole := [id for id in units if not self.forces.counters[id].losses]:
            raise self._refuse(f"{whole[0]} has lost no step")
        self._report(f"{with_verb(units, 'regain')} a step", units)
        for id in units:
            self.forces.set_losses(id, self.forces.counters[id].losses - 1)
        return ", ".join(units)

    def _mark(self, text: str, *, on: bool = True) -> str:
        game, (names, clauses) = self.game, split_clauses(text, "as")
        markers = game.design.words.markers
        marker, verb = look_up(markers, clauses.get("as", "")), "marked" if on else "no longer marked"
        if marker is None:
            raise Unreadable(
                "the order names no marker after `as`", choose(clauses.get("as", ""), markers.values())
            )
        if game.grid.find(names) and names not in game.pack.unit:
            hex, laid = self._hex(names), game.state.laid
            if on and len(laid) >= _MOST_LAID:
                raise self._refuse(f"the map has {_MOST_LAID} markers")
            self._report(f"{hex} is {verb} {marker}", path=[hex])
            game.state.laid = [it for it in laid if it != (marker, hex)] + ([(marker, hex)] if on else [])
            game.forget()
            return f"{hex} as {marker}"
        units = self._units(names)
        self._report(f"{with_verb(units, 'are')} {verb} {marker}", units)
        self.forces.mark_all(units, marker, on)
        return f"{', '.join(units)} as {marker}"

    def _unmark(self, text: str) -> str:
        return self._mark(text, on=False)

    def _roll(self, text: str) -> str:
        if text:
            raise Unreadable("nothing follows `roll`", "Put a remark after a colon.")
        self._report("it needs a roll")
        self.game.state.declared_roll = self.rule.id
        return ""

    def _score(self, text: str) -> str:
        points, side, scored = (
            parse_number(text, "a number of points", -999),
            self.game.phase.side,
            self.game.state.scored,
        )
        self._report(f"it scores {points}")
        scored[side] = scored.get(side, 0) + points
        return str(points)
