"""A player's home, and finding matches in it."""

from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.profile import passphrase_from_environment

__all__ = ["Home", "Match", "has_other_matches", "passphrase_from_environment"]


def has_other_matches(home: Home, match: Match) -> bool:
    """Whether another match is in play, so that this one has to be picked by name."""
    return any(other.name != match.name and not other.result for other in home.matches())
