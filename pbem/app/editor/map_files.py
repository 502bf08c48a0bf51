"""Saving a changed map. Only the rows that it affects are touched, and the files are then read back."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from pbem.app.editor.history import Files
from pbem.app.editor.project import Draft, Misread, Project, bundled
from pbem.app.editor.settings import PackSettings
from pbem.app.editor.spreadsheets import ORIGINALS, Rows, Spreadsheets
from pbem.engine.grid import Hex
from pbem.engine.pack import Hexside, Map, Place, Route
from pbem.engine.packs.extent import with_grid
from pbem.engine.packs.faults import Origin, some
from pbem.engine.packs.map_sheets import SHEETS
from pbem.engine.packs.stand_ins import is_stand_in
from pbem.engine.packs.stars import owners_cell, star
from pbem.errors import PbemError

L = TypeVar("L", Route, Hexside)

_HEADINGS = {
    "hexes": ("hex", "terrain", "name", "stars"),
    "routes": ("kind", "name", "hexes"),
    "hexsides": ("kind", "hexes"),
    "shapes": ("kind", "name", "closed", "points"),
}
_SHEET_OF = {"places": "hexes", "routes": "routes", "hexsides": "hexsides", "shapes": "shapes"}


class _NotPlain(Exception):
    """A sheet that must change has no column of hexes, as one that is laid out like the map has not."""


def save_map(project: Project, map: Map) -> str:
    """Gives what the owner should be told, if their sheets had to be written anew."""
    before = project.draft()

    def objection(after: Draft) -> str:
        same_rest = (after.pack.charts, len(after.pack.units)) == (before.pack.charts, len(before.pack.units))
        if same_rest and after.pack.map and _content(after.pack.map) == _content(map):
            return ""
        new = [fault for fault in after.faults if fault not in before.faults]
        return f"In {new[0].origin}: {new[0].problem}." if new else "The files would not say what you meant."

    try:
        project.save(_Writer(project, before, map).in_place(), objection)
    except (_NotPlain, Misread):
        sources = sorted({origin.file for origin in _own_origins(before).values()})
        if faulty := [fault for fault in before.faults if fault.origin.file in sources]:
            raise PbemError(f"In {faulty[0].origin}: {faulty[0].problem}.", faulty[0].fix) from None
        project.save(_Writer(project, before, map).anew(sources), objection)
        return (
            f"The editor needs a row for each hex and line, so it has written {some(sources)} anew as CSV. "
            f"Your own files are kept in {ORIGINALS}."
        )
    return ""


def _own_origins(draft: Draft) -> dict[tuple[str, str | int], Origin]:
    """Where the folder's spreadsheets have each part of the map."""
    return {
        (_SHEET_OF[str(part[1])], part[2]): origin
        for part, origin in draft.origins.items()
        if len(part) == 3 and part[0] == "map" and part[1] in _SHEET_OF and origin.line
    }


def _content(map: Map) -> object:
    places = {hex: (map.terrain(hex), *_described(map.places.get(hex, Place()))) for hex in map.grid.cells}
    lines: tuple[Route | Hexside, ...] = (*map.routes, *map.hexsides)
    return map.grid, map.picture, places, {(type(it), it.kind, frozenset(it.hexes)) for it in lines}


def _described(place: Place) -> tuple[str, int]:
    return place.name, place.stars


def _notes_on(line: L, notes: Sequence[tuple[L, dict[str, str]]]) -> dict[str, str]:
    """The owner's own cells of the row that this line was a part of."""
    for was, cells in notes:
        if was.kind == line.kind and set(was.hexes) & set(line.hexes):
            return cells
    return {}


