"""Finding where a log used VASSAL's own chance, which its author could have tried again or edited."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from exporters.vassal.commands import ChangePiece, Command, SetProperty
from exporters.vassal.foreign.automation import automation_of
from exporters.vassal.foreign.changes import Placed
from exporters.vassal.foreign.chat import Line, as_shown
from exporters.vassal.foreign.controls import Controls
from exporters.vassal.foreign.differences import is_named_by, name_some
from exporters.vassal.foreign.looks import deck_type
from exporters.vassal.foreign.maps import Atlas
from exporters.vassal.foreign.words import plain
from exporters.vassal.sequence import split, unchain
from exporters.vassal.table import Table

_MOST_FORMATS = 500


class ChanceFinder:
    """Knows the uses of chance of a module's toolbar, and of each piece that it is shown."""

    def __init__(self, controls: Controls, table: Table, atlas: Atlas) -> None:
        self._table = table
        self._atlas = atlas
        self._reports = {format: _ReportForm(format) for format in sorted(controls.random_reports)}
        self._properties = set(controls.random_properties)
        self._types: set[str] = set()
        for piece in table.pieces.values():
            self.learn(piece.type)

    @property
    def effort(self) -> int:
        """How many forms each command may be tried against."""
        return len(self._reports) + len(self._properties)

    def learn(self, type: str) -> None:
        if type not in self._types:
            self._types.add(type)
            automation = automation_of(type)
            for format in islice(
                sorted(automation.random_reports), max(_MOST_FORMATS - len(self._reports), 0)
            ):
                self._reports[format] = _ReportForm(format)
            if len(self._properties) < _MOST_FORMATS:
                self._properties.update(sorted(automation.random_properties)[:_MOST_FORMATS])

    def flagged(self, line: Line) -> Line:
        is_roll = not line.typed and any(form.fits(line.text) for form in self._reports.values())
        return replace(line, roll=True) if is_roll else line

    def in_command(self, command: Command | None) -> Iterator[str]:
        """Ask before the command is followed."""
        match command:
            case ChangePiece(id, state) if (deck := self._table.stacks.get(id)) and deck.is_deck:
                cards = split([*split(state, ";"), "", "", "", ""][4], ",")
                order = [card for card in cards if card in deck.members]
                staying = set(order)
                was = [card for card in deck.members if card in staying]
                if order != was:
                    how = "reversed" if len(was) > 2 and order == was[::-1] else "shuffled"
                    yield f"the deck {deck_type(deck.type).name} was {how}"
            case SetProperty(name) if any(is_named_by(name, format) for format in self._properties):
                yield f"{plain(name)} may have been set at random"

    def in_change(self, old: Placed | None, new: Placed | None) -> Iterator[str]:
        if old == new:
            return
        if old and old.in_deck and (not new or new.spot != old.spot):
            deck = deck_type(old.deck)
            if old.face_down or deck.shuffles_itself:
                yield f"a draw was made from the deck {deck.name}"
        piece = new or old
        assert piece
        automation = automation_of(piece.type)
        if automation.acts_at_random or (old and new and _differ_at(automation.random_states, old, new)):
            yield f"{name_some([piece], self._atlas)} may have been changed at random"


class _ReportForm:
    """The fixed words of a report, by which it is known in the chat."""

    def __init__(self, format: str) -> None:
        self._is_expression = format.lstrip().startswith("{")
        parts = re.findall(r'"([^"]*)"', format) if self._is_expression else re.split(r"\$[^$]*\$", format)
        shown = (as_shown(part.rpartition("<")[0] if _opens_tag(part) else part) for part in parts)
        self._words = [words for part in shown if re.search(r"\w", words := part.strip("*-!|?~`<> "))]

    def fits(self, line: str) -> bool:
        if not self._words:
            return bool(re.fullmatch(r"-?[0-9]+|true|false", line))
        # An expression may choose between its words.
        return (any if self._is_expression else all)(words in line for words in self._words)


def _opens_tag(part: str) -> bool:
    return part.rfind("<") > part.rfind(">")


def _differ_at(indexes: Sequence[int], old: Placed, new: Placed) -> bool:
    if not indexes:
        return False
    was, now = (dict(enumerate(unchain(piece.state))) for piece in (old, new))
    return any(was.get(index) != now.get(index) for index in indexes)
