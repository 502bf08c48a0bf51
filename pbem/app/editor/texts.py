"""The settings and set-ups as text. For a bundled game they begin as its own, with their comments."""

import tomlkit

from pbem.app.editor.project import Project
from pbem.app.editor.settings import read_text
from pbem.engine.packs import pack_folder
from pbem.engine.packs.folder import files
from pbem.engine.packs.images import child
from pbem.errors import PbemError


def settings_texts(project: Project) -> dict[str, str]:
    """By the name of each file."""
    folders = [pack_folder(project.game), project.folder] if project.game else [project.folder]
    paths = [
        (folder, path)
        for folder in folders
        for path in (*files(folder, (".toml",)), *files(child(folder, "scenarios"), (".toml",)))
        if folder == project.folder or path.parent != folder
    ]
    texts = {"pack.toml": ""} | {
        path.relative_to(folder).as_posix(): read_text(path) for folder, path in paths
    }
    if project.game and "[data" not in texts["pack.toml"]:
        data = tomlkit.parse(read_text(folders[0] / "pack.toml")).get("data")
        texts["pack.toml"] += f"\n{tomlkit.dumps({'data': data})}" if data else ""
    return texts


def change_text(project: Project, name: str, text: str, was: str) -> None:
    """`was` is the text from which the owner began. Any text that can be read is taken, faults and all."""
    texts = settings_texts(project)
    if name not in texts:
        raise PbemError(f"There is no file {name!r} to change.", "Load the page again.")
    if texts[name] != was:
        raise PbemError(
            f"{name} has changed since it was shown.", "Copy your changes, and load the page again."
        )
    project.save({name: text.encode()})
