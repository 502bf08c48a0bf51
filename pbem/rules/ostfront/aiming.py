"""Which of a unit's weapons bear on a target, and what they need to hit."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pbem.engine.tabletop.geometry import INCH, arc
from pbem.engine.tabletop.table import Footprint
from pbem.rules.ostfront.charts import Weapon
from pbem.rules.ostfront.damage import Hits, needed_to_damage, shelter
from pbem.rules.ostfront.errata import KRUMLAUF
from pbem.rules.ostfront.modifiers import Reasons, applying, total
from pbem.rules.ostfront.skirmish import Skirmish, measure
from pbem.rules.ostfront.state import OUT_OF_AMMUNITION, OUT_OF_SUPPLY, TABLE, Troop
from pbem.rules.ostfront.transport import riders_on

SITE = "site"
"""The type of a stand-in unit for a building or a minefield that is shot at."""

ONE = 36 * 2 * 6
"""One casualty in `worth`: 36ths to hit, halves of a burst and sixths to damage."""

_OTHER_AMMUNITION = "instead-front"
"""The place of a weapon that is the hull gun itself, firing another kind of shell."""
_SNIPER_LEAST = 12 * INCH
_RUBBLE = {"": 3, "ambush": 3, "down": 3, "fire": 2, "rally": 2}


class FireMode(NamedTuple):
    moved: bool = False
    ambush: bool = False
    indirect: bool = False
    only: tuple[str, ...] = ()
    """The weapons that fire, if not the best of each man."""
    part: str = ""
    """`heavy` or `light`, when fire is split between two targets."""
    charged: bool = False
    """At a unit that is assaulting the firer."""


class WeaponGroup(NamedTuple):
    """Like weapons that fire together."""

    weapon: Weapon
    number: int
    needs: int
    """To hit; 0 if it cannot miss."""
    reasons: Reasons
    hit: Hits
    """What each hit is."""
    indirect: bool = False

    @property
    def shots(self) -> int:
        return self.number * self.weapon.shots

    @property
    def chance(self) -> int:
        """Of each shot hitting, in 36ths."""
        if self.needs > 6:
            return 1
        return 6 * (7 - max(self.needs, 2)) if self.needs else 36

    @property
    def bursts(self) -> bool:
        return self.hit.kind in ("blast", "flame")


def site(skirmish: Skirmish, name: str, side: str) -> Troop | None:
    """A building or a visible minefield as a target for `side`."""
    enemy = skirmish.enemy(side)
    building = skirmish.table.named(name)
    if building and building.kind == "building":
        radius = min(building.east - building.west, building.south - building.north) // 2
        return Troop(
            building.name,
            enemy,
            "",
            "building",
            SITE,
            "",
            "regular",
            0,
            radius,
            where=TABLE,
            at=building.centre,
        )
    for field in skirmish.state.minefields:
        if field.at and field.id == name.upper():
            return Troop(
                field.id, enemy, "", "minefield", SITE, "", "regular", 0, 0, where=TABLE, at=field.at
            )
    return None


def worth(skirmish: Skirmish, target: Troop, group: WeaponGroup) -> int:
    """The damage to be expected, in parts of `ONE`."""
    throw, hits = group.weapon.hits, 2
    if throw and group.bursts and (group.hit.kind == "flame" or not target.is_vehicle):
        hits = throw.twice_mean // (shelter(target) if group.hit.kind == "blast" else 1)
    return group.shots * group.chance * hits * (7 - needed_to_damage(skirmish, target, group.hit))


def aim(skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> list[WeaponGroup]:
    return _Sighting(skirmish, firer, target, mode).groups()


def hindrance(skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> str:
    """Why `aim` gives nothing."""
    sighting = _Sighting(skirmish, firer, target, mode)
    sighting.groups()
    return "; ".join(dict.fromkeys(sighting.hindrances)) or "it has no such weapon to fire"


def harm(skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> int:
    return sum(worth(skirmish, target, group) for group in aim(skirmish, firer, target, mode))


def best_target(skirmish: Skirmish, firer: Troop, mode: FireMode) -> Troop | None:
    """The enemy that would lose the most points, or by night the nearest that could be harmed."""
    foes = sorted(skirmish.foes(firer), key=firer.gap)
    if skirmish.state.dark:
        return next((foe for foe in foes if harm(skirmish, firer, foe, mode)), None)
    losses = [(harm(skirmish, firer, foe, mode) * (foe.cost + 1) // (foe.full or 2), foe) for foe in foes]
    return max((pair for pair in losses if pair[0]), key=lambda pair: pair[0], default=(0, None))[1]


def spotting(skirmish: Skirmish, firer: Troop, target: Troop, bonus: Reasons | None = None) -> Reasons:
    """The inches that are added to a spotting roll by night."""
    fires = [f for name in skirmish.state.blazes if (f := skirmish.table.named(name))]
    lit = any(skirmish.within(wreck, 6 * INCH, [target]) for wreck in skirmish.state.wrecks)
    lit = lit or any(fire.is_near(target.at, 6 * INCH + target.radius) for fire in fires)
    infrared = 24 if "infrared" in firer.flags else 15 if "vampir" in firer.flags else 0
    if infrared and any(other.link == target.id for other in skirmish.on_table(firer.side)):
        infrared = 60
    return [
        *applying(
            ("active", 6, target.order in ("fire", "advance", "run", "rally")),
            ("muzzle flashes", 6, "muzzle" in target.marks or lit),
            ("Down", -6, target.order == "down"),
            ("small", -6, target.is_small),
            ("vehicle", 6, target.is_vehicle),
        ),
        *(bonus or [("infrared", infrared)]),
    ]


class _Sighting:
    def __init__(self, skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> None:
        self.skirmish, self.firer, self.target, self.mode = skirmish, firer, target, mode
        self.range = firer.gap(target)
        self.cover = skirmish.table.cover(firer.footprint, target.footprint)
        self.hindrances: list[str] = []

    def groups(self) -> list[WeaponGroup]:
        if problem := self._why_no_fire():
            self.hindrances.append(problem)
            return []
        merged: dict[tuple[str, int], WeaponGroup] = {}
        for group in self._mounted() if self.firer.is_vehicle else self._carried():
            like = merged.get(key := (group.weapon.name, group.needs))
            merged[key] = like._replace(number=like.number + group.number) if like else group
        return list(merged.values())

    def _why_no_fire(self) -> str:
        marks = self.firer.marks
        if "reloading" in marks:
            return "it must Rally to reload"
        if OUT_OF_AMMUNITION in marks or OUT_OF_SUPPLY in marks:
            return "there is no ammunition left"
        if self.target.fools(self.firer):
            return "it passes for a friend"
        return "it is out of sight" if self.cover is None and not self.firer.spotter else ""

    def _mounted(self) -> Iterator[WeaponGroup]:
        """A vehicle fires every weapon that bears, but a gun or its coaxial machine gun and not both."""
        quarter = arc(self.firer.at, self.firer.facing, self.target.at)
        found: list[tuple[str, WeaponGroup]] = []
        for mount in self.firer.mounts:
            name, _, place = mount.partition("@")
            if place == _OTHER_AMMUNITION and self.mode.indirect:
                continue
            if place not in ("turret", "coaxial") and not place.endswith(quarter):
                self.hindrances.append(f"it is outside the arc of the {name}")
            elif group := self._group(self.skirmish.charts.weapons[name]):
                found.append((place, group))
        for main, beside in (("turret", "coaxial"), ("front", "coaxial-front"), ("front", _OTHER_AMMUNITION)):
            gun = next((pair for pair in found if pair[0] == main), None)
            coaxial = next((pair for pair in found if pair[0] == beside), None)
            if coaxial and gun:
                found.remove(min(coaxial, gun, key=lambda pair: worth(self.skirmish, self.target, pair[1])))
            elif coaxial and self.mode.part and beside != _OTHER_AMMUNITION:
                found.remove(coaxial)
        return (group for _, group in found)

    def _carried(self) -> Iterator[WeaponGroup]:
        """Each man fires his best weapon, except one who loads for each crewed weapon."""
        weapons, men = self.skirmish.charts.weapons, self.firer.men
        crewed = sum(
            "crewed" in weapons[arm].rules for man in men if (arm := man.partition("+")[0]) in weapons
        )
        if self.mode.only == ("krumlauf",) and self.skirmish.corrects(KRUMLAUF):
            crewed = 0
        plain = [man for man in men if man == "crew" or "crewed" not in weapons[man.partition("+")[0]].rules]
        loaders = Counter(sorted(plain, key=lambda man: (man != "crew", man != "rifle", len(man)))[:crewed])
        unloaded = len(plain) < crewed or ("team" in self.firer.flags and len(men) == 1)
        for man, count in (Counter(men) - loaders).items():
            kit = [weapons[thing] for thing in man.split("+") if thing in weapons]
            if self.mode.part == "light" and any(weapon.is_heavy for weapon in kit):
                continue
            if found := [group for weapon in kit if (group := self._group(weapon, unloaded))]:
                best = (
                    found[0]
                    if len(found) == 1
                    else max(found, key=lambda v: worth(self.skirmish, self.target, v))
                )
                yield best._replace(number=count)

    def _group(self, weapon: Weapon, unloaded: bool = False) -> WeaponGroup | None:
        firer, target, mode, rules = self.firer, self.target, self.mode, weapon.rules
        if not weapon.shots or (mode.only and weapon.name not in mode.only):
            return None
        if mode.part and (mode.part == "heavy") != weapon.is_heavy:
            return None
        if "mounted" in firer.marks and "carbine" in rules:
            weapon = self.skirmish.charts.weapons["pistol"]
        is_direct = "direct" in rules and self.cover is not None and not mode.indirect
        indirect = "indirect" in rules and not (is_direct and (target.is_vehicle or "shaped" not in rules))
        if problem := self._problem(weapon, indirect):
            self.hindrances.append(problem)
            return None
        aimed = "sniper" in rules and not mode.moved and self.range >= _SNIPER_LEAST
        hit = self._hit(weapon, indirect, aimed)
        is_proof = target.is_armoured and not weapon.is_heavy and "open-topped" not in target.flags
        if is_proof and not riders_on(self.skirmish, target):
            self.hindrances.append("small arms cannot harm armour")
            return None
        if indirect:
            ranging = firer.ranging
            return WeaponGroup(
                weapon, 1, ranging.needs if ranging and ranging.target == target.id else 6, [], hit, True
            )
        if "flame" in rules or "remote" in rules:
            return WeaponGroup(weapon, 1, 0 if "flame" in rules else 5, [], hit)
        reasons = self._reasons(weapon, aimed, unloaded and ("crewed" in rules or "sniper" in rules))
        return WeaponGroup(
            weapon, 1, max(2, self.skirmish.charts.figure["hit on"] - total(reasons)), reasons, hit
        )

    def _problem(self, weapon: Weapon, indirect: bool) -> str:
        skirmish, firer, target, mode, name = self.skirmish, self.firer, self.target, self.mode, weapon.name
        if self.range > weapon.reach:
            return f"it is {measure(self.range)} away, and the {name} reaches {measure(weapon.reach)}"
        if "mounted" in firer.marks and name != "pistol":
            return f"the {name} cannot be fired from the saddle"
        if "fixed" in weapon.rules and not firer.is_vehicle:
            if mode.moved:
                return f"the {name} cannot fire on an Advance"
            if "turntable" not in firer.flags and arc(firer.at, firer.facing, target.at) != "front":
                return f"it is outside the front arc of the {name}; an Advance turns the unit"
        if target.type == SITE and not (indirect if target.name == "minefield" else weapon.hits):
            return f"the {name} cannot harm a {target.name}"
        if "remote" in weapon.rules:
            is_still = target.is_vehicle and target.order not in ("advance", "run")
            if not is_still and not skirmish.building(target.at):
                return f"the {name} attacks only a vehicle at rest or a building"
        elif "one-shot" in weapon.rules and not target.is_vehicle and not mode.only:
            return f"the {name} is kept for vehicles unless the order says `with {name}`"
        if not indirect:
            return "it is out of sight" if self.cover is None else ""
        if mode.moved or mode.ambush or mode.charged or skirmish.building(firer.at):
            return "indirect fire needs a Fire order and open sky"
        if self.range < weapon.least:
            return f"it is {measure(self.range)} away, and the {name} needs {measure(weapon.least)} at least"
        seen = self.cover is not None or (
            firer.spotter and skirmish.table.cover(Footprint(firer.spotter), target.footprint) is not None
        )
        return "" if seen else "it is out of sight"

    def _hit(self, weapon: Weapon, indirect: bool, aimed: bool) -> Hits:
        target, figure, flags = self.target, self.skirmish.charts.figure, tuple(self.firer.flags)
        if "flame" in weapon.rules:
            return Hits(1, weapon.penetration, "flame")
        if not weapon.is_heavy:
            return Hits(1, 0, "bullet", aimed=aimed, firer=flags)
        if not target.is_vehicle:
            return Hits(1, weapon.blast) if weapon.hits else Hits(1, weapon.penetration, "shell")
        if "remote" in weapon.rules:
            return Hits(1, weapon.penetration, "shell")
        if indirect:
            return overhead(self.skirmish, target, weapon.blast)
        quarter = arc(target.at, target.facing, self.firer.at)
        quarter = "rear" if quarter == "side" and "weak-sides" in target.flags else quarter
        penetration = max(weapon.penetration, weapon.blast)
        if target.is_armoured:
            if quarter != "front" and "all-round" not in target.flags:
                penetration += figure[f"{quarter} penetration"]
            if (
                2 * self.range > weapon.reach
                and weapon.penetration > weapon.blast
                and "shaped" not in weapon.rules
            ):
                penetration += figure["long range penetration"]
        return Hits(1, penetration, "shell", frontal=quarter == "front")

    def _reasons(self, weapon: Weapon, aimed: bool, unloaded: bool) -> Reasons:
        firer, target, charts = self.firer, self.target, self.skirmish.charts
        modifier = charts.modifier
        reasons = applying(
            ("pins", firer.pins * modifier["each pin"], firer.pins > 0),
            ("no loader", modifier["no loader"], unloaded),
            ("huntsman", 1, self.mode.ambush and "huntsman" in firer.flags),
        )
        if aimed:
            return [*reasons, ("sniper", modifier["sniper"])]
        applies = {
            "point blank": self.range <= charts.inches("point blank"),
            "long range": 2 * self.range > weapon.reach,
            "inexperienced": firer.quality == "inexperienced",
            "moved": self.mode.moved,
            "small target": target.is_small,
            "shaped charge": "shaped" in weapon.rules,
        }
        reasons += [(cause, modifier[cause]) for cause, holds in applies.items() if holds]
        return reasons if target.type == SITE else reasons + self._protection()

    def _protection(self) -> Reasons:
        target, cover, modifier = self.target, self.cover or 0, self.skirmish.charts.modifier
        low = 0 if target.is_vehicle else modifier["target down"]
        down = ("Down", low if target.order == "down" else 0)
        dug_in = "dug-in" in target.marks
        if dug_in and target.is_vehicle:
            cover = max(cover, 2)
        if cover and ("hidden" in target.marks or "unseen" in target.flags):
            return [("cover", -cover), ("hidden", modifier["hidden"]), down]
        protection = ("cover", -cover)
        if target.is_infantry and self.skirmish.going(target.at).endswith("rubble"):
            protection = ("rubble", -_RUBBLE.get(target.order, 1))
        return [protection, down, ("dug in", low if dug_in else 0)]


def overhead(skirmish: Skirmish, target: Troop, penetration: int) -> Hits:
    """One hit from above."""
    thin_roof = target.is_armoured and "all-round" not in target.flags
    return Hits(1, penetration + (skirmish.charts.figure["top penetration"] if thin_roof else 0))
