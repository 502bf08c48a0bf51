"""A player who gives orders at random, and only by clicking what the board offers."""

from collections import Counter

ORDERS_IN_A_PHASE = 2


class Clicker:
    def __init__(self, mouse, random, orders_in_a_phase=ORDERS_IN_A_PHASE):
        self.mouse, self.random, self.orders_in_a_phase = mouse, random, orders_in_a_phase
        self.given = Counter()
        """How many orders of each verb it has set out to give."""
        self._in_phase = Counter()

    def play(self, is_done=lambda view: False):
        """Until it is another's move, or `is_done`. Every step must change the game. Gives the last view."""
        self.mouse.skip_replay()
        view = self.mouse.view
        while view["waiting"] in ("orders", "roll") and not is_done(view):
            offer = self._choose(view) if view["waiting"] == "orders" else None
            if offer:
                self._give(offer, view)
            else:
                self.mouse.press("Roll the dice")
            self.mouse.skip_replay()
            before, view = view, self.mouse.view
            assert view != before, (
                f"{offer} did nothing in {view['heading']}: {self.mouse.panel.inner_text()}"
            )
            assert not self.mouse.tab.locator(".notice .error").count()
        return view

    def _choose(self, view):
        by_verb = {}
        for offer in view["offers"]:
            by_verb.setdefault(offer["verb"], []).append(offer)
        assert by_verb, f"{view['heading']} is a dead end."
        self._in_phase[view["heading"]] += 1
        others = sorted(by_verb.keys() - {"end", "queue"})
        is_enough = self._in_phase[view["heading"]] > self.orders_in_a_phase or "Set-up" in view["heading"]
        if "auto" in by_verb:
            verb = "auto"
        elif "end" in by_verb and (is_enough or not others):
            verb = "end"
        else:
            verb = min(others, key=lambda verb: (self.given[verb], verb != "move", self.random.random()))
        self.given[verb] += 1
        return by_verb[verb][0] if verb == "end" else self.random.choice(by_verb[verb])

    def _give(self, offer, view):
        mouse, panel = self.mouse, self.mouse.panel
        places = {token["unit"]: token["place"] for token in view["tokens"] if token["unit"]}
        while panel.get_by_role("button", name="Cancel", exact=True).count():
            mouse.click_on(panel.get_by_role("button", name="Cancel", exact=True))
        end = offer["path"][-1] if offer["path"] else ""
        if offer["verb"] == "end":
            mouse.click_on(panel.locator("footer .primary"))
        elif offer["verb"] == "attack":
            mouse.click(offer["target"])
        elif offer["units"] and mouse.is_on_map(end) and not (offer["target"] or view["choice"]):
            self._go(offer, places[offer["units"][0]])
        elif offer["units"] and mouse.layout["pixels_per_inch"] and not view["choice"]:
            self._give_to_figure(offer, places)
        else:
            self._press_listed(offer)
        if (aimed := panel.locator(".aimed .offer")).count():
            mouse.click_on(aimed.first)

    def _go(self, offer, start):
        """Pick the unit or its stack on the map, or else from the list, and click where it is to go."""
        mouse, verb = self.mouse, offer["verb"]
        if verb == "move":
            mouse.click(start)
            picked = mouse.picked
        elif mouse.layout["pixels_per_inch"]:
            self._pick_figure(offer)
            picked = offer["units"]
        else:
            self._press_listed(offer, ", ".join(offer["units"]))
            picked = offer["units"]
        assert picked, f"A click on {start} picked nothing: {mouse.panel.inner_text()}"
        offers = mouse.offers(picked)
        lit = [it["path"][-1] for it in offers if it["verb"] == verb and it["path"] and not it["target"]]
        is_covered = mouse.figures_cover()
        if onward := [place for place in lit if place != start and not is_covered(place)]:
            mouse.click(self.random.choice(onward))
        elif lit == [start]:
            mouse.click_on(mouse.panel.locator(f"button[data-verb='{verb}']"))
        elif lit:
            mouse.click(lit[0])
        elif mouse.layout["pixels_per_inch"]:
            mouse.click(offer["path"][-1])
        else:
            mouse.press("Cancel")
            self._press_listed(offer, ", ".join(offer["units"]))
            mouse.click(offer["path"][-1])

    def _pick_figure(self, offer):
        mouse, (unit, *_) = self.mouse, offer["units"]
        if (counter := mouse.panel.locator(f"[data-unit='{unit}']")).count():
            mouse.click_on(counter)
        else:
            mouse.click(mouse.place_of(unit))
        if (way := mouse.panel.locator(".chips").get_by_text(offer["verb"].capitalize(), exact=True)).count():
            mouse.click_on(way)

    def _give_to_figure(self, offer, places):
        mouse = self.mouse
        if mouse.panel.locator(f"button[data-verb='{offer['verb']}']").count():
            return self._press_listed(offer)
        self._pick_figure(offer)
        if offer["target"] in places:
            return mouse.click(places[offer["target"]])
        return mouse.click_on(mouse.panel.locator(f"button[data-verb='{offer['verb']}']").first)

    def _press_listed(self, offer, label=""):
        panel, verb = self.mouse.panel, offer["verb"]
        buttons = panel.locator(f"button[data-verb='{verb}']")
        button = buttons.filter(has_text="" if verb == "bid" else label or offer["label"]).first
        if not button.is_visible():
            panel.locator(f"details[data-verb='{verb}'] summary").last.click()
        self.mouse.click_on(button)
