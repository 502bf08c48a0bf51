"""Every bundled game goes out to VASSAL and comes back."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pytest

from exporters.vassal.saves import read_saved_game
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Chance, Decision
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack
from pbem.rules import rules_system
from pbem.vassal.incoming import play_file
from pbem.vassal.incoming.opening import check_start
from pbem.vassal.incoming.screen import Screen
from pbem.vassal.menus import Menus
from pbem.vassal.module import build_module
from pbem.vassal.outgoing import Happening, write_log
from pbem.vassal.places import MAIN_MAP, Places
from pbem.vassal.setups import SETUP, set_up, setup_title, suggestion
from tests.needs import needs_vassal, on_demand
from tests.vassal.mouse import Mouse
from tests.vassal.player import Table, outline, play_at_vassal
from tests.vassal.positions import mouse_at, orders
from tests.vassal.probe import assert_shows, probe

every_game = pytest.mark.parametrize("id", bundled_packs())
pack_of = cache(load_pack)


@pytest.fixture(scope="module")
def modules(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("modules")


def module_of(pack: Pack, folder: Path) -> Path:
    path = folder / f"{pack.id}.vmod"
    if not path.exists():
        path.write_bytes(build_module(pack))
    return path


class Play:
    """A game in which the built-in player has both sides."""

    def __init__(self, pack: Pack, **options: str) -> None:
        self.game = rules_system(pack.system)(pack, pack.scenarios[0].id, options)
        self.game.start()
        self._enclosures: dict[str, Enclosure] = defaultdict(Enclosure)
        self._luck = Random(1)

    @property
    def enclosure(self) -> Enclosure:
        node = self.game.node()
        assert isinstance(node, Decision)
        return self._enclosures[node.side]

    def forced(self) -> Iterator[Happening]:
        """Dice, and the orders that no person gives, up to the next decision."""
        game = self.game
        while True:
            node = game.node()
            if isinstance(node, Chance):
                dice = [tuple(self._luck.randint(1, r.faces) for _ in range(r.dice)) for r in node.rolls]
                yield game.roll(dice), game.position()
            elif isinstance(node, Decision) and (order := game.automatic(self.enclosure)):
                yield game.order(order, self.enclosure).events, game.position()
            else:
                return

    def beats(self, orders: int) -> Iterator[Happening]:
        for _ in range(orders):
            yield from self.forced()
            if isinstance(self.game.node(), Decision):
                yield (
                    self.game.order(self.game.suggest(self.enclosure), self.enclosure).events,
                    self.game.position(),
                )
        yield from self.forced()

    def log_into_play(self, orders: int) -> bytes:
        """A log of the whole set-up, and of this many orders after it."""
        start, happenings = self.game.position(), list[Happening]()
        while self.game.position().turn == SETUP:
            happenings += self.beats(1)
        happenings += self.beats(orders)
        return write_log(self.game, start, happenings, suggest=True)

    def read(self, log: bytes) -> list[str]:
        places = Places(self.game.pack, (), self.game.tabletop())
        return orders(play_file(Table(self.game, self.enclosure), log, places))


@every_game
def test_menus_can_be_told_apart(id: str) -> None:
    menus = Menus.of(rules_system(pack_of(id).system))
    for labels in ([menu.label for menu in menus.commands], [button.label for button in menus.toolbar]):
        assert len(set(labels)) == len(labels)
    assert len(menus.buttons) == len(menus.toolbar)


@every_game
def test_a_log_steps_to_the_position_and_the_next_turn_comes_back(id: str) -> None:
    play = Play(pack_of(id))
    log, game = play.log_into_play(20), play.game
    screen = Screen(Places(game.pack, (), game.tabletop()), game.units())
    screen.open(read_saved_game(log).commands())
    check_start(screen, game, (), is_log=True)
    mouse = Mouse(game, log)
    goal, _ = play_at_vassal(game, mouse, play.enclosure)
    assert play.read(mouse.log())
    assert outline(game) == outline(goal)


@on_demand
@every_game
def test_play_needs_no_typed_order(id: str) -> None:
    play, typed = Play(pack_of(id)), list[str]()
    game = play.game
    for _ in range(60):
        list(play.forced())
        if not isinstance(game.node(), Decision):
            break
        mouse = mouse_at(game)
        goal, order = play_at_vassal(game, mouse, play.enclosure)
        if order:
            typed.append(order)
            list(play.beats(1))
        else:
            play.read(mouse.log())
            assert outline(game) == outline(goal)
    assert typed == []


@needs_vassal
@every_game
def test_vassal_opens_every_set_up_and_names_every_hex(id: str, modules: Path) -> None:
    pack = pack_of(id)
    centres = Places(pack).board.centres
    queries = [part for x, y in centres.values() for part in ("--locate", f"{MAIN_MAP}:{x},{y}")]
    for scenario in pack.scenarios:
        game = set_up(pack, scenario.id)
        report = probe(module_of(pack, modules), "--setup", setup_title(game), *queries)
        assert_shows(report, game)
        assert [found["location"] for found in report["located"]] == list(centres)


@needs_vassal
@every_game
def test_a_turn_goes_through_vassal(id: str, modules: Path, tmp_path: Path) -> None:
    play, theirs, mine = Play(pack_of(id)), tmp_path / "theirs.vlog", tmp_path / "mine.vlog"
    theirs.write_bytes(play.log_into_play(20))
    game: Game[Any] = play.game
    module = module_of(game.pack, modules)
    assert_shows(probe(module, "--load", theirs), game, suggestion(game))
    mouse = Mouse(game, theirs.read_bytes())
    goal, _ = play_at_vassal(game.copy(), mouse, play.enclosure)
    probe(module, "--load", theirs, *mouse.arguments, "--log", mine)
    assert play.read(mine.read_bytes())
    assert outline(game) == outline(goal)
