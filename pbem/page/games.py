"""What needs no match: a game's rules and files, and a look into any VASSAL file."""

from collections.abc import Callable
from pathlib import Path

from pbem.app import exporting
from pbem.app.inspection import GameContents, ModuleContents, inspect, without_secrets
from pbem.app.packs import export_values
from pbem.engine.packs import bundled_packs, load_pack, provenance
from pbem.errors import WrongUsage
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json
from pbem.rules import rules_system

routes = Routes()


@routes.get("/games/{game}/rules")
@routes.get("/projects/{project}/rules")
def rules(call: Call) -> Json:
    source = _source(call)
    pack = load_pack(source.game, source.values)
    return {
        "data": [tally._asdict() for tally in provenance(pack)],
        "rules": rules_system(pack.system).for_pack(pack).rules,
    }


@routes.get("/games/{game}/files/{kind}")
@routes.get("/projects/{project}/files/{kind}")
def game_file(call: Call) -> File:
    source, kind, scenario = _source(call), call.params["kind"], call.query.get("scenario")
    printing = exporting.Printing(_one_of(call.query.get("paper", exporting.PAPERS[0]), *exporting.PAPERS))
    writers: dict[str, Callable[[Path], exporting.Exported]] = {
        "module.vmod": lambda out: exporting.export_module(source, out),
        "counters.pdf": lambda out: exporting.export_counters(source, out, printing),
        "map.pdf": lambda out: exporting.export_map(source, scenario, out, printing),
        "map.png": lambda out: exporting.export_map(source, scenario, out, exporting.Printing()),
        "charts.pdf": lambda out: exporting.export_charts(source, out, printing),
        "order-of-battle.pdf": lambda out: exporting.export_order_of_battle(source, scenario, out, printing),
    }
    write = writers[_one_of(kind, *writers)]
    name = call.params.get("project") or source.game
    return File.written_by(lambda folder: write(folder / f"{name}-{kind}").files[0])


@routes.get("/games/{game}/values")
def values(call: Call) -> File:
    return File.written_by(lambda folder: folder / export_values(folder, _game_id(call))[0])


@routes.get("/inspect")
def look_inside(call: Call) -> Json:
    module = call.query.get("module")
    found = inspect(call.upload(call.query.get("file", "")), call.upload(module) if module else None)
    if isinstance(found, ModuleContents):
        return _about_module(found)
    return (
        _about_game(found)
        if isinstance(found, GameContents)
        else {"title": f"The label of {found.name}", "lists": {}}
    )


def _about_module(contents: ModuleContents) -> Json:
    module = contents.module
    lists = {
        "SHA-256": [contents.sha256],
        "Sides": module.sides,
        "Set-ups": [setup.full_name for setup in module.setups],
        "Maps": [map.name for map in module.maps],
        "Java code": ["It carries some, which VASSAL runs and pbem does not."] if module.has_java else [],
    }
    return {"title": f"The module {module.metadata.name} {module.metadata.version}", "lists": lists}


def _about_game(game: GameContents) -> Json:
    lists = {
        "Players": [f"{name}: {side}" for name, side in game.players],
        "Steps": [
            "; ".join([*map(str, step.changes), *(line.text for line in step.lines)]) for step in game.steps
        ],
        "Pieces": sorted(
            f"{it.map}, {it.place}: {it.name}" for it in without_secrets(game.pieces) if not it.invisible
        ),
    }
    kind = "log" if game.steps else "saved game"
    return {"title": f"A {kind} of {game.saved_from.name} {game.saved_from.version}", "lists": lists}


def _source(call: Call) -> exporting.GameSource:
    """One of the player's own, from the editor; or a bundled game, with any values that were uploaded."""
    if "project" in call.params:
        return exporting.GameSource(*call.window.shelf.project(call.params["project"]).source)
    values = call.query.get("values")
    return exporting.GameSource(_game_id(call), call.upload(values) if values else None)


def _game_id(call: Call) -> str:
    return _one_of(call.params["game"], *bundled_packs())


def _one_of(value: str, *known: str) -> str:
    if value not in known:
        raise WrongUsage(f"There is no {value[:40]!r} here.", f"Choose from: {', '.join(known)}.")
    return value
