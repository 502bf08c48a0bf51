"""The terms of a match on someone else's module: a pack that pins the module and can name its places."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from exporters.vassal.archive import LARGEST_MEMBER
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases, is_alias
from exporters.vassal.foreign.extensions import active_extensions, extension_folder
from exporters.vassal.foreign.logs import without_disguises
from exporters.vassal.foreign.module import Module, Setup, read_module, read_setup
from exporters.vassal.foreign.notes import take_private_notes
from exporters.vassal.foreign.outline import write_outline
from exporters.vassal.foreign.passwords import find_passwords
from exporters.vassal.foreign.words import one_line
from exporters.vassal.pieces import with_nested_traits
from exporters.vassal.saves import SavedGame, at_end, read_saved_game
from pbem.engine.attachments import Attachments
from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Scenario, Side
from pbem.engine.packs import check_pack
from pbem.errors import PbemError, WrongUsage
from pbem.files import read_file, slug
from pbem.instructions import FOREIGN_CAUTION
from pbem.next_steps import Action
from pbem.rules.unchecked.files import Files, start_data
from pbem.rules.unchecked.format1_logs import end_of
from pbem.rules.unchecked.state import ModuleTerms, Pinned, module_of
from pbem.vassal.unreadable import reading, reading_module

_NEW_GAME = Setup("New game", "", "")
_NOT_SIDES = ("solo", "solitaire", "referee", "moderator")
_SAVED_GAME = "the inviter's saved game"
_PART = 10_000
_LONGEST_OUTLINE = 1_500_000


def module_pack(
    path: Path, setup: str | None, side: str, aliases: Aliases | None = None, other_side: str = ""
) -> Pack:
    """`setup` is the name of one of the module's, or the path of a game saved from it.

    The set-up's file goes in the pack, with the passwords in it added to `aliases`. With no `side`,
    the module must have just two.
    """
    aliases = aliases or Aliases()
    with reading_module(path):
        module = read_module(path)
        terms = _terms(path, module)
        if setup and is_saved_game(setup):
            scenario = _saved_scenario(Path(setup), terms, aliases)
        else:
            chosen = _choose_setup(module, setup)
            data = _start(read_setup(path, chosen, module.extensions), aliases) if chosen.file else {}
            scenario = _scenario(chosen, data)
    pack = Pack(
        slug(terms.name) or "module",
        terms.name,
        _sides(module, side, other_side),
        about=_about(terms),
        scenarios=(scenario,),
        data={"module": msgspec.json.decode(msgspec.json.encode(terms))},
    )
    if faults := check_pack(pack):
        raise PbemError(f"No match can be made on {path}: {faults[0]}", "Choose another set-up.")
    return pack


def is_saved_game(setup: str) -> bool:
    return setup.lower().endswith((".vsav", ".vlog")) and Path(setup).is_file()


def terms_of(path: Path) -> ModuleTerms:
    """What pins a module, with all its active extensions."""
    with reading_module(path):
        return _terms(path, read_module(path))


def check_copy(pack: Pack, path: Path, *, is_format_1: bool) -> None:
    """Refuse a module that is not the match's, and terms that say of it what it does not."""
    agreed, (scenario, *more) = module_of(pack), pack.scenarios
    assert agreed
    module = check_version(agreed, path, is_format_1=is_format_1)
    named = [setup for setup in (*module.setups, _NEW_GAME) if _title(setup) == scenario.title]
    with reading_module(path):
        is_true = any(_is_setup(scenario, setup, path, module, is_format_1=is_format_1) for setup in named)
    if more or not (is_true or scenario.title == _SAVED_GAME):
        raise _misstated(path)


def check_version(agreed: ModuleTerms, path: Path, *, is_format_1: bool = False) -> Module:
    """Read the player's copy, with just the agreed extensions. Refuse it unless all are the very files."""
    with reading_module(path):
        mine = _terms(path, read_module(path, ()))
        if mine.sha256 != agreed.sha256:
            raise PbemError(
                f"The match is on {agreed.title} (SHA-256 {agreed.sha256[:12]}), "
                f"but {path} is {mine.title} (SHA-256 {mine.sha256[:12]}).",
                "Get the very file that your opponent has, or ask for an invitation on yours.",
                reason="other-module",
            )
        module = read_module(path, [_find_extension(pinned, path) for pinned in agreed.extensions or ()])
        mine = _terms(path, module, is_format_1=is_format_1)
    if replace(mine, outline=("".join(mine.outline),)) != replace(agreed, outline=("".join(agreed.outline),)):
        raise _misstated(path)
    return module


