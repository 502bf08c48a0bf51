"""Which of a pack's words its fonts cannot draw."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pbem.engine.pack import Pack
from pbem.engine.packs.faults import quote, some
from pbem.vassal.own_art import fonts_of


def undrawable(pack: Pack, folders: Sequence[Path] = ()) -> list[str]:
    """A line for each text that would be drawn with boxes, naming the letters."""
    fonts = fonts_of(pack, folders)
    return [
        f"{what} {quote(text)}: {some(list(letters), 8)}"
        for what, text in dict.fromkeys(_drawn(pack))
        if not text.isascii() and (letters := fonts.bold.lacks(text) or fonts.plain.lacks(text))
    ]


def _drawn(pack: Pack) -> Iterator[tuple[str, str]]:
    yield from (("title", pack.title), ("about", pack.about))
    yield from (("side", side.name) for side in pack.sides)
    for unit in pack.units:
        if not all(image for _, image in unit.faces):
            yield from (("unit", unit.name), ("parent", unit.parent))
            yield from (("type", unit.type), ("size", unit.size))
            yield from (("factors", factors) for factors, _ in unit.faces)
    yield from (("marker", marker.text or marker.name) for marker in pack.markers if not marker.image)
    for card in pack.cards:
        yield from (
            ("card", text)
            for text in (card.deck, *(() if card.image else (card.title, card.value, card.text)))
        )
    for track in pack.tracks:
        yield from (("track", text) for text in (track.name, *track.boxes))
    if pack.map and not pack.map.picture:
        yield from (("terrain", kind.name) for kind in pack.terrain.values())
        yield from (("place", place.name) for place in pack.map.places.values())
        yield from (("label", shape.name) for shape in pack.map.shapes)
    for chart in pack.charts.values():
        cells = (entry.text for row in chart.rows.values() for entry in row)
        texts = (chart.title, chart.corner, chart.notes, *chart.columns, *chart.rows, *cells)
        yield from (("chart", text) for text in texts)
