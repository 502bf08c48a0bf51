"""The player's own copies of foreign modules. One that was given before need not be given again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem.engine.pack import Pack
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.match import Match
from pbem.match.profile import Profile
from pbem.next_steps import Action
from pbem.rules.unchecked.game import Unchecked
from pbem.rules.unchecked.state import ModuleTerms, module_of
from pbem.vassal.foreign_terms import check_copy, check_version


def check_module(home: Profile, pack: Pack, path: Path | None, *, is_format_1: bool = False) -> None:
    """Check the player's copy of a pack's module against all that the pack says of it."""
    module = module_of(pack)
    assert module
    with own_copy(home, module, path) as copy:
        check_copy(pack, copy, is_format_1=is_format_1)


def copy_for(match: Match, path: Path | None = None) -> Path:
    """The player's copy of the version that a match is on now."""
    game = match.game()
    assert isinstance(game, Unchecked)
    with own_copy(match.home, game.logs.module, path) as copy:
        check_version(game.logs.module, copy, is_format_1=game.edition.is_format_1)
    return copy


@contextmanager
def own_copy(home: Profile, module: ModuleTerms, path: Path | None) -> Iterator[Path]:
    """The file to check. It is remembered if the block ends without an error."""
    note = home.folder / "modules" / module.sha256
    if path is None and note.exists():
        path = Path(note.read_text("utf-8", "surrogateescape"))
        path = path if path.exists() else None
    if path is None:
        raise PbemError(
            f"The match needs your own copy of the VASSAL module {module.title}.",
            Action.CHOOSE_MODULE("Try again, and name your copy."),
            reason="needs-module",
        )
    yield path
    remember_copy(home, module, path)


def remember_copy(home: Profile, module: ModuleTerms, path: Path) -> None:
    write_file(
        home.folder / "modules" / module.sha256, str(path.absolute()).encode("utf-8", "surrogateescape")
    )
