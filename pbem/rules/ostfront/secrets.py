"""Sealed values, and the forfeit of a side whose value proves false."""

from collections.abc import Callable, Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Key, Option
from pbem.engine.orders import Illegal, split_list
from pbem.rules.ostfront.procedures import Procedure, Question, ask
from pbem.rules.ostfront.skirmish import Skirmish

NOTHING = "nothing"


class Forfeit(Exception):
    """What a side opened was not legal, or gave the lie to something that it had said."""

    def __init__(self, kind: str, side: str, *about: str | int, fault: Key = ()) -> None:
        super().__init__(kind)
        self.side, self.key, self.fault = side, (kind, side, *about), fault


def seal(skirmish: Skirmish, side: str, enclosure: Enclosure, item: str, value: str | None) -> None:
    enclosure.seal(item, value)
    skirmish.state.sealed.setdefault(side, []).append(item)


def seal_next(skirmish: Skirmish, side: str, enclosure: Enclosure, kind: str, value: str | None) -> str:
    """Seal a value under a name that has not been used, and give the name."""
    item = f"{kind}-{skirmish.state.seals + 1}"
    seal(skirmish, side, enclosure, item, value)
    skirmish.state.seals += 1
    return item


def is_sealed(skirmish: Skirmish, side: str, item: str) -> bool:
    return item in skirmish.state.sealed.get(side, ())


def reveal(
    skirmish: Skirmish,
    side: str,
    items: Sequence[str],
    prompt: str,
    only: Callable[[str], bool] | None = None,
) -> Procedure[dict[str, str]]:
    """Have a side open items. With `only` it opens those that pass, and vouches that the rest do not."""
    opened = yield from ask(_Reveal(side, prompt, items, only))
    skirmish.state.sealed[side] = [item for item in skirmish.state.sealed[side] if item not in opened]
    return opened


class _Reveal(Question[dict[str, str]]):
    rule = "12.5"
    verbs = ("reveal",)

    def __init__(
        self, side: str, prompt: str, items: Sequence[str], only: Callable[[str], bool] | None
    ) -> None:
        super().__init__(side, prompt)
        self._items, self._only = list(items), only

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, dict[str, str]]:
        if self._only is None:
            return verb, {item: enclosure.open(item) for item in self._items}
        if not rest:
            values = {item: enclosure.peek(item) for item in self._items}
            if None in values.values():
                raise Illegal(self.rule, "the order does not say what it reveals")
            items = [item for item, value in values.items() if value and self._only(value)]
        else:
            items = [] if rest == NOTHING else list(dict.fromkeys(split_list(rest)))
            if not set(items) <= set(self._items):
                raise Illegal(
                    self.rule, f"only {', '.join(self._items)} can be revealed now", "Order: reveal"
                )
        return f"reveal {', '.join(items) or NOTHING}", {item: enclosure.open(item) for item in items}

    def options(self, about: str) -> list[Option]:
        return [Option("reveal")]

    def automatic(self, enclosure: Enclosure) -> str:
        return "reveal"
