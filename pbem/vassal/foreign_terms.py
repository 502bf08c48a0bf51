"""The terms of a match on someone else's module: a pack that pins the module and can name its places."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

from exporters.vassal.archive import LARGEST_MEMBER
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.logs import Replay
from exporters.vassal.foreign.looks import one_line
from exporters.vassal.foreign.module import Module, Setup, read_module, read_setup
from exporters.vassal.foreign.outline import write_outline
from exporters.vassal.saves import SavedGame, read_saved_game
from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Scenario, Side
from pbem.engine.packs import check_pack
from pbem.errors import PbemError
from pbem.files import read_file, slug
from pbem.instructions import FOREIGN_CAUTION
from pbem.next_steps import Action
from pbem.rules.unchecked.logs import lying_in
from pbem.rules.unchecked.state import ModuleTerms, module_of

_NEW_GAME = Setup("New game", "", "")
_NOT_SIDES = ("solo", "solitaire", "referee", "moderator")
_SAVED_GAME = "the inviter's saved game"
_PART = 10_000
_LONGEST_OUTLINE = 1_500_000


def module_pack(path: Path, setup: str | None, side: str) -> Pack:
    """`setup` is the name of one of the module's, or the path of a game saved from it."""
    try:
        module = read_module(path)
        if setup and setup.lower().endswith((".vsav", ".vlog")) and Path(setup).is_file():
            scenario = _saved_scenario(Path(setup))
        else:
            scenario = _scenario(path, _choose_setup(module, setup))
    except VassalError as error:
        raise _unreadable(path, error) from None
    terms = _terms(path, module)
    pack = Pack(
        slug(terms.name) or "module",
        terms.name,
        _sides(module, side),
        about=f"Played on the VASSAL module {terms.title}, SHA-256 {terms.sha256}. {FOREIGN_CAUTION}",
        scenarios=(scenario,),
        data={"module": msgspec.json.decode(msgspec.json.encode(terms))},
    )
    if faults := check_pack(pack):
        raise PbemError(f"No match can be made on {path}: {faults[0]}", "Choose another set-up.")
    return pack


def check_copy(pack: Pack, path: Path) -> None:
    """Refuse a module that is not the match's, and terms that say of it what it does not."""
    agreed = module_of(pack)
    assert agreed
    try:
        module = read_module(path)
        mine = _terms(path, module)
        if mine.sha256 != agreed.sha256:
            raise PbemError(
                f"The match is on {agreed.title} (SHA-256 {agreed.sha256[:12]}), "
                f"but {path} is {mine.title} (SHA-256 {mine.sha256[:12]}).",
                "Get the very file that your opponent has, or ask for an invitation on yours.",
                reason="other-module",
            )
        named = [setup for setup in (*module.setups, _NEW_GAME) if _title(setup) == pack.scenarios[0].title]
        saved = [scenario.title for scenario in pack.scenarios] == [_SAVED_GAME]
        if mine == agreed and (saved or any(pack.scenarios == (_scenario(path, s),) for s in named)):
            return
    except VassalError as error:
        raise _unreadable(path, error) from None
    raise PbemError(
        f"The invitation gives other grids or another set-up than {path} has.",
        "Check that you both have the latest pbem, then ask for a new invitation.",
        reason="bad-terms",
    )


def _terms(path: Path, module: Module) -> ModuleTerms:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    outline = write_outline(module.xml)
    if len(outline) > _LONGEST_OUTLINE:
        outline = "<maps/>"  # Places then go by their pixels.
    parts = tuple(outline[start : start + _PART] for start in range(0, len(outline), _PART))
    name = one_line(module.metadata.name, 100) or "Unnamed module"
    return ModuleTerms(name, one_line(module.metadata.version, 100), digest, parts)


def _scenario(path: Path, setup: Setup) -> Scenario:
    data = _position(read_setup(path, setup)) if setup.file else {}
    return Scenario(slug(setup.name) or "1", _title(setup), data=data)


def _saved_scenario(path: Path) -> Scenario:
    try:
        return Scenario(
            "saved", _SAVED_GAME, data=_position(read_saved_game(read_file(path, LARGEST_MEMBER)))
        )
    except VassalError as error:
        raise PbemError(f"{path} cannot be read: {error}.", "Save the game again in VASSAL.") from None


def _position(game: SavedGame) -> dict[str, Any]:
    return {"pieces": [list(piece) for piece in lying_in(Replay(game).finish())]}


def _title(setup: Setup) -> str:
    return one_line(setup.full_name, 200)


def _choose_setup(module: Module, asked: str | None) -> Setup:
    setups = module.setups or (_NEW_GAME,)
    wanted = fold(" ".join((asked or "").split()))
    named = [setup for setup in setups if wanted in (fold(one_line(setup.name, 200)), fold(_title(setup)))]
    found = named or [setup for setup in setups if wanted in fold(_title(setup))]
    if len(found) == 1 or (named and len(set(map(_title, named))) == 1):
        return found[0]
    problem = f"has several set-ups that fit {asked!r}" if found else f"has no set-up {asked!r}"
    choices = "; ".join(map(_title, (found or setups)[:60]))
    raise PbemError(
        f"The module {problem if asked else 'has several set-ups'}.",
        Action.CHOOSE_SETUP("Choose one:") + f"{choices}.",
    )


def _sides(module: Module, asked: str) -> tuple[Side, Side]:
    """The inviter's side and the other. Where a module lists more than two, the opponent has the rest."""
    names = [name for side in module.sides if fold(name := one_line(side, 60)) not in _NOT_SIDES]
    mine = next((name for name in names if fold(asked) in (fold(name), slug(name))), None)
    if mine is None and names:
        raise PbemError(f"The module has no side {asked!r}.", f"Choose one of: {', '.join(names)}.")
    mine = mine or one_line(asked, 60)
    others = [name for name in names if name != mine]
    theirs = others[0] if len(others) == 1 else "Opponent"
    ids = slug(mine) or "first", slug(theirs) or "second"
    return Side(ids[0], mine), Side(ids[1] if ids[1] != ids[0] else f"{ids[1]}-2", theirs)


def _unreadable(path: Path, error: VassalError) -> PbemError:
    return PbemError(
        f"{path} cannot be read: {error}.", "Give the .vmod file that VASSAL opens.", reason="bad-module"
    )
