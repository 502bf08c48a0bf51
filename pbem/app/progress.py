"""Telling a front end how far long work has come."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Is given a few words on what is being done now."""


def quietly(_: str) -> None:
    pass
