"""Moving a match to another version of its module. The state then says how that differs from the terms."""

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.delta import read_delta, write_delta
from exporters.vassal.saves import SavedGame
from pbem.engine.orders import Illegal
from pbem.rules.unchecked.state import ModuleTerms, NewModule


def moved_to(new: ModuleTerms, first: ModuleTerms) -> NewModule:
    outline = write_delta(_tags(new), _tags(first))
    return NewModule(new.name, new.version, new.sha256, new.extensions or (), outline)


def terms_after(first: ModuleTerms, moved: NewModule | None) -> ModuleTerms:
    if moved is None:
        return first
    try:
        outline = "".join(read_delta(moved.outline, _tags(first)).position)
    except VassalError as error:
        raise Illegal("logs", f"the maps of the module's new version cannot be read: {error}") from None
    return ModuleTerms(moved.name, moved.version, moved.sha256, (outline,), moved.extensions)


def _tags(terms: ModuleTerms) -> SavedGame:
    """An outline's tags are compared as a saved game's commands are."""
    return SavedGame(tuple(f"{tag}>" for tag in "".join(terms.outline).split(">") if tag))
