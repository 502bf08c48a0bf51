"""One line of an army list, such as `regular lmg-squad, 10 men, lmg`, made into a unit and priced."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from pbem.engine.nodes import Key
from pbem.engine.orders import fold
from pbem.engine.pack import Unit
from pbem.engine.tabletop.notation import parse_inches
from pbem.rules.ostfront.charts import QUALITIES, Charts, Refit
from pbem.rules.ostfront.state import DISGUISED, IMPOSTOR, Troop

_QUALITY = {word: quality for quality in QUALITIES for word in (quality, quality[:3], f"{quality}s")}
_QUALITY |= {"inexp": "inexperienced"}
_MEN = ("men", "man", "models", "model")
_MOST_COPIES = 20


class Extra(NamedTuple):
    """An option that a profile offers."""

    cost: int
    most: int | None
    """None if it is bought for every man or none."""
    year: int


class Line(NamedTuple):
    troops: list[Troop]
    faults: list[Key]


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(text)))


def short_id(profile: str) -> str:
    """A profile's id without its nation."""
    return profile.partition("-")[2]


def matches(troop: Troop, words: tuple[str, ...]) -> bool:
    """Whether a selector's words take in this unit. A word such as `flag:recce` names a special rule."""
    own = ("any", short_id(troop.profile), troop.slot, troop.type, troop.drive, troop.drive and "vehicle")
    return any(word in own or word.partition("flag:")[2] in troop.flags for word in words)


def brandenburgers_of(charts: Charts, side: str) -> Unit | None:
    """Their profile, if the side's nation has them."""
    nation = charts.scenario.forces[side].nation
    return next((u for u in charts.pack.units if u.style == nation and "behind-lines" in u.flags), None)


def extras_of(profile: Unit) -> dict[str, Extra]:
    extras = {}
    for option in profile.extra.get("options", "").split():
        name, cost, most, *year = option.split(":")
        extras[name] = Extra(int(cost), None if most == "each" else int(most), int(year[0]) if year else 0)
    return extras


def prices_of(profile: Unit, column: str = "cost") -> dict[str, int]:
    prices = profile.extra.get(column, "-/-/-").split("/")
    return {quality: int(price) for quality, price in zip(QUALITIES, prices, strict=True) if price != "-"}


def read_line(charts: Charts, side: str, text: str) -> Line:
    """The units of one line, without ids. A line with faults still gives them if it can be priced."""
    head, *parts = (part.strip() for part in text.split(","))
    copies = 1
    if found := re.match(r"([0-9]{1,4}) ?[x×] ", head, re.IGNORECASE):
        copies, head = int(found[1]), head[found.end() :]
    if not 1 <= copies <= _MOST_COPIES:
        return Line([], [("copies", _MOST_COPIES)])
    words = slug(head).split("-") + [slug(part) for part in parts if slug(part) in _QUALITY]
    parts = [part for part in parts if slug(part) and slug(part) not in _QUALITY]
    name, quality, notes = _split_head(charts, side, words)
    nation = _nation(charts, side, notes)
    profile = _find(charts, nation, name)
    if profile is None:
        names = _names(charts, nation)
        near = dict.fromkeys(short_id(names[key].id) for key in get_close_matches(name[:60], names))
        return Line([], [("unknown-unit", nation, name[:40], *near)])
    builders = [_Builder(charts, side, profile, quality, notes, parts) for _ in range(copies)]
    return Line([builder.troop for builder in builders], builders[0].faults)


def _split_head(charts: Charts, side: str, words: list[str]) -> tuple[str, str, list[str]]:
    known = ("captured", "free", IMPOSTOR, DISGUISED) if charts.lists_tactics else ("captured", "free")
    notes = [word for word in known if word in words]
    words = [word for word in words if word not in notes]
    whole = "-".join(words)
    if _find(charts, _nation(charts, side, notes), whole):  # As in `veteran-squad`.
        return whole, "", notes
    for index in (0, -1):
        if words and words[index] in _QUALITY:
            quality = _QUALITY[words.pop(index)]
            return "-".join(words), quality, notes
    return whole, "", notes


def _nation(charts: Charts, side: str, notes: list[str]) -> str:
    forces, is_enemys = charts.scenario.forces, "captured" in notes or IMPOSTOR in notes
    return next(force.nation for owner, force in forces.items() if (owner != side) == is_enemys)


def _find(charts: Charts, nation: str, name: str) -> Unit | None:
    return charts.pack.unit.get(f"{nation}-{name}") or _names(charts, nation).get(name)


def _names(charts: Charts, nation: str) -> dict[str, Unit]:
    """Each way to name one of a nation's profiles."""
    own = [unit for unit in charts.pack.units if unit.style == nation]
    return {key: unit for unit in own for key in (slug(unit.name), unit.id, short_id(unit.id))}


