"""A player's word to their opponent, which goes with a signed file."""

from pbem.errors import WrongUsage

LONGEST_COMMENT = 4000


def checked_comment(text: str) -> str:
    """Nothing is signed that the opponent could not read."""
    if len(text) > LONGEST_COMMENT:
        raise WrongUsage(f"The comment has more than {LONGEST_COMMENT:,} characters.", "Shorten it.")
    return text.encode("utf-8", "replace").decode()
