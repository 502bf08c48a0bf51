"""Where a keeper is: at a URL, or else a mailbox."""

from urllib.parse import urlsplit

from pbem.errors import PbemError


def is_url(address: str) -> bool:
    return "://" in address


def checked_url(text: str) -> str:
    """Only a plain address, so that the one that a player is shown is the one that is called."""
    url = text.strip()
    try:
        parts = urlsplit(url)
        is_plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_plain = False
    is_legible = len(url) <= 254 and url.isascii() and url.isprintable()
    if not is_plain or not is_legible or any(mark in url for mark in " @?#\\"):
        raise PbemError(
            f"{text[:80]!r} is not a keeper's address.",
            "Write it like https://dice.example.org, or as an email address.",
            reason="bad-address",
        )
    return url
