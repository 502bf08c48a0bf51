"""Inviting an opponent, and accepting an invitation."""

from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from msgspec import Struct

from pbem.app import invitations, starting
from pbem.app.inspection import ModuleContents, inspect
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack, provenance
from pbem.errors import PbemError, WrongUsage
from pbem.page.news import news_of
from pbem.page.routes import Call, Routes
from pbem.page.wording import Json
from pbem.rules import rules_system

routes = Routes()


class Invitation(Struct):
    """Of a bundled `game` or an editor's `project`, on an uploaded `module`, or in words under a `title`."""

    side: str
    to: str
    game: str = ""
    project: str = ""
    scenario: str = ""
    options: dict[str, str] = {}
    values: str = ""
    module: str = ""
    extensions: str = ""
    setup: str = ""
    saved_game: str = ""
    title: str = ""
    against: str = ""
    by_bid: str = ""
    """If it is set, `side` and `against` are the two sides to bid for."""
    keeper: str = ""
    move_limit: str = ""
    match_limit: str = ""
    referee: str = ""
    comment: str = ""


class Acceptance(Struct):
    module: str = ""
    extensions: str = ""


@routes.get("/games")
def games(_: Call) -> list[Json]:
    return [_game(id) for id in bundled_packs()]


@routes.get("/modules/{upload}")
def module_choices(call: Call) -> Json:
    path, extensions = call.upload(call.params["upload"]), call.query.get("extensions")
    found = inspect(call.module(call.params["upload"], extensions) if extensions else path)
    if not isinstance(found, ModuleContents):
        raise PbemError(f"{path} is not a VASSAL module.", "Choose the .vmod file.", reason="bad-module")
    module = found.module
    return {
        "title": f"{module.metadata.name} {module.metadata.version}",
        "sides": module.sides,
        "setups": [setup.full_name for setup in module.setups],
    }


@routes.post("/matches")
def invite(call: Call) -> Json:
    new, home = call.body(Invitation), call.home
    offer = starting.Offer(new.side, new.to, new.scenario, new.options, new.comment, new.keeper.strip())
    offer = replace(
        offer, move_limit=new.move_limit, match_limit=new.match_limit, referee=new.referee.strip()
    )
    if new.by_bid:
        offer = replace(offer, side=starting.BY_BID, between=(new.side, new.against))
    if new.module:
        setup = _saved_game(call.upload(new.saved_game)) if new.saved_game else new.setup or None
        started = starting.start_foreign_match(home, call.module(new.module, new.extensions), offer, setup)
    elif new.project:
        game, values = call.window.shelf.project(new.project).source
        started = starting.start_match(home, game, offer, values)
    elif not new.game:
        started = starting.start_text_match(home, new.title, offer, new.against)
    elif new.game in bundled_packs():
        started = starting.start_match(home, new.game, offer, call.upload(new.values) if new.values else None)
    else:
        raise WrongUsage(f"There is no bundled game {new.game!r}.", "Choose one from the list.")
    return {"name": started.match.name}


@routes.get("/invitations/{id}")
def terms(call: Call) -> Json:
    waiting, in_full = invitations.read_terms(call.home, call.params["id"])
    return asdict(waiting) | asdict(in_full)


@routes.post("/invitations/{id}/accept")
def accept(call: Call) -> Json:
    given = call.body(Acceptance)
    module = call.module(given.module, given.extensions) if given.module else None
    incoming = invitations.accept_invitation(call.home, call.params["id"], module)
    if not incoming.matches:
        raise incoming.errors[0] if incoming.errors else _accepted_before()
    _, *later_files = news_of(incoming)
    return {"name": incoming.matches[0].name, "news": later_files}


@routes.post("/invitations/{id}/discard")
def discard(call: Call) -> None:
    invitations.discard_invitation(call.home, call.params["id"])


def _saved_game(path: Path) -> str:
    if path.suffix not in (".vsav", ".vlog"):
        raise PbemError(
            f"{path} is not a saved game.", "Choose a .vsav or .vlog file.", reason="bad-vassal-file"
        )
    return str(path)


def _accepted_before() -> PbemError:
    return PbemError(
        "You have accepted this before.", "To rebuild the match, drop all its mail here, sent and received."
    )


@cache
def _game(id: str) -> Json:
    return game_json(load_pack(id))


def game_json(pack: Pack) -> Json:
    system = rules_system(pack.system).for_pack(pack)
    return {
        "id": pack.id,
        "title": pack.title,
        "about": pack.about,
        "rules_checked": bool(pack.system),
        "has_stand_ins": any(tally.stand_in for tally in provenance(pack)),
        "scenarios": [{"id": scenario.id, "title": scenario.title} for scenario in pack.scenarios],
        "sides": pack.sides,
        "options": system.choices,
    }
