"""Drawing a game: its VASSAL module, its counters, its map and play aids, and a match's position."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.app.packs import undrawable_texts
from pbem.app.progress import Progress, quietly
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack, picture_folders
from pbem.errors import PbemError, WrongUsage
from pbem.files import write_file
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.match.match import Match
    from pbem.vassal.artwork import Artwork

PAPERS = ("a4", "letter")
"""The first is the default."""

_HALF_INCH = 12.7


@dataclass(frozen=True)
class GameSource:
    game: str | Path
    """A bundled game's id, a pack's folder or a unit spreadsheet."""
    values: Path | None = None
    """An owner's values for it."""


@dataclass(frozen=True)
class Printing:
    paper: str | None = None
    size: int | None = None
    """How wide a counter is, in millimetres."""


@dataclass(frozen=True)
class Exported:
    files: Sequence[Path]
    undrawable: Sequence[str] = ()
    """Texts with letters that the font lacks."""
    pictures: Sequence[Path] = ()
    """One of each counter, besides `files`."""
    left_out: Sequence[str] = ()
    """Pieces that are larger than the paper."""


def draw_module(source: GameSource) -> bytes:
    return _pack_and_module(source)[1]


def export_module(source: "GameSource | Match", out: Path | None, progress: Progress = quietly) -> Exported:
    """Write the module of a game, or of a match with the values that it is played by."""
    progress("Drawing the map and the counters")
    if isinstance(source, GameSource):
        (pack, module), folders = _pack_and_module(source), picture_folders(source.game, source.values)
    else:
        from pbem.app.own_module import picture_folders_of
        from pbem.app.vassal_files import check_has_module, module_for

        check_has_module(source)
        pack, folders = source.rules.pack, picture_folders_of(source)
        module = module_for(source).module_file()
    return Exported([_write(out or Path(f"{pack.id}.vmod"), module)], undrawable_texts(pack, folders))


def export_counters(
    source: GameSource, out: Path | None, printing: Printing, progress: Progress = quietly
) -> Exported:
    """A `.png` gets all the counters together, and a `.pdf` sheets. A folder gets sheets and pictures."""
    from pbem.vassal.printing import counter_files, counters_pdf, counters_png

    art = _artwork(source)
    if not art.pack.units and not art.pack.markers:
        raise PbemError(f"{art.pack.title} has no counters.", "Add units to its spreadsheet.")
    out, undrawable = out or Path(f"{art.pack.id}-counters"), undrawable_texts(art.pack, art.folders)
    suffix = "" if out.is_dir() else out.suffix.lower()
    if suffix == ".png":
        progress("Drawing the counters")
        return Exported([_write(out, counters_png(art))], undrawable)
    if suffix == ".pdf":
        paths = {printing.paper or PAPERS[0]: out}
    else:
        papers = [printing.paper] if printing.paper else PAPERS
        paths = {paper: out / f"counters-{paper}.pdf" for paper in papers}
    left_out: list[str] = []
    for paper, path in paths.items():
        progress(f"Drawing the sheets for {paper.title()} paper")
        sheets = counters_pdf(art, paper, printing.size or _HALF_INCH)
        write_file(path, sheets.pdf)
        left_out += sheets.left_out
    progress("Drawing each counter")
    pictures = [] if suffix == ".pdf" else _write_all(out, counter_files(art))
    return Exported(list(paths.values()), undrawable, pictures, list(dict.fromkeys(left_out)))


