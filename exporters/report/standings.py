"""A tournament's standings as one page, with no script."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal
from xml.etree.ElementTree import Element, tostring

from exporters.report.markup import policy_hash, tag

_CAUTION = (
    "Whoever made this page could have edited it. To check it, ask for the match records and run "
    "“pbem standings” on them. Players choose their own names, and are known here by their keys."
)


@dataclass(frozen=True)
class Column:
    heading: str
    kind: Literal["text", "name", "number", "points", "key", "outcome"] = "text"


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    about: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    """A cell of the kind `outcome` has a line for each finding."""


def write_standings(title: str, summary: str, tables: Sequence[Table]) -> bytes:
    style = (files(__package__) / "standings.css").read_text("utf-8")
    policy = f"default-src 'none'; style-src {policy_hash(style)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    body = tag(
        "body",
        tag("header", tag("h1", title), tag("p", summary)),
        tag("main", *map(_section, tables)),
        tag("footer", tag("p", _CAUTION)),
    )
    page = tostring(tag("html", head, body, lang="en"), "unicode", method="html")
    return f"<!doctype html>\n{page}\n".encode()


def _section(table: Table) -> Element:
    headings = (tag("th", column.heading, scope="col", class_=column.kind) for column in table.columns)
    rows = (
        tag("tr", *(tag("td", cell, class_=it.kind) for it, cell in zip(table.columns, row, strict=True)))
        for row in table.rows
    )
    grid = tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *rows))
    return tag("section", tag("h2", table.title), tag("p", table.about), tag("div", grid), id=table.id)
