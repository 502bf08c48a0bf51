"""The page itself. It is built as a tree, so nobody's text can become markup."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from exporters import mapview
from exporters.report.records import Draw, Replay, Report, Sprite, Step, Tally, Token

_MOST_BARS = 20
_FEWEST_DICE = 10
"""Below this many, the normal curve says little about a mean."""
_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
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
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", http_equiv="Content-Security-Policy", content=policy),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"{report.title}: {report.subtitle}"),
        _tag("style", style),
    )
    body = _tag(
        "body",
        _tag("header", _tag("h1", report.title), _tag("p", report.subtitle)),
        _tag("main", _verdict(report), _replay(report), _luck(report.luck), _rolls(report)),
        _tag("footer", _tag("p", report.about), _tag("p", _CAUTION)),
        _tag("script", _data(report), type="application/json", id="data"),
        _tag("script", script, type="module"),
    )
    page = tostring(_tag("html", head, body, lang="en"), "unicode", method="html")
    return f"<!doctype html>\n{page}\n".encode()


def _tag(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element that holds either text or other elements."""
    element = Element(tag, {key.strip("_").replace("_", "-"): value for key, value in attributes.items()})
    element.text = _HIDDEN.sub("\ufffd", "".join(part for part in content if isinstance(part, str)))
    element.extend(part for part in content if not isinstance(part, str))
    return element


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _verdict(report: Report) -> Element:
    first, *others = report.findings
    terms = [*report.players, ("Match id", report.match)]
    return _tag(
        "section",
        _tag("h2", f"{'✓' if report.passed else '✗'} {first}"),
        _tag("ul", *(_tag("li", finding) for finding in others)),
        _tag(
            "dl", *(part for who, key in terms for part in (_tag("dt", who), _tag("dd", _tag("code", key))))
        ),
        id="verdict",
        class_="passed" if report.passed else "failed",
    )


def _replay(report: Report) -> Element:
    last = str(len(report.steps) - 1)
    controls = _tag(
        "div",
        _tag("button", "◀", id="back", aria_label="Previous turn"),
        _tag("input", type="range", id="slider", min="0", max=last, value=last, aria_label="Turn"),
        _tag("button", "▶", id="forward", aria_label="Next turn"),
        _tag("output", id="heading"),
        id="controls",
    )
    story = _tag("div", *map(_step, report.steps), _tag("dl", id="facts"), id="story")
    panes = [_map(report.replay), story] if report.replay else [story]
    return _tag("section", _tag("h2", "The match"), controls, _tag("div", *panes, id="panes"))


def _map(replay: Replay) -> Element:
    return _tag("figure", _tag("div", id="map"), _tag("figcaption", replay.notice))


def _step(step: Step) -> Element:
    lines = []
    for happening in step.happenings:
        text = f"{happening.text} (declared: not checked)" if happening.declared else happening.text
        line = _tag("li", text)
        line.set("class", "phase" if happening.is_heading else "move" if happening.is_move else "deed")
        if happening.points:
            line.set("data-points", " ".join(f"{x},{y}" for x, y in happening.points))
        lines.append(line)
    parts = [_tag("h3", step.title), _tag("p", step.verdict, class_="quiet")]
    if step.comment:
        parts.append(_tag("blockquote", step.comment))
    if step.draw:
        parts.append(_tag("a", f"The proof of {step.draw.name}", href=f"#{_anchor(step.draw)}"))
    return _tag("article", *parts, _tag("ol", *lines))


def _luck(luck: Sequence[Tally]) -> Element:
    cards = [_tally(tally) for tally in luck] or [_tag("p", "No dice have been rolled.")]
    return _tag("section", _tag("h2", "Dice statistics"), _tag("div", *cards, id="luck"))


def _tally(tally: Tally) -> Element:
    dice = sum(tally.counts.values())
    summary = f"{dice:,} {'die' if dice == 1 else 'dice'}, mean {tally.mean:.2f}; fair dice average "
    parts = [_tag("h3", f"{tally.side}: d{tally.faces}"), _tag("p", f"{summary}{(tally.faces + 1) / 2:g}.")]
    if tally.faces <= _MOST_BARS:
        most = str(max(tally.counts.values()))
        counts = ((str(face), str(tally.counts.get(face, 0))) for face in range(1, tally.faces + 1))
        rows = (
            _tag("tr", _tag("th", face), _tag("td", _tag("progress", value=n, max=most)), _tag("td", n))
            for face, n in counts
        )
        parts.append(_tag("table", *rows))
    if dice >= _FEWEST_DICE:
        share = f"about {tally.chance:.0%}" if tally.chance >= 0.01 else "under 1%"
        parts.append(_tag("p", f"Fair dice stray this far in {share} of matches.", class_="quiet"))
    return _tag("div", *parts)


def _rolls(report: Report) -> Element:
    draws = [_draw(number, step.draw) for number, step in enumerate(report.steps) if step.draw]
    headings = _tag(
        "tr", *(_tag("th", text) for text in ("For", "Side", "Dice", "Shown", "First n", "Proof"))
    )
    return _tag(
        "section",
        _tag("h2", "Every roll, with its proof"),
        _tag("p", _METHOD, class_="quiet"),
        _tag("p", id="recomputed", role="status"),
        _tag("table", _tag("thead", headings), *draws, id="rolls", data_match=report.match),
    )


def _draw(step: int, draw: Draw) -> Element:
    title = _tag("th", _tag("a", f"{draw.name.capitalize()}, turn {step}", href=f"#turn-{step}"))
    if draw.receipt:
        title.append(_tag("div", draw.receipt, class_="quiet"))
    rows = [_tag("tr", title, _tag("td", *(_tag("code", link) for link in draw.links), colspan="5"))]
    for roll in draw.rolls:
        shown = " ".join(map(str, roll.shown))
        cells = (roll.label, roll.side, f"{len(roll.shown)}d{roll.faces}", shown, str(roll.ordinal), "")
        rows.append(_tag("tr", *(_tag("td", cell) for cell in cells)))
    return _tag("tbody", *rows, id=_anchor(draw), data_number=str(draw.number))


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
