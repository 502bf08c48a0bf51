"""The page itself. It is built as a tree, so nobody's text can become markup."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from exporters import mapview
from exporters.report.markup import policy_hash, tag
from exporters.report.records import Draw, Replay, Report, Sprite, Step, Tally, Token

_MOST_BARS = 20
_FEWEST_DICE = 10
"""Below this many, the normal curve says little about a mean."""
_METHOD = (
    "Before play each player committed to a chain of secret links. A draw takes one link from each, so "
    "neither could know or choose its dice. Die n of a draw comes from 4 bytes of HKDF-SHA256, with the two "
    "links as the key, the match id as the salt, and as the info “pbem v1 die”, a zero byte, and then the "
    "draw, n and the attempt as 4 bytes each. A number in the last partial run of faces is passed over. "
    "With a dice keeper's receipt, the roller's secret nonce and the keeper's share stand for the links."
)
_CAUTION = (
    "Whoever made this page could have edited it. To check the signatures, the commitments and the rules "
    "for yourself, ask for the match record and run “pbem audit” on it."
)


def write_page(report: Report) -> bytes:
    style, script = ((files(__package__) / name).read_text("utf-8") for name in ("report.css", "report.js"))
    style, script = style + mapview.style(), mapview.as_one_script(script)
    policy = (
        f"default-src 'none'; img-src data:; style-src {policy_hash(style)}; script-src {policy_hash(script)}"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{report.title}: {report.subtitle}"),
        tag("style", style),
    )
    body = tag(
        "body",
        tag("header", tag("h1", report.title), tag("p", report.subtitle)),
        tag("main", _verdict(report), _replay(report), _luck(report.luck), _rolls(report)),
        tag("footer", tag("p", report.about), tag("p", _CAUTION)),
        tag("script", _data(report), type="application/json", id="data"),
        tag("script", script, type="module"),
    )
    page = tostring(tag("html", head, body, lang="en"), "unicode", method="html")
    return f"<!doctype html>\n{page}\n".encode()


def _verdict(report: Report) -> Element:
    first, *others = report.findings
    terms = [*report.players, ("Match id", report.match)]
    return tag(
        "section",
        tag("h2", f"{'✓' if report.passed else '✗'} {first}"),
        tag("ul", *(tag("li", finding) for finding in others)),
        tag("dl", *(part for who, key in terms for part in (tag("dt", who), tag("dd", tag("code", key))))),
        id="verdict",
        class_="passed" if report.passed else "failed",
    )


def _replay(report: Report) -> Element:
    last = str(len(report.steps) - 1)
    controls = tag(
        "div",
        tag("button", "◀", id="back", aria_label="Previous turn"),
        tag("input", type="range", id="slider", min="0", max=last, value=last, aria_label="Turn"),
        tag("button", "▶", id="forward", aria_label="Next turn"),
        tag("output", id="heading"),
        id="controls",
    )
    story = tag("div", *map(_step, report.steps), tag("dl", id="facts"), id="story")
    panes = [_map(report.replay), story] if report.replay else [story]
    return tag("section", tag("h2", "The match"), controls, tag("div", *panes, id="panes"))


def _map(replay: Replay) -> Element:
    return tag("figure", tag("div", id="map"), tag("figcaption", replay.notice))


def _step(step: Step) -> Element:
    lines = []
    for happening in step.happenings:
        text = f"{happening.text} (declared: not checked)" if happening.declared else happening.text
        line = tag("li", text)
        line.set("class", "phase" if happening.is_heading else "move" if happening.is_move else "deed")
        if happening.points:
            line.set("data-points", " ".join(f"{x},{y}" for x, y in happening.points))
        lines.append(line)
    parts = [tag("h3", step.title), tag("p", step.verdict, class_="quiet")]
    if step.comment:
        parts.append(tag("blockquote", step.comment))
    if step.draw:
        parts.append(tag("a", f"The proof of {step.draw.name}", href=f"#{_anchor(step.draw)}"))
    return tag("article", *parts, tag("ol", *lines))


def _luck(luck: Sequence[Tally]) -> Element:
    cards = [_tally(tally) for tally in luck] or [tag("p", "No dice have been rolled.")]
    return tag("section", tag("h2", "Dice statistics"), tag("div", *cards, id="luck"))


def _tally(tally: Tally) -> Element:
    dice = sum(tally.counts.values())
    summary = f"{dice:,} {'die' if dice == 1 else 'dice'}, mean {tally.mean:.2f}; fair dice average "
    parts = [tag("h3", f"{tally.side}: d{tally.faces}"), tag("p", f"{summary}{(tally.faces + 1) / 2:g}.")]
    if tally.faces <= _MOST_BARS:
        most = str(max(tally.counts.values()))
        counts = ((str(face), str(tally.counts.get(face, 0))) for face in range(1, tally.faces + 1))
        rows = (
            tag("tr", tag("th", face), tag("td", tag("progress", value=n, max=most)), tag("td", n))
            for face, n in counts
        )
        parts.append(tag("table", *rows))
    if dice >= _FEWEST_DICE:
        share = f"about {tally.chance:.0%}" if tally.chance >= 0.01 else "under 1%"
        parts.append(tag("p", f"Fair dice stray this far in {share} of matches.", class_="quiet"))
    return tag("div", *parts)


def _rolls(report: Report) -> Element:
    draws = [_draw(number, step.draw) for number, step in enumerate(report.steps) if step.draw]
    headings = tag("tr", *(tag("th", text) for text in ("For", "Side", "Dice", "Shown", "First n", "Proof")))
    return tag(
        "section",
        tag("h2", "Every roll, with its proof"),
        tag("p", _METHOD, class_="quiet"),
        tag("p", id="recomputed", role="status"),
        tag("table", tag("thead", headings), *draws, id="rolls", data_match=report.match),
    )


def _draw(step: int, draw: Draw) -> Element:
    title = tag("th", tag("a", f"{draw.name.capitalize()}, turn {step}", href=f"#turn-{step}"))
    if draw.receipt:
        title.append(tag("div", draw.receipt, class_="quiet"))
    rows = [tag("tr", title, tag("td", *(tag("code", link) for link in draw.links), colspan="5"))]
    for roll in draw.rolls:
        shown = " ".join(map(str, roll.shown))
        cells = (roll.label, roll.side, f"{len(roll.shown)}d{roll.faces}", shown, str(roll.ordinal), "")
        rows.append(tag("tr", *(tag("td", cell) for cell in cells)))
    return tag("tbody", *rows, id=_anchor(draw), data_number=str(draw.number))


def _anchor(draw: Draw) -> str:
    """Receipts count from 1 again under each keeper."""
    return f"receipt-{draw.links[1][:16]}" if draw.receipt else f"draw-{draw.number}"


def _data(report: Report) -> str:
    replay = report.replay
    data = {
        "board": replay and _picture(replay.board),
        "isTabletop": replay and replay.is_tabletop,
        "sprites": [_picture(sprite) for sprite in replay.sprites] if replay else [],
        "scenes": list(_scenes(report.steps)),
    }
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _picture(sprite: Sprite) -> dict[str, object]:
    kind = "png" if sprite.data.startswith(b"\x89PNG") else "jpeg"
    href, (width, height) = f"data:image/{kind};base64,{b64encode(sprite.data).decode()}", sprite.size
    return {"href": href, "width": width, "height": height}


def _scenes(steps: Sequence[Step]) -> Iterator[object]:
    """Each scene with only the tokens that differ from the one before; a token that has gone is null."""
    before: dict[str, Token] = {}
    for step in steps:
        now = step.scene.tokens if step.scene else {}
        changes = [(key, astuple(token)) for key, token in now.items() if before.get(key) != token]
        yield {
            "heading": step.scene.heading if step.scene else "This pbem cannot show the position",
            "facts": step.scene.facts if step.scene else (),
            "changes": [*changes, *((key, None) for key in before if key not in now)],
        }
        before = now
