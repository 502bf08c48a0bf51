"""The web page of a match, as written and as a browser shows it."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.html
import pytest
from msgspec.structs import replace

from pbem.app.report import write_report
from pbem.engine.packs import load_pack
from pbem.match.audit import audit
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.record import Record, record_of
from pbem.match.self_play import SelfPlay
from pbem.resources import ASSETS
from pbem.vassal.board import lay_out
from tests.packs.helpers import pbem

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium to open the page")

MARKUP = "</script><img src=x onerror=alert(1)><!--"
STARTER = load_pack(ASSETS / "starter")
PACK = replace(STARTER, title=MARKUP, units=tuple(replace(unit, front=MARKUP) for unit in STARTER.units))
TURNS = [
    ["move 7 to 0204 0304", f"roll 12d6: {MARKUP}", "roll d100: weather", "end"],
    ["eliminate Guards", "roll 2d6: counterattack", "end"],
    ["move 7 to 0404", "end"],
]


@pytest.fixture(scope="module")
def record(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Record]:
    self_play = SelfPlay(tmp_path_factory.mktemp("match"), PACK, "1")
    for orders in TURNS:
        writer, reader = self_play.writer, self_play.reader
        with drafting(writer) as draft:
            for order in orders:
                draft.order(order)
        sign_turn(writer, MARKUP)
        assert not receive(reader.home, [writer.outbox()[-1].text], only=reader)[0].error
    yield record_of(self_play.writer)
    self_play.close()


@pytest.fixture(scope="module")
def page(record: Record) -> bytes:
    return write_report(audit(record, positions=True))


def parse(page: bytes) -> Any:
    return lxml.html.fromstring(page.decode())


def in_browser(folder: Path, page: bytes, fragment: str = "") -> Any:
    """The page once its script has run. It is a local file, and no host name resolves."""
    (folder / "report.html").write_bytes(page)
    flags = [
        *("--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={folder / 'profile'}"),
        *("--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
        *("--enable-logging=stderr", "--virtual-time-budget=5000", "--dump-dom"),
    ]
    address = (folder / "report.html").as_uri() + fragment
    run = subprocess.run([str(CHROMIUM), *flags, address], capture_output=True, check=True, timeout=120)
    assert b":CONSOLE" not in run.stderr
    return parse(run.stdout)


def test_the_page_refers_to_no_other_file_and_text_stays_text(page: bytes) -> None:
    tree = parse(page)
    assert all(link.startswith("#") for _, _, link, _ in tree.iterlinks())
    assert not tree.findall(".//img")
    assert len(tree.findall(".//script")) == 2
    assert tree.findtext(".//h1").startswith(MARKUP)
    assert tree.findtext(".//blockquote") == MARKUP


def test_the_page_has_each_roll_each_sides_luck_and_the_verdict(record: Record, page: bytes) -> None:
    tree, rolls = parse(page), audit(record).rolls
    assert len(rolls) == 3
    assert tree.xpath("//*[@id='rolls']//tr/td[4]/text()") == [" ".join(map(str, r.shown)) for r in rolls]
    assert set(tree.xpath("//*[@id='rolls']//code/text()")) == {link for r in rolls for link in r.links}
    assert tree.xpath("//*[@id='luck']//h3/text()") == ["Blue: d6", "Blue: d100", "Red: d6"]
    assert "The audit passes" in tree.get_element_by_id("verdict").text_content()
    assert "NOT checked" in tree.get_element_by_id("verdict").text_content()


def test_a_record_that_was_altered_gives_a_page_that_says_so(record: Record, tmp_path: Path) -> None:
    (tmp_path / "cut.json").write_bytes(replace(record, chain=record.chain[:2] + record.chain[3:]).encode())
    result = pbem("export", "report", tmp_path / "cut.json", "-o", tmp_path / "cut.html")
    verdict = parse((tmp_path / "cut.html").read_bytes()).get_element_by_id("verdict")
    assert "The audit FAILS after turn 1" in result.output
    assert verdict.get("class") == "failed"


@needs_chromium
@pytest.mark.parametrize(("fragment", "hex", "pieces"), [("#turn-1", "0304", 6), ("", "0404", 5)])
def test_a_browser_shows_the_position_of_the_chosen_turn(
    tmp_path: Path, page: bytes, fragment: str, hex: str, pieces: int
) -> None:
    tree = in_browser(tmp_path, page, fragment)
    tokens = {token.findtext("title"): token.get("transform") for token in tree.find_class("counter")}
    assert len(tokens) == pieces
    assert tokens[f"7 {MARKUP} at {hex}"] == "translate({} {})".format(*lay_out(PACK).centres[hex])
    assert len(tree.xpath("//article[not(@hidden)]")) == 1
    assert tree.get_element_by_id("recomputed").text.endswith("links: 3. Rolls that differ: 0.")


@needs_chromium
def test_the_slider_and_the_buttons_move_through_the_match(tmp_path: Path, page: bytes) -> None:
    acts = b"<script type=module>slider.value = 0; slider.oninput(); forward.click()</script>"
    tree = in_browser(tmp_path, page.replace(b"Content-Security-Policy", b"none") + acts)
    assert tree.xpath("//article[not(@hidden)]/h3/text()") == ["Turn file 1, from Blue player"]
    assert len(tree.find_class("arrow")) == 1


@needs_chromium
def test_a_browser_catches_a_die_that_was_changed_in_the_page(tmp_path: Path, page: bytes) -> None:
    tree = in_browser(tmp_path, page.replace(b"<td>2d6</td><td>", b"<td>2d6</td><td>6"))
    assert tree.get_element_by_id("recomputed").text.endswith("Rolls that differ: 1.")
