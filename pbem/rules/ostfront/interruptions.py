"""The enemy's choice of where along a move a minefield or an ambush attacks."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, fold
from pbem.engine.tabletop.geometry import INCH, Path, locate, split
from pbem.engine.tabletop.notation import format_path, format_point, parse_point
from pbem.rules.ostfront.procedures import Pick

_NEAR_ENOUGH = INCH // 2


class Interruption(Pick[int | None]):
    """The answer is how far the unit has gone, or None for a pass.

    The choices are the likely points. Any other on the path may take the place of their last word.
    """

    def __init__(
        self,
        side: str,
        rule: str,
        prompt: str,
        choices: Mapping[str, int | None],
        standing: Callable[[], str | None],
        path: Path,
        why_not: Callable[[int], str] = lambda distance: "",
        *,
        unit: str = "",
        mover: str,
    ) -> None:
        super().__init__(side, rule, prompt, choices, standing, unit=unit, target_of=lambda _: mover)
        self._path, self._why_not = path, why_not
        self.stem = next(iter(choices)).rpartition(" ")[0]

    def _option(self, order: str) -> Option:
        """Its path is the mover's, as far as the point of the attack."""
        gone = self._choices[order] or 0
        path = tuple(map(format_point, split(self._path, gone)[0]))
        return replace(super()._option(order), path=path, cost=gone / INCH)

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, int | None]:
        *words, place = f"{verb} {rest}".split()
        if "," not in place or not set(map(fold, words)) <= {*fold(self.stem).split(), "at"}:
            return super().read(verb, rest, enclosure)
        point = parse_point(place)
        order = f"{self.stem} {format_point(point)}"
        if order in self._choices:
            return order, self._choices[order]
        along, aside = locate(self._path, point)
        if aside > _NEAR_ENOUGH:
            hint = f"The path is {format_path(self._path)}."
            raise Illegal(self.rule, f"{format_point(point)} is not on the unit's path", hint)
        if problem := self._why_not(along):
            raise Illegal(self.rule, f"there is no shot at {format_point(point)}: {problem}")
        return order, along
