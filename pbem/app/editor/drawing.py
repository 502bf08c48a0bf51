"""What the owner's strokes and clicks on the map do. Each gives what they should be told, if anything."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from pbem.app.editor import map_edits as edits
from pbem.app.editor.canvas import canvas_of
from pbem.app.editor.kinds import Brush, brushes
from pbem.app.editor.map_files import save_map
from pbem.app.editor.project import Project
from pbem.app.editor.proposals import Proposal, propose
from pbem.app.editor.strokes import Link, hexes_under, hexsides_along, links_near, route_along
from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Map, Place
from pbem.engine.packs.anchors import Point
from pbem.engine.packs.faults import BadValue
from pbem.engine.packs.numbering import grid_between
from pbem.errors import PbemError


def draw(project: Project, kind: str, points: Sequence[Point], *, adds: bool = False) -> str:
    """Paint hexes, or draw a line, as the kind has it. Terrain that `adds` joins what is in the hex."""
    map, layer = project.draft().map, _brush(project, kind).layer
    if layer == "hexes":
        return paint(
            project, kind, [it for it in hexes_under(map.grid, points) if it in map.grid.cells], adds=adds
        )
    if layer == "routes":
        return save_map(project, edits.with_route(map, kind, route_along(map.grid, points)))
    return save_map(project, edits.with_hexsides(map, kind, hexsides_along(map.grid, points)))


def paint(project: Project, kind: str, hexes: Sequence[Hex], *, adds: bool = False) -> str:
    map = _map_with(project, hexes)
    if _brush(project, kind).layer != "hexes":
        raise PbemError("That is a line, and cannot fill a hex.", "Choose a kind of terrain.")
    terrain = {hex: tuple(dict.fromkeys((*map.terrain(hex), kind))) if adds else (kind,) for hex in hexes}
    return save_map(project, edits.painted(map, terrain))


def erase(project: Project, kind: str, points: Sequence[Point]) -> str:
    """Lines of one kind along a stroke; or the one link that is nearest to a single point."""
    map = project.draft().map
    links: list[Link]
    if len(points) == 1:
        drawn = edits.links_of(map, kind)
        links = [link for link in links_near(map.grid, points[0]) if frozenset(link) in drawn][:1]
    else:
        links = (route_along if _brush(project, kind).layer == "routes" else hexsides_along)(map.grid, points)
    return save_map(project, edits.without_links(map, [kind], links))


def cut(project: Project, points: Sequence[Point]) -> str:
    """Cut hexes out, or put them back if the stroke begins on one that is cut out."""
    map = project.draft().map
    hexes = hexes_under(map.grid, points)
    return save_map(project, edits.with_cut(map, hexes, is_cut=hexes[0] in map.grid.cells)) if hexes else ""


def describe(project: Project, hex: Hex, place: Place) -> str:
    if not 0 <= place.stars <= 999:
        raise PbemError("A hex has 0 to 999 stars.", "Correct the number.")
    extra = {column: " ".join(text.split()) for column, text in place.extra.items() if text.strip()}
    tidy = replace(place, name=" ".join(place.name.split()), extra=extra)
    return save_map(project, edits.described(_map_with(project, [hex]), hex, tidy))


def proposals(project: Project) -> dict[Hex, Proposal]:
    """For each hex that the owner has not entered, the most doubtful first."""
    map, canvas = project.draft().pack.map, canvas_of(project)
    if not (map and canvas and canvas.has_picture) or project.entry.aligning:
        return {}
    examples = {hex: map.terrain(hex) for hex in map.grid.cells if edits.is_entered(map, hex)}
    if len(set(examples.values())) < 2:
        return {}
    return propose(map.grid, {hex: canvas.looks[hex] for hex in map.grid.cells}, examples)


def accept(project: Project, terrain: Mapping[Hex, tuple[str, ...]]) -> str:
    """Enter proposals as they were shown. A hex that has since been painted stays as it is."""
    map = _map_with(project, list(terrain))
    return save_map(
        project, edits.painted(map, {h: it for h, it in terrain.items() if not edits.is_entered(map, h)})
    )


def start_map(project: Project, top_left: Hex, bottom_right: Hex, *, is_pointy: bool) -> str:
    if project.game or project.draft().pack.map:
        raise PbemError("The game has its map already.", "Change its size instead.")
    try:
        grid = grid_between(top_left.strip(), bottom_right.strip(), Grid((), is_pointy), {})
    except BadValue as error:
        raise PbemError(f"That cannot be a map: {error.problem}.", error.fix) from None
    return save_map(project, Map(grid, provenance="owner"))


def _map_with(project: Project, hexes: Sequence[Hex]) -> Map:
    map = project.draft().map
    if strange := [hex for hex in hexes if hex not in map.grid.cells]:
        raise PbemError(f"The map has no hex {strange[0]!r}.", "Load the page again.")
    return map


def _brush(project: Project, kind: str) -> Brush:
    if brush := next((it for it in brushes(project) if it.id == kind), None):
        return brush
    raise PbemError(f"There is no kind {kind!r}.", "Choose one from the list.")