class _Writer:
    def __init__(self, project: Project, before: Draft, map: Map) -> None:
        self._old, self._new = before.pack.map or Map(map.grid), map
        self._bundled = bundled(project.game).map if project.game else None
        self._origins = _own_origins(before)
        self._sheets, self._settings = Spreadsheets(project.folder), PackSettings(project.folder)

    def in_place(self) -> Files:
        old, new = self._old, self._new
        self._places()
        self._lines("routes", old.routes, new.routes)
        self._lines("hexsides", old.hexsides, new.hexsides)
        if old.shapes != new.shapes:
            self._shapes()
        return self._files()

    def anew(self, sources: Sequence[str]) -> Files:
        had_shapes = any(sheet == "shapes" for sheet, _ in self._origins)
        for source in sources:
            self._sheets.sheets[source].is_dropped = True
        self._origins = {}
        old = self._old
        unwritten = with_grid(self._bundled, old.grid) if self._bundled else Map(old.grid)
        self._old = replace(unwritten, picture=old.picture, shapes=self._new.shapes)
        if had_shapes:
            self._add_shapes()
        return self.in_place()

    def _files(self) -> Files:
        old, new, settings = self._old, self._new, self._settings
        if old.grid != new.grid or not (self._bundled or settings.states_grid):
            settings.set_grid(new.grid)
        if old.picture != new.picture:
            settings.set_picture(new.picture)
        return self._sheets.changed_files() | settings.changed_files()

    def _rows(self, sheet: str) -> Rows:
        """Where a new row goes."""
        names, columns = ("hexes", "terrain") if sheet == "hexes" else (sheet,), SHEETS[sheet]
        for name, it in self._sheets.sheets.items():
            if it.table.name.lower() in names and "/" not in it.file and not it.is_dropped:
                if _HEADINGS[sheet][0] in it.table.header(columns)[1]:
                    return self._sheets.rows(name, columns)
                if it.table.name.lower() == sheet and self._origins:
                    raise _NotPlain
        return self._sheets.rows(self._sheets.create(sheet, _HEADINGS[sheet]), columns)

    def _places(self) -> None:
        old, new = self._old, self._new
        origins = {str(hex): origin for (sheet, hex), origin in self._origins.items() if sheet == "hexes"}
        changed = {hex for hex in old.places | new.places if old.places.get(hex) != new.places.get(hex)}
        changed |= origins.keys() - new.grid.cells.keys()
        touched, hexes_in_row = {origins.get(hex) for hex in changed}, Counter(origins.values())
        for hex in old.grid.cells | new.grid.cells:
            origin = origins.get(hex)
            is_listed = hex in new.places or (hex in new.grid.cells and self._bundled is not None)
            if origin and origin in touched:
                rows = self._sheets.rows(origin.file, SHEETS["hexes"])
                if "hex" not in rows.keys:
                    raise _NotPlain
                if is_listed and hexes_in_row[origin] == 1:
                    rows.update(origin.line, self._changed_cells(hex))
                    continue
                rows.sheet.remove(origin.line)  # A range gives way to a row for each of its hexes.
                if is_listed:
                    rows.add(rows.cells(origin.line) | {"hex": hex} | self._changed_cells(hex))
            elif hex in changed and is_listed:
                self._rows("hexes").add({"hex": hex} | self._changed_cells(hex))

    def _changed_cells(self, hex: Hex) -> dict[str, str]:
        """Always with its terrain, whose mark says whether the hex is a stand-in."""
        old, new = self._cells(self._old, hex), self._cells(self._new, hex)
        blank = "none" if self._bundled else ""
        cells = {key: new.get(key) or blank for key in old | new if old.get(key, "") != new.get(key, "")}
        return cells | {"terrain": new["terrain"]}

    def _cells(self, map: Map, hex: Hex) -> dict[str, str]:
        place = map.places.get(hex, Place())
        cells = place.extra | {"name": place.name, "stars": str(place.stars or "")}
        terrain = ", ".join(map.terrain(hex))
        if self._bundled:
            marked = star(terrain, "stand-in" if is_stand_in(map, place) else "owner")
            return {key: star(text, "owner") for key, text in cells.items()} | {"terrain": marked}
        return cells | {"terrain": terrain} | self._provenance(map, place)

    def _provenance(self, map: Map, part: Place | Route | Hexside) -> dict[str, str]:
        return {"provenance": "" if part.provenance in (None, map.provenance) else str(part.provenance)}

    def _lines(self, sheet: str, old: Sequence[L], new: Sequence[L]) -> None:
        kept, known = set(new), set(old)
        origins = {line: self._origins.get((sheet, index)) for index, line in enumerate(old)}
        gone = {origin: line for line in old if line not in kept and (origin := origins[line])}
        kinds = {line.kind for line in kept ^ known}
        notes: list[tuple[L, dict[str, str]]] = []
        for origin, line in gone.items():
            rows = self._sheets.rows(origin.file, SHEETS[sheet])
            rows.sheet.remove(origin.line)
            if "kind" in rows.keys:
                cells = rows.cells(origin.line)
                notes.append((line, {key: it for key, it in cells.items() if key not in SHEETS[sheet]}))
        for line in new:
            # An owner's lines replace all of their kind, so the bundled ones that stay are listed too.
            if line.kind in kinds and (origins.get(line) is None or origins[line] in gone):
                self._rows(sheet).add(_notes_on(line, notes) | self._line_cells(line))
        if self._bundled:
            self._mark_emptied(sheet, kinds, {line.kind for line in new})

    def _line_cells(self, line: Route | Hexside) -> dict[str, str]:
        cells = {"hexes": " ".join(line.hexes), "name": line.name if isinstance(line, Route) else ""}
        if self._bundled:
            return cells | {"kind": star(line.kind, "stand-in" if is_stand_in(self._new, line) else "owner")}
        return cells | {"kind": line.kind} | self._provenance(self._new, line)

    def _mark_emptied(self, sheet: str, changed: set[str], present: set[str]) -> None:
        """A kind with no row at all would have its bundled lines again."""
        if not changed:
            return
        rows = self._rows(sheet)
        for line in rows.body():
            cells = rows.cells(line)
            if cells.get("kind") in changed and cells.get("hexes") and not owners_cell(cells["hexes"])[0]:
                rows.sheet.remove(line)
        for kind in sorted(changed - present):
            rows.add({"kind": kind, "hexes": "none"})

    def _shapes(self) -> None:
        """Those of a bundled game follow its grid by themselves."""
        listed = [origin for (sheet, _), origin in self._origins.items() if sheet == "shapes"]
        for origin in listed:
            self._sheets.sheets[origin.file].remove(origin.line)
        if listed:
            self._add_shapes()

    def _add_shapes(self) -> None:
        for shape in self._new.shapes:
            points = ";".join(f"{x} {y}" for x, y in shape.points)
            closed = "yes" if shape.closed else "no"
            self._rows("shapes").add(
                {"kind": shape.kind, "name": shape.name, "closed": closed, "points": points}
            )
