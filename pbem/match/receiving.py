"""Taking in files: finding each one's match, in whatever order they come."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from pbem.errors import PbemError, TryAgain
from pbem.files import write_file
from pbem.match.arrivals import Arrival
from pbem.match.draft import Draft
from pbem.match.filing import shelve
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.received import Received
from pbem.next_steps import Action
from pbem.protocol.amendments import proposal_in
from pbem.protocol.chain import match_id, read_invitation
from pbem.protocol.envelope import open_file, readable_file
from pbem.protocol.faults import BadFile
from pbem.protocol.messages import Acceptance, Amendment, Closing, Message, Note, Turn
from pbem.protocol.signed import NO_MATCH, Signed
from pbem.rules import CannotJudge

MOST_STRAYS = 200

_NOT_THE_FILES_FAULT = ("try-again", "no-identity", "wrong-passphrase")


def receive(
    home: Home, files: Iterable[str], *, accepting: bool = False, only: Match | None = None, keep: bool = True
) -> list[Received]:
    """Verify and apply armoured files. A refused one is reported like any other.

    With `keep` off nothing is changed. With `only`, a file of another match is refused.
    """
    return list(_Receiver(home, accepting, only, keep).take_all(files))


class _Receiver:
    def __init__(self, home: Home, accepting: bool, only: Match | None, keep: bool) -> None:
        self._home = home
        self._accepting = accepting
        self._only = only
        self._keep = keep
        self._followed: set[bytes] = set()
        """The matches and messages that the player's own rest on."""
        self._voided: set[bytes] = set()
        self._settled: set[bytes] = set()
        self._matches = {only.header.match: only} if only else {}
        self._retried: set[Path] = set()
        self._trial = ExitStack()
        """With `keep` off, changes are undone only at the end, so that a sitting can be followed."""
        self._strays = home.folder / "early"

    def take_all(self, files: Iterable[str]) -> Iterator[Received]:
        opened: dict[bytes, Signed] = {}
        for text in files:
            try:
                opened |= {signed.hash: signed for signed in open_file(text, lambda: self._home.secret)}
            except BadFile as error:
                yield Received.refusing(error)
        self._trace(opened)
        with self._trial:
            for signed in sorted(opened.values(), key=self._place):
                yield from self._take(signed)

    def _trace(self, batch: dict[bytes, Signed]) -> None:
        """Learn from the player's own messages what they have answered, back to the opening."""
        ahead = [signed for signed in batch.values() if self._is_own(signed) or signed.hash in self._followed]
        while ahead:
            signed = ahead.pop()
            message = _readable(signed)
            if signed.match != NO_MATCH:
                self._followed.add(signed.match)
            if isinstance(message, Amendment):
                turns = [Signed(data) for data in proposal_in(message).voided]
                self._voided.update(turn.hash for turn in turns)
                ahead += turns
            answered = _answered_by(message)
            if answered and answered not in self._followed:
                self._followed.add(answered)
                if answered in batch:
                    ahead.append(batch[answered])
        self._settled = self._followed - self._voided

    def _place(self, signed: Signed) -> tuple[int, bool, bool]:
        """Where a message goes in the batch. Of two signed at one place, the answered one is first."""
        if signed.match == NO_MATCH:
            return -1, False, False
        message = _readable(signed)
        name = match_id(signed) if isinstance(message, Acceptance) else signed.hash
        return getattr(message, "sequence", 0), isinstance(message, Note), name not in self._followed

    def _take(self, signed: Signed) -> list[Received]:
        match = self._find(signed.hash if signed.match == NO_MATCH else signed.match)
        try:
            if self._only and (match is None or match.name != self._only.name):
                raise BadFile(
                    f"The file does not belong to {self._only.name}.",
                    Action.CHOOSE_MATCH("Do not pick a match."),
                    reason="other-match",
                )
            if match:
                arrived = self._enter(match, signed)
            else:
                arrived = [self._invitation(signed) if signed.match == NO_MATCH else self._stray(signed)]
        except PbemError as error:
            if error.reason in _NOT_THE_FILES_FAULT:
                raise
            return [Received.refusing(error, match)]
        first = arrived[0]
        if self._keep and first.kind in ("invitation", "acceptance") and not first.error:
            arrived += self._retry_strays()
        return arrived

    def _find(self, id: bytes) -> Match | None:
        if id not in self._matches and (match := self._home.find(id)):
            self._matches[id] = next((it for it in self._matches.values() if it.name == match.name), match)
        return self._matches.get(id)

    def _enter(self, match: Match, signed: Signed) -> list[Received]:
        if not self._keep:
            self._trial.enter_context(match.changing(keep=False))
        with match.changing():
            arrived = [Arrival(match, signed, self._settled, reply=self._keep).take()]
            if arrived[0].outcome == "applied" or match.open_ruling:
                arrived += self._waiting(match)
                if self._keep and match.open_ruling:
                    _obey_ruling(match, arrived[-1])
                _begin_draft(match, arrived)
        if self._keep and arrived[0].kind == "acceptance":
            from pbem.match.opening import pin_opponent

            pin_opponent(match)
        return arrived

    def _waiting(self, match: Match) -> Iterator[Received]:
        """Take the files that came early and now can be."""
        for entry in sorted(match.journal.shelf("early"), key=lambda it: (it.sequence, it.kind != "turn")):
            still = match.journal.entry(entry.hash)
            if still is None or still.shelf != "early":
                continue
            if entry.kind == "turn" and entry.sequence > match.ledger.sequence + 1:
                continue
            signed = match.signed(entry.hash)
            match.journal.drop_unsettled(entry.hash)
            try:
                received = Arrival(match, signed, self._settled, reply=self._keep).take()
            except TryAgain:
                raise
            except PbemError as error:
                shelve(match, signed, "refused", entry.seat)
                received = Received.refusing(error, match)
            if received.outcome != "early":
                yield received

    def _invitation(self, signed: Signed) -> Received:
        from pbem.match.opening import accept, examine_invitation, rebuild
        from pbem.match.terms import describe_invitation
        from pbem.match.values import values_of

        invitation = read_invitation(signed)
        if self._is_own(signed):
            match = rebuild(self._home, signed) if self._keep else None
            return Received(
                "applied", "Your own invitation: the match is rebuilt.", match, "invitation", own=True
            )
        kept = self._offer(signed.hash)
        try:
            rules = examine_invitation(self._home, signed)
        except CannotJudge:
            self._keep_offer(signed)  # A match under older rules can still be rebuilt from it.
            raise
        received = Received("invitation", f"Invitation from {invitation.player.name}.", kind="invitation")
        received.checked = ["signed by the keys that it gives", "the opening position is the scenario's"]
        received.values, received.comment = values_of(rules), invitation.comment
        received.details = describe_invitation(invitation, rules, received.values)
        received.details += received.values.lines(in_full=not self._keep)
        self._read_strays()  # The player's own acceptance may be among them.
        if signed.hash in self._settled:
            self._keep_offer(signed)
            received.summary += " You accepted it before."
        elif self._accepting and self._keep:
            received.outcome, received.match = "applied", accept(self._home, signed)
            received.summary += " You have accepted it."
            kept.unlink(missing_ok=True)
            with received.match.changing():
                _begin_draft(received.match, [])
        elif self._keep:
            received.kept_as = str(self._keep_offer(signed))
        return received

    def _stray(self, signed: Signed) -> Received:
        """A file of no match here: one's own acceptance, one that overtook an acceptance, or neither."""
        from pbem.match.opening import rebuild

        offer = self._offer(signed.match)
        own = self._is_own(signed)
        if own and offer.exists() and isinstance(signed.message, Acceptance):
            (invited,) = open_file(offer.read_text("ascii"), lambda: self._home.secret)
            match = rebuild(self._home, invited, signed) if self._keep else None
            if self._keep:
                offer.unlink()
            return Received(
                "applied", "Your own acceptance: the match is rebuilt.", match, "acceptance", own=True
            )
        if self._keep and len(list(self._strays.glob("*.signed"))) < MOST_STRAYS:
            write_file(self._strays / f"{signed.hash.hex()}.signed", signed.data, private=True)
        if not own and all(match.is_accepted for match in self._home.matches()):
            raise BadFile(
                "The file belongs to a match that is not on this computer.",
                Action.RECEIVE("To rebuild a match, take in all its mail, sent and received,")
                + "at one time.",
                reason="other-match",
            )
        summary = (
            "This file is early, which is harmless: its match's invitation and acceptance must come first."
        )
        return Received("early", summary, own=own)

    def _retry_strays(self) -> list[Received]:
        arrived: list[Received] = []
        for path, signed in self._read_strays():
            rebuilds = self._is_own(signed) and self._offer(signed.match).exists()
            if path not in self._retried and (rebuilds or self._find(signed.match)):
                self._retried.add(path)
                arrived += self._take(signed)
                path.unlink(missing_ok=True)
        return arrived

    def _read_strays(self) -> list[tuple[Path, Signed]]:
        strays = [(path, Signed(path.read_bytes())) for path in self._strays.glob("*.signed")]
        self._trace({signed.hash: signed for _, signed in strays})
        return sorted(strays, key=lambda stray: self._place(stray[1]))

    def _offer(self, invitation: bytes) -> Path:
        return self._home.folder / "invitations" / f"{invitation[:8].hex()}.pbem"

    def _keep_offer(self, signed: Signed) -> Path:
        path = self._offer(signed.hash)
        if self._keep:
            write_file(path, readable_file(signed, read_invitation(signed).terms.format).encode())
        return path

    def _is_own(self, signed: Signed) -> bool:
        return self._home.identity_file.exists() and signed.author == self._home.identity.keys.signing


def _readable(signed: Signed) -> Message | None:
    try:
        return signed.message
    except BadFile:
        return None


def _answered_by(message: Message | None) -> bytes | None:
    if isinstance(message, Turn | Amendment):
        return message.previous
    return message.head if isinstance(message, Closing) else None


def _obey_ruling(match: Match, last: Received) -> None:
    """Sign its amendment, if that falls to the player, and tell of it with the last file."""
    from pbem.match.notes import carry_out_ruling

    if carry_out_ruling(match):
        last.events += match.events(match.journal.shelf("chain", match.ledger.sequence)[0])


def _begin_draft(match: Match, arrived: list[Received]) -> None:
    """If it is now the player's move, roll the open draw and tell of it with the last file applied."""
    if not match.is_my_move or match.draft or match.awaits_keeper:
        return
    with suppress(CannotJudge):
        draft = Draft(match)
        draft.save()
        if applied := [received for received in arrived if received.outcome == "applied"]:
            applied[-1].events += draft.events
