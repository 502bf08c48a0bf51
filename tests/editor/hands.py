"""Pointing at a project's map, as the page does."""

from pbem.app.editor import drawing


def centres(project, *hexes):
    return [project.draft().map.grid.uncut.centre(hex) for hex in hexes]


def corner(project, *hexes):
    """Where three hexes meet."""
    return tuple(sum(axis) / 3 for axis in zip(*centres(project, *hexes), strict=True))


def draw(project, kind, *hexes, **options):
    return drawing.draw(project, kind, centres(project, *hexes), **options)


def files_of(project):
    paths = (path for path in project.folder.rglob("*") if path.is_file())
    return {path.relative_to(project.folder).as_posix(): path.read_bytes() for path in paths}
