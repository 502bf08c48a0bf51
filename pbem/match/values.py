"""Whether a match's units, map and charts are those that come with pbem."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Literal

from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack
from pbem.engine.packs.pack_differences import KINDS, Difference, Kind, compare_packs
from pbem.engine.wording import counted
from pbem.match.rules import MatchRules
from pbem.rules import UNCHECKED, is_in_words, is_on_foreign_module

RELEASED = {
    "5a96ebf83cbe3c7c311101a3da1004b149b488e91435b252bba105bdf2f0234a",  # karelia44
    "d1a51a2af49450ffe355ec823f223d35876c296a17b0bc3b47257cd4b9f528e7",  # leningrad41
    "b2a64cb1690fc0ac1ae44e863420eb6390f272a6c9709af8b4fda270baa84cfa",  # ostfront
    "c74732d1a5b21a18a5dbe5dd84a80361583c8723a0e58dc85826e6f783352f3c",  # ostfront, as in tests/compat/1
    "005e5be7950cc456fec94407ad01aa6c04318a8639d47d437fd000d5dd4bc298",  # tallinn41
    "05936d28c638bfcead333d933b31ac3818920fce6beea5e93517f10d67149b59",  # wwm42
}
"""The SHA-256 of each pack of each earlier release, as its invitations carry it."""

Source = Literal["bundled", "earlier-release", "changed", "own-game", "none"]
"""`none` is a match in words or on someone else's module, which has no values."""

_MOST_OF_A_KIND = 12
_MOST_IN_AN_AUDIT = 5
_LONGEST_LINE = 200


@dataclass(frozen=True)
class Group:
    kind: Kind
    heading: str
    lines: list[str]


@dataclass(frozen=True)
class Values:
    source: Source
    differences: tuple[Difference, ...] = ()
    """From this release's copy of the game, those that matter first."""

    @property
    def counts(self) -> dict[Kind, int]:
        return dict(Counter(difference.kind for difference in self.differences))

    @property
    def groups(self) -> list[Group]:
        return [
            Group(kind, f"{number:,} in {KINDS[kind]}", [d.text for d in self.differences if d.kind == kind])
            for kind, number in self.counts.items()
        ]

    @property
    def affect_play(self) -> bool:
        """Whether the inviter changed anything that the rules may read."""
        return self.source == "changed" and any(difference.affects_play for difference in self.differences)

    @property
    def for_the_invited(self) -> str:
        return {
            "bundled": "the same as in your copy of the game.",
            "earlier-release": "those of an earlier release of pbem, unaltered. The match would use "
            f"them, and they differ from your copy of the game: {self._tally}.",
            "changed": "they differ from your copy of the game, and the match would use the "
            f"sender's: {self._tally}.",
            "own-game": "this is not a game that comes with pbem, so its values are the sender's.",
            "none": "",
        }[self.source]

    @property
    def findings(self) -> list[str]:
        """For an audit. Both players accepted the values, so no answer is a fault."""
        changed = "The match used OTHER VALUES than" if self.affect_play else "No value in play differs from"
        finding = {
            "earlier-release": "The match used the values of an earlier release of pbem, unaltered.",
            "changed": f"{changed} this pbem's copy of the game. Both players accepted {self._tally}.",
            "own-game": "The game is not one that comes with pbem: all its values are the inviter's.",
        }.get(self.source)
        first = (
            [_shortened(it.text) for it in self.differences[:_MOST_IN_AN_AUDIT]] if self.affect_play else []
        )
        return [finding, *first] if finding else []

    def lines(self, *, in_full: bool) -> Iterator[str]:
        for group in self.groups:
            yield f"  {group.heading}:"
            shown = group.lines if in_full else list(map(_shortened, group.lines[:_MOST_OF_A_KIND]))
            yield from (f"    {line}" for line in shown)
            if more := len(group.lines) - len(shown):
                yield f"    ... and {more:,} more in {KINDS[group.kind]}."

    @property
    def is_long(self) -> bool:
        return list(self.lines(in_full=False)) != list(self.lines(in_full=True))

    @property
    def _tally(self) -> str:
        headings = ", ".join(group.heading for group in self.groups)
        return f"{counted(len(self.differences), 'difference')} ({headings})"


def has_values(pack: Pack) -> bool:
    """A pack that names a rules system is played by its values, whatever else it says of itself."""
    return pack.system not in ("", UNCHECKED) or not (is_in_words(pack) or is_on_foreign_module(pack))


def values_of(rules: MatchRules) -> Values:
    pack = rules.pack
    if not has_values(pack):
        return Values("none")
    game = next((id for id in bundled_packs() if id == pack.id.casefold()), None)
    if game is None:
        return Values("own-game")
    found = tuple(compare_packs(_bundled(game), pack, rules.terms.scenario))
    if not found:
        return Values("bundled")
    return Values("earlier-release" if sha256(rules.terms.pack).hexdigest() in RELEASED else "changed", found)


@cache
def _bundled(game: str) -> Pack:
    return load_pack(game)


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ..."
