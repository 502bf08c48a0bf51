"""The board of the largest game in Chromium: opening a match, lighting a stack's reach, and panning."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import quote

from pbem.engine.packs import load_pack
from pbem.match.draft import drafting
from pbem.match.match import Match
from pbem.match.self_play import SelfPlay

if TYPE_CHECKING:
    from playwright import sync_api

PHASE = "Axis Movement Phase"
OPENINGS = 3
CLICKS = 20
FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]

_MAP_IS_LOADED = (
    """() => Promise.all([...document.querySelectorAll(".ground image")].map((tile) => tile.decode()))"""
)
_TIME_NEXT_CLICK = """() => { window.lit = new Promise((done) => addEventListener("pointerup", (click) => {
    const stop = () => done(performance.now() - click.timeStamp);
    const painted = () => requestAnimationFrame(() => setTimeout(stop));
    new MutationObserver(painted).observe(document.querySelector(".reach"), { childList: true });
}, { once: true, capture: true })) }"""
_READY_IN_VIEW = """() => [...document.querySelectorAll(".counter.ready:last-child")]
    .map((counter) => counter.getBoundingClientRect())
    .map((box) => [box.x + box.width / 2, box.y + box.height / 2])
    .filter(([x, y]) => document.elementFromPoint(x, y)?.closest(".counter"))"""
_PAN = """async () => {
    const [map, frames, began] = [document.querySelector(".map"), 240, performance.now()];
    for (let frame = 0; frame < frames; frame++) {
        const [clientX, clientY] = [500 + 400 * Math.sin(frame / 40), 400 + 700 * Math.sin(frame / 60)];
        map.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        await new Promise(requestAnimationFrame);
    }
    return 1000 * frames / (performance.now() - began);
}"""


def run() -> None:
    from playwright.sync_api import sync_playwright

    with (
        TemporaryDirectory() as folder,
        closing(SelfPlay(Path(folder), load_pack("wwm42"), "1", "axis")) as pair,
        sync_playwright() as playwright,
    ):
        match = _play_until_movement(pair)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        openings = []
        for number in range(1 + OPENINGS):
            with (
                _served(match.home.folder) as url,
                browser.new_context(viewport={"width": 1366, "height": 768}) as context,
            ):
                tab = context.new_page()
                tab.wait_for_timeout(2000)  # A new window is busy with itself at first.
                openings.append(_open(tab, f"{url}#/match/{quote(match.name)}"))
                if number == OPENINGS:
                    clicks = _click_stacks(tab)
                    _pan(tab)  # It draws the ground that comes into view, which is done only once.
                    frames = _pan(tab)
        first, *later = openings
        print(f"opening a match     {median(later):6.2f} s, and {first:.2f} s when the map is first drawn")
        print(f"reachable hexes lit {median(clicks):6.0f} ms, and {max(clicks):.0f} at most of {len(clicks)}")
        print(f"panning             {frames:6.0f} frames a second")


def _play_until_movement(pair: SelfPlay) -> Match:
    axis = pair.matches[0]
    while axis.game().position().phase != PHASE:
        if pair.writer is axis:
            with drafting(axis) as draft:
                if not draft.is_finished:
                    draft.order(draft.game.suggest(draft.enclosure()))
                    continue
        pair.exchange()
    return axis


@contextmanager
def _served(home: Path) -> Iterator[str]:
    """The address of a new `pbem open`, which has loaded no game."""
    command = [sys.executable, "-m", "pbem", "open", "--no-browser", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PBEM_HOME": str(home)}
    ) as server:
        assert server.stdout
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def _open(tab: "sync_api.Page", address: str) -> float:
    """Seconds until the counters and the map in view are there, from a new server and browser cache."""
    began = time.perf_counter()
    tab.goto(address)
    tab.wait_for_selector(".board[data-mode]", timeout=120_000)
    tab.wait_for_selector(".ground:not([aria-busy]) image", timeout=120_000)
    tab.evaluate(_MAP_IS_LOADED)
    return time.perf_counter() - began


def _click_stacks(tab: "sync_api.Page") -> list[float]:
    """Milliseconds from each click to the frame that shows the reach."""
    times = []
    for index in range(CLICKS):
        tab.locator(".map").press("Escape")
        tab.wait_for_selector(".board[data-mode=play]:not([aria-busy])")
        stacks = tab.evaluate(_READY_IN_VIEW)
        tab.mouse.move(*stacks[index % len(stacks)])
        tab.wait_for_timeout(150)
        tab.evaluate(_TIME_NEXT_CLICK)
        tab.mouse.down()
        tab.mouse.up()
        times.append(tab.evaluate("window.lit"))
    return times


def _pan(tab: "sync_api.Page") -> float:
    tab.mouse.move(500, 400)
    tab.mouse.down(button="middle")
    rate = float(tab.evaluate(_PAN))
    tab.mouse.up(button="middle")
    tab.wait_for_selector(".ground:not([aria-busy])", timeout=120_000)
    return rate
