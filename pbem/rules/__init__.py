"""The rules systems. Each is a package here that exports its `Game` as `GAME`."""

from importlib import import_module
from typing import Any

from pbem.engine.game import Game
from pbem.engine.pack import Pack
from pbem.engine.systems import SYSTEMS as SYSTEMS
from pbem.engine.systems import UNCHECKED as UNCHECKED
from pbem.errors import PbemError


class CannotJudge(PbemError):
    """This release lacks the rules that something was played under. That is nobody's fault."""

    reason = "cannot-judge"


def is_on_foreign_module(pack: Pack) -> bool:
    """Whether it is played on someone else's VASSAL module, and not on one that pbem draws."""
    return "module" in pack.data


def is_in_words(pack: Pack) -> bool:
    """Whether the match has no map, counters or module: its moves are what the players say."""
    return pack.data.get("text") is True


def rules_system(name: str, revision: int | None = None) -> type[Game[Any]]:
    """The rules that a pack names, which must have reached the given revision. All earlier ones are kept."""
    name = name or UNCHECKED
    if name not in SYSTEMS:
        raise CannotJudge(
            f"Cannot judge: this pbem has no rules system called {name!r}.",
            f"Upgrade pbem. This one has: {', '.join(SYSTEMS)}.",
        )
    game: type[Game[Any]] = import_module(f"{__name__}.{name}").GAME
    if revision is not None and not 1 <= revision <= game.revision:
        raise CannotJudge(
            f"Cannot judge: the match uses revision {revision} of the {name} rules, "
            f"and this pbem's latest is {game.revision}.",
            "Upgrade pbem.",
        )
    return game
