"""Finding the spreadsheets of a pack, whatever their letter case and format."""

from collections.abc import Collection
from pathlib import Path

from pbem.engine.packs.faults import BadPack, Faults, Origin
from pbem.engine.packs.images import child
from pbem.engine.packs.sheets import OTHER_SUFFIXES, SUFFIXES, Table, read_sheets
from pbem.errors import PbemError

MOST_FILES = 200


def files(folder: Path | None, suffixes: Collection[str]) -> list[Path]:
    """Without the hidden and lock files that editors and macOS leave about."""
    held = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    found = [
        path for path in held if path.suffix.lower() in suffixes and not path.name.startswith((".", "~$"))
    ]
    if len(found) > MOST_FILES:
        raise PbemError(
            f"{folder} has more than {MOST_FILES} data files.", "Give the game a folder of its own."
        )
    return [path for path in found if path.is_file()]


def spreadsheets(folder: Path | None) -> list[Path]:
    """Those that can be read, and those that cannot and have no readable copy beside them."""
    readable = files(folder, SUFFIXES)
    copied = {path.stem.lower() for path in readable}
    return readable + [path for path in files(folder, OTHER_SUFFIXES) if path.stem.lower() not in copied]


def chart_files(folder: Path) -> list[Path]:
    return spreadsheets(child(folder, "charts"))


def read_tables(paths: Collection[Path], folder: Path, faults: Faults) -> list[Table]:
    """The tables of these spreadsheets. A workbook's only tab goes by the name of its file."""
    tables = []
    first: dict[Path, str] = {}
    for path in paths:
        file = path.relative_to(folder).as_posix()
        twin = first.setdefault(path.with_name(path.stem.lower()), file)
        if twin != file:
            faults.add(Origin(file), f"{twin} is here too", "Keep one, and move the other out of the folder.")
        elif path.suffix.lower() in OTHER_SUFFIXES:
            faults.add(Origin(file), f"{path.suffix} files cannot be read", "Save it as .xlsx or CSV.")
        else:
            try:
                tabs = read_sheets(path, file, faults) or [Table(file, path.stem, ())]
            except BadPack as error:
                faults.found += error.faults
            else:
                tables += tabs if len(tabs) > 1 else [tabs[0]._replace(name=path.stem)]
    return tables