def _find_extension(pinned: Pinned, module: Path) -> Path:
    named = [path for path in active_extensions(module) if one_line(path.stem, 100) == pinned.name]
    if found := next((path for path in named if _digest(path) == pinned.sha256), None):
        return found
    raise PbemError(
        f"The match needs the extension {pinned.title} (SHA-256 {pinned.sha256[:12]}), "
        f"and {f'{named[0]} is another file' if named else 'you do not have it active'}.",
        f"Put the very file that your opponent has in {extension_folder(module)}, under that name.",
        reason="other-module",
    )


def _terms(path: Path, module: Module, *, is_format_1: bool = False) -> ModuleTerms:
    outline = write_outline(module.xml, with_controls=not is_format_1)
    if len(outline) > _LONGEST_OUTLINE:
        outline = "<maps/>"  # Places then go by their pixels.
    parts = tuple(outline[start : start + _PART] for start in range(0, len(outline), _PART))
    name = one_line(module.metadata.name, 100) or "Unnamed module"
    extensions = tuple(
        Pinned(one_line(extension.name, 100), one_line(extension.version, 100), _digest(extension.path))
        for extension in module.extensions
    )
    version = one_line(module.metadata.version, 100)
    return ModuleTerms(name, version, _digest(path), parts, None if is_format_1 else extensions)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _about(terms: ModuleTerms) -> str:
    extensions = "".join(f" With the extension {pinned.title}." for pinned in terms.extensions or ())
    return f"Played on the VASSAL module {terms.title}, SHA-256 {terms.sha256}.{extensions} {FOREIGN_CAUTION}"


def _scenario(setup: Setup, data: dict[str, Any]) -> Scenario:
    return Scenario(slug(setup.name) or "1", _title(setup), data=data)


def _saved_scenario(path: Path, terms: ModuleTerms, aliases: Aliases) -> Scenario:
    with reading(path, "Save the game again in VASSAL."):
        game = read_saved_game(read_file(path, LARGEST_MEMBER))
        name = one_line(game.module.name, 100)
        if name not in ("", terms.name):
            raise VassalError(f"it is a game of {name}, not of {terms.name}")
        return Scenario("saved", _SAVED_GAME, data=_start(game, aliases))


def _start(game: SavedGame, aliases: Aliases) -> dict[str, Any]:
    return start_data(aliases.conceal(_as_a_start(game)))


def _as_a_start(game: SavedGame) -> SavedGame:
    public, _ = take_private_notes(without_disguises(game))
    return at_end(public).rewritten(
        lambda command: "" if command.startswith("CHAT") else with_nested_traits(command)
    )


def _is_setup(scenario: Scenario, setup: Setup, path: Path, module: Module, *, is_format_1: bool) -> bool:
    if not setup.file:
        return scenario == _scenario(setup, {})
    game = read_setup(path, setup, module.extensions)
    if is_format_1:
        return scenario == _scenario(setup, {"pieces": [list(piece) for piece in end_of(game)]})
    given = Files(scenario, Attachments()).start
    if given is None or scenario != _scenario(setup, {"start": scenario.data["start"]}):
        return False
    # The inviter's aliases are random, but they stand in the order of the passwords.
    start = _as_a_start(game)
    pairs = zip(find_passwords(given), find_passwords(start), strict=False)
    aliases = Aliases({alias: password for alias, password in pairs if is_alias(alias) and alias != password})
    return aliases.conceal(start) == given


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


def _sides(module: Module, asked: str, other: str) -> tuple[Side, Side]:
    """The inviter's side and the other. Where a module lists more than two, the opponent has the rest."""
    names = [name for side in module.sides if fold(name := one_line(side, 60)) not in _NOT_SIDES]
    if not asked and len(names) != 2:
        raise WrongUsage(
            f"Bids are between two sides, and the module has {', '.join(names) or 'none'}.",
            Action.CHOOSE_SIDES("Name the two."),
        )
    mine = _side_named(asked or names[0], names)
    others = [name for name in names if name != mine]
    theirs = _side_named(other, others) if other else others[0] if len(others) == 1 else "Opponent"
    ids = slug(mine) or "first", slug(theirs) or "second"
    return Side(ids[0], mine), Side(ids[1] if ids[1] != ids[0] else f"{ids[1]}-2", theirs)


def _side_named(asked: str, names: list[str]) -> str:
    """A module that lists no sides takes any name."""
    found = next((name for name in names if fold(asked) in (fold(name), slug(name))), None)
    if found is None and names:
        raise PbemError(f"The module has no side {asked!r}.", f"Choose one of: {', '.join(names)}.")
    return found or one_line(asked, 60)


def _misstated(path: Path) -> PbemError:
    return PbemError(
        f"Your opponent's file gives other grids or another set-up than {path} has.",
        "Check that you both have the latest pbem, then ask them to send it anew.",
        reason="bad-terms",
    )
