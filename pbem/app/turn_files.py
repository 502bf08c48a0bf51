"""What the player should open in VASSAL."""

from dataclasses import dataclass
from pathlib import Path

from pbem.match.match import Match


def folder_for(match: Match) -> Path:
    """Where those files go. Each can be written again from the match."""
    shown = match.home.shown_folder
    return shown / match.name if shown else match.folder / "vassal"


@dataclass(frozen=True)
class OwnFiles:
    """For one of pbem's own modules."""

    position: Path
    log: Path | None
    """What has led to the position since the player last gave orders."""


@dataclass(frozen=True)
class ForeignFiles:
    logs: list[Path]
    """To be stepped through in this order."""
    alias: str
    """The password that holds the player's side, if it is an alias that pbem cannot turn back."""
    side_to_join: str
    """The player's side, if nobody holds it yet."""


@dataclass(frozen=True)
class ForeignStart:
    """No log has been played, so the player begins from the module's own set-up."""

    module: str
    setup: str
    side: str


ToOpen = OwnFiles | ForeignFiles | ForeignStart