def export_map(
    source: GameSource,
    scenario: str | None,
    out: Path | None,
    printing: Printing,
    progress: Progress = quietly,
    *,
    is_bare: bool = False,
) -> Exported:
    """Write one picture, or pages to print. Name a `scenario` where each has a table of its own.

    The map's data is drawn over the pack's own picture of it, unless that `is_bare`.
    """
    from pbem.vassal.printing import map_pdf

    if out and out.suffix.lower() not in (".png", ".pdf"):
        raise WrongUsage(f"{out} is neither a .png nor a .pdf.", "End the name with one of the two.")
    art = _artwork(source, scenario, shows_data=not is_bare)
    pack = art.pack
    if not art.tabletop and not pack.map:
        if tables := [f"{s.id} ({s.title})" for s in pack.scenarios if s.tabletop]:
            raise WrongUsage(
                f"Each scenario of {pack.title} has its own table.",
                f"Name one after the game: {', '.join(tables)}.",
            )
        raise PbemError(f"{pack.title} has no map.", Action.NEW_PACK("See how a pack describes one."))
    out = out or Path(f"{pack.id}-map.{'pdf' if printing.paper or printing.size else 'png'}")
    progress("Drawing the map")
    if out.suffix.lower() == ".png":
        data = art.board_png()
    else:
        data = map_pdf(art, printing.paper or PAPERS[0], printing.size or _HALF_INCH)
    return Exported([_write(out, data)], undrawable_texts(pack, art.folders))


def export_cards(source: GameSource, out: Path | None, printing: Printing) -> Exported:
    from pbem.vassal.printing import cards_pdf

    art = _artwork(source)
    if not art.pack.cards:
        raise PbemError(
            f"{art.pack.title} has no cards.", "List them in a sheet called cards, with a title column."
        )
    return _print(art, _pdf(art, out, "cards"), cards_pdf(art, printing.paper or PAPERS[0]))


def export_charts(source: GameSource, out: Path | None, printing: Printing) -> Exported:
    from pbem.vassal.printing import charts_pdf

    art = _artwork(source)
    if not art.pack.charts:
        raise PbemError(f"{art.pack.title} has no charts.", "Put each in the pack as charts/NAME.csv.")
    return _print(art, _pdf(art, out, "charts"), charts_pdf(art, printing.paper or PAPERS[0]))


def export_order_of_battle(
    source: GameSource, scenario: str | None, out: Path | None, printing: Printing
) -> Exported:
    """That of every scenario, unless one is named."""
    from pbem.vassal.printing import order_of_battle_pdf

    art = _artwork(source)
    if not art.pack.units:
        raise PbemError(f"{art.pack.title} has no units.", "Add them to its spreadsheet.")
    path = _pdf(art, out, "order-of-battle")
    scenarios = [art.pack.scenario(scenario)] if scenario else art.pack.scenarios
    return _print(
        art,
        path,
        order_of_battle_pdf(art, scenarios, printing.paper or PAPERS[0], printing.size or _HALF_INCH),
    )


def export_picture(match: "Match", out: Path | None = None) -> Path:
    """Draw the position, with any orders of the draft."""
    from pbem.app.own_module import picture_folders_of
    from pbem.vassal.snapshot import position_png

    return _write(out or Path(f"{match.name}.png"), position_png(match.game(), picture_folders_of(match)))


def _pack_and_module(source: GameSource) -> tuple[Pack, bytes]:
    from pbem.vassal.painter import Painter

    with Painter() as painter:
        painter.get_ready()
        pack = load_pack(source.game, source.values)
        from pbem.vassal.module import build_module

        return pack, build_module(pack, picture_folders(source.game, source.values), painter=painter)


def _artwork(source: GameSource, scenario: str | None = None, *, shows_data: bool = False) -> "Artwork":
    from pbem.vassal.artwork import Artwork

    pack = load_pack(source.game, source.values)
    tabletop = pack.scenario(scenario).tabletop if scenario else None
    return Artwork(pack, picture_folders(source.game, source.values), tabletop, shows_data=shows_data)


def _pdf(art: "Artwork", out: Path | None, what: str) -> Path:
    if out and out.suffix.lower() != ".pdf":
        raise WrongUsage(f"{out} is not the name of a PDF.", "End it with .pdf.")
    return out or Path(f"{art.pack.id}-{what}.pdf")


def _print(art: "Artwork", path: Path, pdf: bytes) -> Exported:
    return Exported([_write(path, pdf)], undrawable_texts(art.pack, art.folders))


def _write(path: Path, data: bytes) -> Path:
    write_file(path, data)
    return path


def _write_all(folder: Path, files: Iterable[tuple[str, bytes]]) -> list[Path]:
    """Hundreds of small files that can be made again, and so need not each wait for the disk."""
    paths = []
    for name, data in files:
        paths.append(folder / name)
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(data)
    return paths
