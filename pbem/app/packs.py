"""Starting a game of one's own, writing out a game's values, and checking either."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pbem.engine.pack import Pack
from pbem.engine.packs import (
    FIRST_GAME,
    BadPack,
    bundled_packs,
    differences,
    load_pack,
    pack_folder,
    picture_folders,
    read_pack,
)
from pbem.engine.packs.check import has_rules
from pbem.engine.packs.faults import Origin, Remark, choose
from pbem.engine.packs.images import image_names
from pbem.engine.packs.values import value_files
from pbem.errors import PbemError
from pbem.files import slug, write_file
from pbem.resources import ASSETS

NO_RULES = "none"


@dataclass(frozen=True)
class CheckedPack:
    pack: Pack
    rules_checked: bool
    changes: list[str]
    """What an owner's values change."""
    undrawable: list[str]
    remarks: list[Remark]


def new_pack(folder: Path, copy_of: str | None = None) -> list[str]:
    """Write a copy of a bundled game, or with `NO_RULES` a small game with no rules, and name its files."""
    source = ASSETS / "starter" if copy_of == NO_RULES else _bundled(copy_of or FIRST_GAME)
    return _write_new(folder, _copy(source, folder.resolve().name))


def export_values(folder: Path, game: str, *, as_csv: bool = False) -> list[str]:
    """Write a game's values for an owner to correct, and name the files."""
    return _write_new(folder, value_files(load_pack(game), as_csv=as_csv))


def check_pack(game: str, values: Path | None = None) -> CheckedPack:
    """Raises `BadPack` with every fault, each with its file, line and fix."""
    from pbem.app.pack_trial import generate_remarks, try_rules

    try:
        reading = read_pack(game, values)
        pack = reading.pack
        try_rules(reading, Origin((values or Path(game)).resolve().name))
        if any(image_names(pack)):
            from pbem.vassal.own_art import check_pictures

            check_pictures(pack, picture_folders(game, values))
    except BadPack as error:
        error.details["faults"] = [
            {"file": file, "line": line or None, "problem": problem, "fix": fix}
            for (file, line), problem, fix in error.faults
        ]
        raise
    changes = differences(load_pack(game), pack) if values else []
    remarks = sorted(dict.fromkeys([*reading.remarks, *generate_remarks(reading)]))
    undrawable = undrawable_texts(pack, picture_folders(game, values))
    return CheckedPack(pack, has_rules(pack.system), changes, undrawable, remarks)


def undrawable_texts(pack: Pack, folders: Sequence[Path]) -> list[str]:
    """Those with letters that the font lacks. They do not stop a game from being played."""
    from pbem.vassal.lettering import undrawable

    return undrawable(pack, folders)


def _bundled(game: str) -> Path:
    if game.lower() not in bundled_packs():
        raise PbemError(
            f"There is no bundled game {game!r}.", choose(game, bundled_packs()), reason="no-such-game"
        )
    return pack_folder(game)


def _copy(source: Path, title: str) -> dict[str, bytes]:
    """A pack's files under a new name. It no longer claims to be the game that it was."""
    files = {p.relative_to(source).as_posix(): p.read_bytes() for p in sorted(source.rglob("*.*"))}
    title = "".join(filter(str.isprintable, title)) or "My game"
    id = slug(title) or "game"
    settings = {
        "id": f"my-{id}" if id in bundled_packs() else id,
        "title": title,
        "about": f"Not a published game: its author made it from a copy of {source.name}.",
    }
    text = files["pack.toml"].decode().replace("\r\n", "\n")
    for key, value in settings.items():
        if old := re.search(rf'^{key} = (""".*?"""|[^\n]*)', text.partition("\n[")[0], re.M | re.S):
            text = text[: old.start(1)] + json.dumps(value, ensure_ascii=False) + text[old.end(1) :]
    if source.name == FIRST_GAME:  # It stands in for nothing once it is the designer's own.
        text = text.replace('provenance = "stand-in"\n', "")
        files["units.csv"] = re.sub(rb",(Provenance|stand-in)\b", b"", files["units.csv"])
    return files | {"pack.toml": text.encode()}


def _write_new(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise PbemError(
            f"{folder} is not empty, so nothing was written.", "Name a new folder.", reason="exists"
        )
    for name, data in files.items():
        write_file(folder / name, data)
    return list(files)
