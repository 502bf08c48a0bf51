"""A player's hand on the board in a browser. It knows where places lie, and only clicks, drags and reads."""

import json
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from tests.page.browser import PATIENCE

_DIRECT = build_opener(ProxyHandler({}))
_FIGURES = """() => [...document.querySelectorAll(".counter:not(.marker)")]
    .map(it => it.getBoundingClientRect()).map(it => [it.left, it.top, it.right, it.bottom])"""
_AWAIT = """([selector, patience]) => new Promise((done, fail) => {
    const timer = setTimeout(() => fail(new Error(`Nothing became ${selector}`)), patience);
    const look = () => {
        const board = document.querySelector(selector);
        if (board) [clearTimeout(timer), observer.disconnect(), done(board.dataset.mode)];
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, attributes: true });
    look();
})"""
SVG = ".map svg"
MARGIN = 90
"""Pixels along the map's edge in which its buttons and captions may be in the way."""


class Mouse:
    def __init__(self, tab, path):
        """`path` is that of the match or the practice game in the API."""
        self.tab, self.url = tab, urljoin(tab.url, f"api{path}/board")
        self.settle()
        self.layout = self._fetch("/setting")["layout"]

    @property
    def view(self):
        return self._fetch("")["view"]

    @property
    def heading(self):
        return self.tab.locator(".board aside h2").inner_text()

    @property
    def panel(self):
        return self.tab.locator(".board aside")

    @property
    def picked(self):
        return [
            it.get_attribute("data-unit") for it in self.panel.locator("[aria-pressed=true][data-unit]").all()
        ]

    def settle(self):
        """Wait until the board has done all that was asked, and say whether it shows play or a replay."""
        return self._await(".board[data-mode]:not([aria-busy])")

    def skip_replay(self):
        if self.settle() == "replay":
            self.tab.locator(".map").press("Escape")
            self.settle()

    def notice_arrival(self):
        """Have the page look now, and not at its next pulse, and wait until it shows a turn to play."""
        self.tab.evaluate("dispatchEvent(new Event('arrival'))")
        self._await(f".board[data-version='{self._fetch('')['version']}']:not([aria-busy])")

    def place_of(self, unit):
        return next(token["place"] for token in self.view["tokens"] if token["unit"] == unit)

    def stack_size(self, place):
        return sum(token["place"] == place for token in self.view["tokens"])

    def type(self, *keys):
        for key in keys:
            self.tab.locator(".map").press(key)
            self.settle()

    def offers(self, units):
        return self._fetch("/offers", {"units": units})["offers"]

    def is_on_map(self, place):
        return place in self.layout["centres"] or "," in place

    def figures_cover(self):
        """A test of whether a click on a point of the tabletop would now land on a unit."""
        boxes = self.tab.evaluate(_FIGURES) if self.layout["pixels_per_inch"] else []
        sheet = self.tab.locator(SVG).bounding_box()

        def is_covered(place):
            x, y = self._on_screen(place, sheet)
            return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)

        return is_covered

    def press(self, label):
        self.click_on(self.tab.locator(".board").get_by_role("button", name=label).first)

    def click_on(self, element):
        element.click(force=True)  # The board is still, so there is no need to watch it for two frames.
        self.settle()

    def click(self, place):
        self.tab.mouse.click(*self.find(place))
        self.settle()

    def drag(self, start, end):
        self.tab.mouse.move(*start)
        self.tab.mouse.down()
        self.tab.mouse.move(*end, steps=2)
        self.tab.mouse.up()
        self.settle()

    def find(self, place):
        """Where a place is on the screen, once the map has been dragged to show it."""
        frame = self.tab.locator(".map").bounding_box()
        low = frame["x"] + MARGIN, frame["y"] + MARGIN
        high = frame["x"] + frame["width"] - MARGIN, frame["y"] + frame["height"] - MARGIN
        middle = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
        at = self._on_screen(place)
        if not all(a <= it <= b for a, it, b in zip(low, at, high, strict=True)):
            self.tab.mouse.move(*middle)
            self.tab.mouse.down(button="middle")
            self.tab.mouse.move(*(2 * m - it for m, it in zip(middle, at, strict=True)))
            self.tab.mouse.up(button="middle")
        return self._on_screen(place)

    def _await(self, selector):
        return self.tab.evaluate(_AWAIT, [selector, PATIENCE])

    def _on_screen(self, place, sheet=None):
        layout, sheet = self.layout, sheet or self.tab.locator(SVG).bounding_box()
        if inch := layout["pixels_per_inch"]:
            inches = map(float, place.split(","))
            x, y = (origin + it * inch for origin, it in zip(layout["field"], inches, strict=False))
        else:
            x, y = layout["centres"][place]
        scale = sheet["width"] / layout["size"][0]
        return sheet["x"] + x * scale, sheet["y"] + y * scale

    def _fetch(self, path, body=None):
        origin = {"Origin": f"http://{urlsplit(self.url).netloc}"}
        with _DIRECT.open(Request(self.url + path, body and json.dumps(body).encode(), origin)) as answer:
            return json.load(answer)
