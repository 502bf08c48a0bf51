"""A module's extensions: the files in the folder beside it, which add maps, pieces and set-ups."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from exporters.vassal.archive import Archive
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.buildfile import Element, children, kind
from exporters.vassal.sequence import split

MOST_EXTENSIONS = 200

_NAMES = ("name", "mapName", "entryName")


@dataclass(frozen=True, slots=True)
class Extension:
    path: Path
    version: str

    @property
    def name(self) -> str:
        """What saved games call it."""
        return self.path.stem


def extension_folder(module: Path) -> Path:
    return module.with_name(f"{module.stem}_ext")


def active_extensions(module: Path) -> list[Path]:
    """Those that VASSAL loads with the module, in its order. The subfolder `inactive` holds the rest."""
    folder = extension_folder(module)
    files = sorted(folder.iterdir(), key=lambda path: path.name) if folder.is_dir() else []
    found = [
        path for path in files if path.is_file() and not path.name.startswith(".") and _is_extension(path)
    ]
    if len(found) > MOST_EXTENSIONS:
        raise VassalError(f"it has more than {MOST_EXTENSIONS} extensions")
    return found


def extend(root: Element, extension: Element) -> None:
    """Put each of an extension's parts in its place in the module's XML."""
    if kind(extension) != "ModuleExtension":
        raise VassalError("it is no extension")
    for element in list(children(extension, "ExtensionElement")):
        *_, target = root, *_path(root, element.get("target", ""))
        target.extend(list(element))


def _path(root: Element, target: str) -> Iterator[Element]:
    """As far as it can be followed. Each part of it is a Java class and, after a colon, a name."""
    for part in filter(None, split(target, "/")):
        tag, name, *_ = [*split(part, ":"), ""]
        alike = [child for child in root if child.tag == tag]
        if not alike:
            return
        root = next((child for child in alike if name in map(child.get, _NAMES)), alike[0])
        yield root


def _is_extension(path: Path) -> bool:
    """A damaged one counts, so that it is not passed over in silence."""
    if path.suffix.lower() in (".vmdx", ".mdx"):
        return True
    try:
        with Archive(path) as archive:
            return "extensiondata" in archive.names
    except VassalError:
        return False