class _Builder:
    def __init__(
        self, charts: Charts, side: str, profile: Unit, quality: str, notes: list[str], parts: list[str]
    ) -> None:
        self.charts, self.profile = charts, profile
        self.faults: list[Key] = []
        extra, prices = profile.extra, prices_of(profile)
        if quality not in prices:
            if quality:
                self.faults.append(("quality", quality, *prices))
            quality = "regular" if "regular" in prices else next(iter(prices))
        if int(extra.get("year", 0)) > charts.scenario.year:
            self.faults.append(("unit-year", extra["year"], charts.scenario.year))
        self.troop = Troop(
            "",
            side,
            profile.id,
            profile.name,
            profile.type,
            extra["slot"],
            quality,
            prices[quality],
            parse_inches(extra["footprint"]) // 2,
            flags=[*profile.flags, *notes],
            armour=int(extra.get("armour", 0)),
            drive=extra.get("drive", ""),
            seats=int(extra.get("seats", 0)),
            bonus=int(extra.get("bonus", 0)),
        )
        men, wanted = self._read_parts(parts)
        self._muster(men)
        offered = extras_of(profile)
        for name in sorted(wanted, key=list(offered).index):
            self._buy(name, wanted[name], offered[name])
        if "captured" in notes:
            self._capture()
        if IMPOSTOR in notes or DISGUISED in notes:
            self._disguise(side)

    def _read_parts(self, parts: list[str]) -> tuple[int, dict[str, int]]:
        men, offered = self.profile.steps, extras_of(self.profile)
        wanted: dict[str, int] = {}
        for part in parts:
            found = re.fullmatch(r"(?:([0-9]{1,4})-?(?:x-)?)?(.+?)(?:-x-?([0-9]{1,4}))?", slug(part))
            assert found
            count, name = int(found[1] or found[3] or 1), found[2]
            name = name if name in offered else name.removesuffix("s") if name[:-1] in offered else name
            if name in _MEN:
                men = count
            elif name in offered:
                wanted[name] = wanted.get(name, 0) + count
            else:
                self.faults.append(("unknown-option", part[:40], *offered))
        return men, {name: count for name, count in wanted.items() if count}

    def _muster(self, men: int) -> None:
        troop, least = self.troop, self.profile.steps
        most = int(self.profile.extra.get("most", least))
        if not least <= men <= most:
            self.faults.append(("no-men",) if troop.drive else ("men", least, most, men))
            men = min(max(men, least), most)
        weapons = self.profile.extra.get("weapons", "").split()
        if troop.is_vehicle:
            troop.mounts = weapons
        else:
            troop.men, troop.full = [weapons[0], *[weapons[-1]] * (men - 1)], men
            troop.cost += (men - least) * prices_of(self.profile, "man").get(troop.quality, 0)

    def _buy(self, name: str, count: int, extra: Extra) -> None:
        troop, year = self.troop, self.charts.scenario.year
        if extra.year > year:
            self.faults.append(("option-year", name, extra.year, year))
        if extra.most is not None and count > extra.most:
            self.faults.append(("option-count", extra.most, name, count))
        count = 1 if extra.most is None else min(count, extra.most)
        troop.cost += extra.cost * (troop.full if extra.most is None else count)
        plain = Refit(adds=name) if name in self.charts.weapons else Refit(flags=(name,))
        refit = self.charts.refits.get(name, plain)
        troop.flags += [flag for flag in refit.flags if flag != "mounted"]
        if name == "mounted":
            troop.mark("mounted")
        if troop.is_vehicle:
            troop.mounts = [mount for mount in troop.mounts if mount != refit.removes] + refit.adds.split()
        elif refit.adds and not all(self._arm(refit) for _ in range(count)):
            lack = ("no-swap", refit.removes) if refit.removes else ("no-bearer",)
            self.faults.append((*lack, count, name))

    def _arm(self, refit: Refit) -> bool:
        """Give one more man the weapon."""
        men, weapons = self.troop.men, self.charts.weapons
        weapon = weapons[refit.adds]
        usual = self.profile.extra["weapons"].split()[-1].split("+")[0]
        leader_first = "assault" in weapon.rules
        for index in range(len(men)) if leader_first else reversed(range(len(men))):
            kit = men[index].split("+")
            arm, *besides = kit
            if refit.removes:
                if refit.removes not in kit:
                    continue
                kit[kit.index(refit.removes)] = weapon.name
            elif "one-shot" in weapon.rules:
                if any("one-shot" in weapons[thing].rules for thing in kit if thing in weapons):
                    continue
                kit.append(weapon.name)
            elif arm != usual or ("nco" in kit and not leader_first):
                continue
            else:
                kit = [weapon.name] if weapon.name == "flag" else [weapon.name, *besides]
            men[index] = "+".join(kit)
            crewed = sum("crewed" in weapons[man.split("+")[0]].rules for man in men)
            return 2 * crewed <= len(men)
        return refit.anyone and self._rearm_last_man(weapon.name)

    def _rearm_last_man(self, weapon: str) -> bool:
        """He gives up his own small arm, but never the weapon of a team."""
        own, *rest = self.troop.men[-1].split("+")
        if self.charts.weapons.get(own) and self.charts.weapons[own].rules & {"crewed", "sniper"}:
            return False
        self.troop.men[-1] = "+".join((weapon, *rest))
        return True

    def _disguise(self, side: str) -> None:
        charts, troop = self.charts, self.troop
        troop.mark(DISGUISED)
        if charts.option["tactics"] == "off":
            self.faults.append(("tactics-off",))
        elif not brandenburgers_of(charts, side):
            self.faults.append(("no-brandenburgers",))
        if DISGUISED in troop.flags:
            if not troop.is_vehicle or IMPOSTOR in troop.flags or "captured" in troop.flags:
                self.faults.append(("disguised-men",))
        elif troop.is_vehicle and troop.quality == "veteran":
            self.faults.append(("impostor-vehicle",))
        elif not troop.is_vehicle and (troop.is_gun or troop.quality != "veteran"):
            self.faults.append(("impostor-men",))

    def _capture(self) -> None:
        if self.troop.is_infantry:
            self.faults.append(("captured-men",))
        if self.troop.quality == "veteran" and "unreliable" not in self.troop.flags:
            self.troop.flags.append("unreliable")
