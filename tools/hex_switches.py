"""Writes the manual's tables of switches from the switches themselves: `python -m tools.hex_switches`."""

from collections.abc import Iterator
from pathlib import Path

from pbem.rules.hex.design.switches import SECTIONS

PAGE = Path(__file__).parents[1] / "docs" / "hex-switches.md"

_OPENING = """\
# The switches of a hex game

Every switch of `rules.toml`, by section. [Rules for a hex game](hex-rules.md) says how to write them.
A switch that can differ *by unit* or *by side* can also be changed by a special rule or a phase.
"""
_SCOPES = {"unit": "unit", "side": "side", "fixed unit": "unit, fixed", "game": ""}


def generate_lines() -> Iterator[str]:
    yield _OPENING.rstrip()
    for section, switches in SECTIONS.items():
        yield from (
            "",
            f"## [{section}]",
            "",
            "| switch | says | takes | default | by |",
            "|---|---|---|---|---|",
        )
        for name, it in switches.items():
            meaning = it.meaning[0].lower() + it.meaning[1:]
            yield f"| `{name}` | {meaning} | {it.form.shape} | `{it.default}` | {_SCOPES[it.scope]} |"


def page() -> str:
    return "\n".join(generate_lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
