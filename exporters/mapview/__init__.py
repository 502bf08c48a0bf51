"""The one map view, which knows no rule. The page serves these files, and the report holds them."""

import re
from importlib.resources import files

_MODULES = ("shapes.js", "camera.js", "ground.js", "stacks.js", "view.js")
"""Each after those that it imports."""


def as_one_script(user: str) -> str:
    """The view's modules and the script that uses them, for a page that can load no other file."""
    sources = [*((files(__package__) / name).read_text("utf-8") for name in _MODULES), user]
    return "\n".join(re.sub(r"(?m)^import .*;\n", "", source) for source in sources)


def style() -> str:
    return (files(__package__) / "view.css").read_text("utf-8")
