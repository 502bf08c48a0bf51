"""The board of a match or of practice. Both answer the same calls, each under its own path."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from msgspec import Struct

from pbem.app.board import armies, practice
from pbem.app.board.offers import Offer
from pbem.app.board.pictures import Pictures
from pbem.app.board.session import Session
from pbem.app.overview import check_unchanged, version_of
from pbem.engine.nodes import Event
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()

BoardHandler = Callable[[Call, Session], object]
_PATHS = ("/matches/{match}/board", "/practice/{practice}/board")


class Order(Struct):
    order: str
    remark: str = ""


class Pointing(Struct):
    units: list[str]
    place: str = ""
    others: list[str] = []
    via: list[str] = []


class Detailing(Struct):
    offers: list[Offer]
    chosen: dict[str, list[str]]


class Wanted(Struct):
    names: list[str]


class ArmyList(Struct):
    lines: list[str]
    added: armies.Purchase | None = None


class NewPractice(Struct):
    game: str
    scenario: str
    side: str


def _session(call: Call) -> AbstractContextManager[Session]:
    if "match" in call.params:
        return call.window.boards.of_match(call.match)
    return call.window.boards.of_practice(call.home, call.params["practice"])


def _on_any_board(add: Callable[[str], Callable[..., object]], path: str) -> Callable[[BoardHandler], None]:
    def adding(handler: BoardHandler) -> None:
        def with_session(call: Call) -> object:
            with _session(call) as session:
                if "match" in call.params and "seen" in call.query:  # It may have waited for another call.
                    check_unchanged(call.match, call.query["seen"])
                return handler(call, session)

        for board in _PATHS:
            add(board + path)(with_session)

    return adding


def _state(call: Call, session: Session, events: Sequence[Event] = ()) -> Json:
    version = version_of(call.match) if "match" in call.params else ""
    return {"version": version, "view": session.view(), "events": events}


@_on_any_board(routes.get, "")
def look(call: Call, session: Session) -> Json:
    return _state(call, session)


@_on_any_board(routes.get, "/setting")
def setting(call: Call, session: Session) -> object:
    return session.setting()


@_on_any_board(routes.post, "/sprites")
def sprites(call: Call, session: Session) -> object:
    return session.pictures.sprites(call.body(Wanted).names)


@_on_any_board(routes.post, "/offers")
def offers(call: Call, session: Session) -> object:
    pointing = call.body(Pointing)
    return session.offers(pointing.units, pointing.place, pointing.others, pointing.via)


@_on_any_board(routes.post, "/stack")
def stack(call: Call, session: Session) -> object:
    return session.stack_offers(call.body(Pointing).units)


@_on_any_board(routes.post, "/details")
def details(call: Call, session: Session) -> object:
    detailing = call.body(Detailing)
    return session.with_details(detailing.offers, detailing.chosen)


@_on_any_board(routes.get, "/sights")
def sights(call: Call, session: Session) -> object:
    return session.sights(call.query.get("unit", ""), call.query.get("place", ""))


@_on_any_board(routes.get, "/areas")
def areas(call: Call, session: Session) -> object:
    return session.areas()


@_on_any_board(routes.get, "/features")
def features(call: Call, session: Session) -> object:
    return session.features(call.query.get("place", ""))


@_on_any_board(routes.get, "/replay/{chapter:int}")
def replay(call: Call, session: Session) -> object:
    return session.replay(int(call.params["chapter"]))


@_on_any_board(routes.get, "/army")
def catalogue(call: Call, session: Session) -> object:
    return armies.catalogue_of(session.board.game(), session.board.side())


@_on_any_board(routes.post, "/army")
def price_list(call: Call, session: Session) -> object:
    army = call.body(ArmyList)
    return armies.price_list(session.board.game(), session.board.side(), army.lines, army.added)


@_on_any_board(routes.post, "/order")
def order(call: Call, session: Session) -> Json:
    given = call.body(Order)
    return _state(call, session, session.order(given.order, given.remark))


@_on_any_board(routes.post, "/undo")
def undo(call: Call, session: Session) -> Json:
    session.board.undo()
    return _state(call, session)


@_on_any_board(routes.post, "/roll")
def roll(call: Call, session: Session) -> Json:
    session.board.roll()
    return _state(call, session)


def _pictures(call: Call) -> Pictures:
    """The board is not held while its map is drawn."""
    with _session(call) as session:
        return session.pictures


@routes.post("/matches/{match}/board/map")
@routes.post("/practice/{practice}/board/map")
def paint(call: Call) -> None:
    _pictures(call).paint(call.body(Wanted).names)


@routes.get("/matches/{match}/board/map/{tile}")
@routes.get("/practice/{practice}/board/map/{tile}")
def tile(call: Call) -> File:
    return File(_pictures(call).tile(call.params["tile"]), "image/jpeg", lasting=True)


@routes.get("/practice")
def list_practice(call: Call) -> object:
    return practice.practice_games(call.home)


@routes.post("/practice")
def start_practice(call: Call) -> Json:
    wanted = call.body(NewPractice)
    name = practice.start_practice(call.home, wanted.game, wanted.scenario, wanted.side)
    call.window.boards.forget_practice(name)
    return {"name": name}


@routes.post("/practice/{practice}/again")
def start_again(call: Call) -> None:
    name = call.params["practice"]
    with _session(call) as session:
        practice.start_again(call.home, name, session.board)
    call.window.boards.forget_practice(name)


@routes.post("/matches/{match}/copy")
def copy_position(call: Call) -> Json:
    with _session(call) as session:
        name = practice.copy_position(call.home, call.match.name, session.board)
    call.window.boards.forget_practice(name)
    return {"name": name}
