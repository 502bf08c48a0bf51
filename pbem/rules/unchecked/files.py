"""The VASSAL files of a match in format 2. Each travels as its differences from the one before."""

import base64
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.delta import NOTHING, read_delta, write_delta
from exporters.vassal.saves import SavedGame
from pbem.engine.attachments import Attachments
from pbem.engine.pack import Scenario

START = ""
"""Stands for the set-up, where a file would be named by its SHA-256."""

_HASH = 32
_PART = 10_000
_FILES_HELD = 4
_LONGEST_WALK = 16
"""After this many files, keep a shortcut to the last, so that no command follows them all."""


class Files:
    """An attachment is the hash of the one before it, or 32 zero bytes for the set-up, and then a delta."""

    def __init__(self, scenario: Scenario, attachments: Attachments) -> None:
        self._scenario = scenario
        self._attachments = attachments
        self._held: dict[str, SavedGame] = {}
        self._walked = 0

    @cached_property
    def start(self) -> SavedGame | None:
        """None if the set-up has no file, as when VASSAL makes it from at-start stacks."""
        parts = self._scenario.data.get("start")
        if parts is None:
            return None
        try:
            packed = base64.b64decode("".join(parts), validate=True)
        except (TypeError, ValueError):
            raise VassalError("it is not written as a saved game") from None
        return read_delta(packed)

    def attachment(self, game: SavedGame, previous: str) -> bytes:
        return _as_bytes(previous) + write_delta(game, self.find(previous))

    def open(self, attachment: bytes, previous: str) -> SavedGame:
        if _named_in(attachment) != previous:
            raise VassalError("it does not follow the match's last file")
        earlier = self.find(previous)
        if self._walked >= _LONGEST_WALK:
            self._walked = 0
            with suppress(VassalError):  # It is too large, so the walk stays long.
                self._attachments.keep_shortcut(
                    _as_bytes(previous) + write_delta(earlier, self.start or NOTHING)
                )
        self._walked += 1
        return read_delta(attachment[_HASH:], earlier)

    def keep(self, attachment: bytes, game: SavedGame) -> str:
        return self._hold(self._attachments.add(attachment), game)

    def previous(self, digest: str) -> str:
        return _named_in(self._attachment(digest))

    def find(self, digest: str) -> SavedGame:
        """The file with this hash, rebuilt from the nearest one that is known whole."""
        if digest in self._held:
            return self._held[digest]
        shortcut = self._attachments.shortcut()
        deltas: list[bytes] = []
        known = digest
        while known not in (START, _named_in(shortcut), *self._held):
            attachment = self._attachment(known)
            deltas.append(attachment[_HASH:])
            known = _named_in(attachment)
        if known != START and known not in self._held:
            self._hold(known, read_delta(shortcut[_HASH:], self.start or NOTHING))
        game = (self.start or NOTHING) if known == START else self._held[known]
        for delta in reversed(deltas):
            game = read_delta(delta, game)
        self._walked += len(deltas)
        self._hold(digest, game)
        return game

    def _hold(self, digest: str, game: SavedGame) -> str:
        self._held[digest] = game
        if len(self._held) > _FILES_HELD:
            del self._held[next(iter(self._held))]
        return digest

    def _attachment(self, digest: str) -> bytes:
        attachment = self._attachments.find(digest)
        if attachment is None:
            raise VassalError("the position names a file that was never played in this match")
        return attachment


def start_data(game: SavedGame) -> dict[str, list[str]]:
    """A set-up's file, as the data of a scenario."""
    text = base64.b64encode(write_delta(game)).decode()
    return {"start": [text[at : at + _PART] for at in range(0, len(text), _PART)]}


def cut_short(game: SavedGame, steps: int) -> SavedGame:
    """A log up to the step at which it was interrupted, where 0 stands for the whole."""
    return replace(game, steps=game.steps[:steps]) if steps else game


def _named_in(attachment: bytes) -> str:
    digest = attachment[:_HASH]
    return digest.hex() if any(digest) else START


def _as_bytes(digest: str) -> bytes:
    return bytes.fromhex(digest) or bytes(_HASH)
