"""Check a match record of format 1 or 2 by docs/protocol.md and docs/protocol-keeper.md alone.

It skips the game's rules, and fields that no check reads. It can be copied anywhere, and checks cards
if check_cards.py is beside it.
"""

import json
import runpy
import sys
import zlib
from base64 import b64decode
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

Json = dict[str, Any]

NOTES = {"refusal", "resignation", "proposal", "agreement", "closing"}
DECISIONS = {  # Which of these fields a ruling has.
    "position": {"end", "sealed"},
    "void": {"end", "sealed"},
    "forfeit": {"winner"},
    "win": {"winner"},
    "draw": set(),
}
FORMAT_2_TURN = {"keeper_answer", "keeper_draw", "link_only", "cards", "seen"}
FORMAT_2_FIELDS = FORMAT_2_TURN | {"time", "receipts", "requests", "keeper", "until"}
LINKED = {"type", "time", "comment", "sequence", "previous"}
FIELDS = {
    "turn": LINKED | FORMAT_2_TURN | {"end", "answer", "steps", "draw", "memo"},
    "amendment": LINKED | {"proposal", "agreement", "dice", "link", "receipts", "seen"},
}
CHANGE_FIELDS = {"end", "sealed", "back_to", "revision", "dice", "voided", "requests", "keeper", "until"}
CHANGES: dict[str, list[set[str]]] = {  # The sets of those fields that a proposal of each change may have.
    "take-back": [{"end", "sealed", "back_to"}],
    "position": [{"end"}],
    "module": [{"end"}],
    "rules": [{"revision"}],
    "draw": [set()],
    "links": [{"dice"}],
    "void": [{"voided"}, {"requests"}, {"voided", "requests"}],
    "keeper": [{"keeper"}, set()],
    "pause": [{"until"}],
}


def need(condition: object, reason: str) -> None:
    if not condition:
        raise AssertionError(reason)


def digest(label: str, *parts: bytes) -> bytes:
    return sha256(f"pbem v1 {label}\0".encode() + b"".join(parts)).digest()


def verify(key: bytes, signature: bytes, signed: bytes, reason: str) -> None:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, signed)
    except (InvalidSignature, ValueError):
        raise AssertionError(reason) from None


def split(data: bytes, sizes: list[int], reason: str) -> list[bytes]:
    need(len(data) == sum(sizes), reason)
    return [data[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


@cache
def card_checks() -> Json | None:
    path = Path(__file__).with_name("check_cards.py")
    return runpy.run_path(str(path)) if path.exists() else None


def fingerprint(keys: Json) -> str:
    return digest("fingerprint", b64decode(keys["signing"]), b64decode(keys["encryption"]))[:16].hex(" ", 2)


class Message:
    def __init__(self, text: str, forged: str = "forged") -> None:
        signed, stream = b64decode(text, validate=True), zlib.decompressobj()
        self.match, self.author = signed[:32], signed[32:64]
        self.hash = digest("message", self.match, self.author, signed[128:])
        verify(self.author, signed[64:128], self.hash, forged)
        need(len(body := stream.decompress(signed[128:], 2**24 + 1)) <= 2**24, "too-large")
        need(stream.eof and not stream.unused_data, "malformed")
        self.body, self.type = (parsed := json.loads(body)), parsed["type"]

    def check_format(self, number: int) -> None:
        if number == 1:
            need(FORMAT_2_FIELDS.isdisjoint(self.body), "malformed")
            need(self.type not in ("closing", "ruling"), "malformed")
            need(self.body.get("change") not in ("keeper", "module", "pause"), "malformed")
        else:
            need(self.body["time"] > 0, "malformed")


# What is signed for a keeper. Given a `reason`, each reports any fault in its bytes as that.


class Request:
    def __init__(self, data: bytes, reason: str = "") -> None:
        parts = split(data, [96, 1, 4, 4, 32, 32, 64], reason or "malformed")
        self.book, (self.seat,), number, sequence, self.turn, self.previous, signature = parts
        self.data, self.number, self.sequence = data, int.from_bytes(number), int.from_bytes(sequence)
        need(self.seat in (0, 1) and self.number >= 1, reason or "malformed")
        keys = self.book[32:64], self.book[64:]
        verify(keys[self.seat], signature, digest("request", data[:-64]), reason or "forged")


class Receipt:
    def __init__(self, data: bytes, keeper: bytes, reason: str = "") -> None:
        request, (has_share,), share, _, signature = split(data, [233, 1, 32, 8, 64], reason or "malformed")
        verify(keeper, signature, digest("receipt", data[:-64]), reason or "forged")
        self.request, self.hash = Request(request, reason), digest("receipt hash", data)
        self.share = share if has_share else None


@dataclass
class Appointment:
    keeper: bytes
    book: bytes
    count: int = 0
    receipt: bytes = bytes(32)  # The hash of the last one.
    voided: set[tuple[int, bytes]] = field(default_factory=set)
    ended: int | None = None  # The number of the amendment that ended it.
    counted: bool = False  # Whether the record holds its last count.
    past_the_end: int = 0  # Receipts with dice for turns later than the record's last.

    def read(self, text: str, reason: str = "") -> Receipt:
        receipt = Receipt(b64decode(text), self.keeper, reason)
        need(receipt.request.book == self.book, "wrong-receipt")
        return receipt


@dataclass
class KeeperDraw:
    appointment: Appointment
    seat: int
    turn: Message


class Ledger:
    def __init__(self, invitation: Message, acceptance: Message) -> None:
        need((invitation.type, acceptance.type) == ("invitation", "acceptance"), "malformed")
        need((invitation.match, acceptance.match) == (bytes(32), invitation.hash), "other-match")
        terms = invitation.body["terms"]
        need(terms["dice"] == "two-party-v1" and terms.get("format", 2) == 2, "unknown-format")
        self.format = terms.get("format", 1)
        need(self.format == 2 or {"keeper", "limits", "referee"}.isdisjoint(terms), "malformed")
        invitation.check_format(self.format)
        acceptance.check_format(self.format)
        players = [invitation.body["player"], acceptance.body["player"]]
        self.invitation, self.keys = invitation.hash, [invitation.author, acceptance.author]
        need(self.keys == [b64decode(player["keys"]["signing"]) for player in players], "forged")
        need(invitation.author != acceptance.author, "own-invitation")
        self.match = self.head = digest("match", invitation.hash, acceptance.hash)
        self.sequence = self.draws = self.dice = self.open = 0  # `open` is a draw's number, or 0.
        self.standing, self.revision = invitation.body["start"], terms["revision"]
        self.links = [(0, 0, b64decode(player["dice"]["anchor"])) for player in players]  # start, shown, link
        self.sealed: list[dict[str, str]] = [{}, {}]
        self.signed, self.last = {(acceptance.author, 0): acceptance.hash}, acceptance.body
        self.heads = {self.match: 0}  # The number of each message in the chain.
        self.appointments: list[Appointment] = []
        self.lapsed: list[Appointment] = []
        self.at_keeper: KeeperDraw | None = None
        self.dropped: list[Request] = []
        self.has_card_keys = any(player.get("cards") for player in players)
        need(self.format == 2 or not self.has_card_keys, "malformed")
        checks = card_checks()
        self.cards = checks["Table"](self.match, players) if checks and self.format == 2 else None
        self.shown: tuple[bytes, int] | None = None  # The seed and number of the draw that a turn shows.
        self.referee = terms.get("referee", {}).get("fingerprint")
        need(self.referee not in [fingerprint(player["keys"]) for player in players], "bad-terms")
        self.writer, self.ruled = 1, 0  # Who signed the head, and the last ruling that was carried out.
        self.rulings: list[Json] = []
        self.outside: list[int] = []  # The numbers of turns and amendments that are not in the chain.
        self.resigned: set[int] = set()
        self.closings: set[tuple[int, int, bytes, int | None]] = set()  # seat, sequence, head, winner
        self.stances: dict[tuple[int, str, bytes], bool] = {}
        if keeper := terms.get("keeper"):
            self.appoint(b64decode(keeper["keys"]["signing"]), invitation.hash, "bad-terms")

    def seat(self, message: Message) -> int:
        need(message.match == self.match, "other-match")
        need(message.author in self.keys, "forged")
        message.check_format(self.format)
        return self.keys.index(message.author)

    def follow(self, message: Message) -> None:
        body, self.sequence = message.body, self.sequence + 1
        need(set(body) <= FIELDS[message.type], "malformed")
        need((body["sequence"], b64decode(body["previous"])) == (self.sequence, self.head), "broken-chain")
        self.head = self.signed[message.author, self.sequence] = message.hash

    def extend(self, message: Message) -> None:
        {"turn": self.turn, "amendment": self.amendment}[message.type](message)
        self.heads[self.head], self.writer = self.sequence, self.seat(message)
        self.take_stances(message)

    def check_standing(self, reason: str) -> None:
        need(self.standing["holder"] in ([None] if self.standing.get("result") else [0, 1]), reason)

    # Dice

    def show(self, seat: int, draw: int, text: str | None) -> None:
        (start, shown, known), link = self.links[seat], b64decode(text or "")
        need(shown < draw <= start + 65536, "wrong-link")
        self.links[seat] = start, draw, link
        for index in range(draw, shown, -1):
            link = digest("link", self.keys[seat], index.to_bytes(4), link)
        need(link == known, "wrong-link")

    def die(self, salt: bytes, seed: bytes, draw: int, k: int, faces: int) -> int:
        need(1 <= faces <= 1_000_000, "malformed")
        infos = (b"pbem v1 die\0" + b"".join(n.to_bytes(4) for n in (draw, k, a)) for a in range(2**32))
        tries = (int.from_bytes(HKDF(SHA256(), 4, salt, info).derive(seed)) for info in infos)
        return 1 + next(n for n in tries if n < 2**32 - 2**32 % faces) % faces

    def check_dice(self, asked: list[Json], rolled: list[Json], seed: bytes, draw: int) -> None:
        wanted = [(roll["label"], roll["dice"], roll["faces"]) for roll in asked]
        given = [(roll["label"], len(roll["shown"]), roll["faces"]) for roll in rolled]
        need(given[: len(wanted)] == wanted, "false-dice")
        dice = [(roll["faces"], face) for roll in rolled for face in roll["shown"]]
        die = partial(self.die, self.match, seed, draw)
        need(all(face == die(k, faces) for k, (faces, face) in enumerate(dice)), "false-dice")
        self.dice, self.shown = self.dice + len(dice), (seed, draw)

    # Turns

    def turn(self, message: Message) -> None:
        seat, turn = self.seat(message), message.body
        self.follow(message)
        need(seat == self.standing["holder"], "out-of-turn")
        goes_on = turn.get("steps") or turn.get("draw") or turn.get("keeper_draw")
        need(not turn.get("link_only") or (turn.get("answer") and not goes_on), "malformed")
        self.shown = None
        self.close_draw(seat, turn.get("answer"))
        self.close_keeper_draw(turn.get("keeper_answer"))
        for step in turn.get("steps", []):
            self.open_and_seal(seat, step)
        self.standing, self.last = turn["end"], turn
        self.check_standing("false-position")
        if draw := turn.get("draw"):
            need(self.standing["holder"] == 1 - seat and not turn.get("keeper_draw"), "false-position")
            self.draws = self.open = self.draws + 1
            self.show(seat, self.draws, draw["link"])
        if draw := turn.get("keeper_draw"):
            need(self.standing["holder"] == seat, "false-position")
            appointment = self.in_force("wrong-receipt")
            need(draw["number"] == appointment.count + 1, "wrong-receipt")
            self.at_keeper = KeeperDraw(appointment, seat, message)
        has_cards = (turn.get("cards") or {}).get("facts")
        need(turn.get("answer") or turn.get("keeper_answer") or has_cards or goes_on, "malformed")
        if self.cards:
            picks = self.shown and partial(self.die, digest("card picks", self.match), *self.shown)
            self.cards.turn(seat, turn, picks)

    def close_draw(self, seat: int, answer: Json | None) -> None:
        need(bool(answer) == bool(self.open), "open-draw" if self.open else "wrong-link")
        if answer:
            draw = self.last["draw"]
            self.show(seat, self.open, answer["link"])
            links = b"".join(b64decode((answer if owner == seat else draw)["link"]) for owner in (0, 1))
            self.check_dice(draw["asked"], answer["rolled"], links, self.open)
            self.open = 0

    def close_keeper_draw(self, answer: Json | None) -> None:
        waiting, self.at_keeper = self.at_keeper, None
        need(bool(answer) == bool(waiting), "open-draw" if waiting else "wrong-receipt")
        if not (answer and waiting):
            return
        appointment, turn, draw = waiting.appointment, waiting.turn, waiting.turn.body["keeper_draw"]
        receipt = appointment.read(answer["receipt"], "wrong-receipt")
        request = receipt.request
        need((request.number, request.previous) == (draw["number"], appointment.receipt), "wrong-receipt")
        own = request.seat == waiting.seat
        need(
            not own or (request.sequence, request.turn) == (turn.body["sequence"], turn.hash), "wrong-receipt"
        )
        appointment.count, appointment.receipt = request.number, receipt.hash
        if receipt.share and own:
            seed = b64decode(draw["nonce"]) + receipt.share
            self.check_dice(draw["asked"], answer["rolled"], seed, request.number)
        else:
            need(not answer["rolled"], "false-dice")
            if receipt.share:
                self.dropped.append(request)

    def open_and_seal(self, seat: int, step: Json) -> None:
        for item, opening in step.get("opens", {}).items():
            secret = b64decode(opening["salt"]), digest("item", item.encode()), opening["value"].encode()
            seal = digest("seal", self.match, self.keys[seat], *secret)
            need(b64decode(self.sealed[seat].pop(item, "")) == seal, "false-opening")
        need(self.sealed[seat].keys().isdisjoint(step.get("seals", {})), "false-opening")
        self.sealed[seat] |= step.get("seals", {})

    # Appointments

    @property
    def has_keeper(self) -> bool:
        return bool(self.appointments) and self.appointments[-1].ended is None

    def in_force(self, reason: str) -> Appointment:
        need(self.has_keeper, reason)
        return self.appointments[-1]

    def appoint(self, keeper: bytes, appointment_id: bytes, reason: str) -> None:
        need(keeper not in self.keys, reason)
        self.appointments.append(Appointment(keeper, appointment_id + b"".join(self.keys)))

    # Amendments

    def enclosed(self, text: str | None, kind: str) -> tuple[int, Message]:
        need((message := Message(text or "", "unagreed")).type == kind, "unagreed")
        return self.seat(message), message

    def amendment(self, message: Message) -> None:
        seat, holder = self.seat(message), self.standing["holder"]
        if (ruled := Message(message.body["proposal"], "unagreed")).type == "ruling":
            self.carry_out(seat, message, ruled)
            return
        proposer, proposal = self.enclosed(message.body["proposal"], "proposal")
        terms, change = proposal.body, proposal.body["change"]
        need({name for name in CHANGE_FIELDS if terms.get(name)} in CHANGES[change], "unagreed")
        need(proposer == holder if change == "void" else not self.at_keeper, "unagreed")
        first_undone = self.try_voided(terms.get("voided", [])) if change == "void" else terms.get("back_to")
        turns = [self.pass_turn(proposer, text) for text in terms.get("voided", [])]
        requests = [self.pass_request(proposer, text) for text in terms.get("requests", [])]
        need((terms["sequence"], b64decode(terms["head"])) == (self.sequence, self.head), "unagreed")
        self.follow(message)
        need(seat == (1 - proposer if change == "void" or holder is None else holder), "out-of-turn")
        consent = message
        if seat == proposer:
            author, consent = self.enclosed(message.body.get("agreement"), "agreement")
            need(author != seat and b64decode(consent.body["proposal"]) == proposal.hash, "unagreed")
        for text in message.body.get("receipts", []):
            receipt = self.in_force("wrong-receipt").read(text, "wrong-receipt")
            need(receipt.request.data in (request.data for request in requests), "wrong-receipt")
        if change == "links":
            need(not self.open and consent.body.get("dice"), "unagreed")
            for owner, body in (proposer, terms), (1 - proposer, consent.body):
                self.links[owner] = self.draws, self.draws, b64decode(body["dice"]["anchor"])
        elif change == "rules":
            need(terms["revision"] > self.revision, "unagreed")
            self.revision = terms["revision"]
        elif change == "module":
            self.standing = terms["end"]
        elif change == "keeper":
            self.change_keeper(terms.get("keeper"), proposal)
        elif change == "void":
            self.draws += 1
            self.show(seat, self.draws, message.body.get("link"))
            self.renew_appointment(turns, requests, proposal)
        elif change != "pause":
            if self.open:
                self.show(seat, self.open, message.body.get("link"))
            end = terms.get("end") or self.standing | {"holder": None, "result": {"winner": None}}
            self.open, self.standing, self.sealed = 0, end, terms.get("sealed") or self.sealed
        self.check_standing("unagreed")
        if self.cards and first_undone:
            self.cards.undo(first_undone, self.sequence)

    def try_voided(self, voided: list[str]) -> int:
        """Put the turns' cards on the table, up to the first that fails. Gives the first one's number."""
        if self.cards:
            trial = deepcopy(self, {id(self.cards): self.cards})
            with suppress(Exception):
                for text in voided:
                    trial.turn(Message(text))
        return self.sequence + 1

    def pass_turn(self, proposer: int, text: str) -> Message:
        author, turn = self.enclosed(text, "turn")
        need(author == proposer, "unagreed")
        self.follow(turn)
        return turn

    def pass_request(self, proposer: int, text: str) -> Request:
        request, self.sequence = Request(b64decode(text), "unagreed"), self.sequence + 1
        expected = self.in_force("unagreed").book, proposer, self.sequence
        need((request.book, request.seat, request.sequence) == expected, "unagreed")
        self.head = request.turn
        return request

    def change_keeper(self, keeper: Json | None, proposal: Message) -> None:
        if self.has_keeper or not keeper:
            self.in_force("unagreed").ended = self.sequence
        if keeper:
            self.appoint(b64decode(keeper["keys"]["signing"]), proposal.hash, "unagreed")

    def renew_appointment(self, turns: list[Message], requests: list[Request], proposal: Message) -> None:
        if self.has_keeper and (requests or any(turn.body.get("keeper_draw") for turn in turns)):
            old = self.appointments[-1]
            old.ended = self.sequence
            old.voided = {(turn.body["sequence"], turn.hash) for turn in turns}
            old.voided |= {(request.sequence, request.turn) for request in requests}
            self.appoint(old.keeper, proposal.hash, "unagreed")

    # Rulings and the result

    def ruling(self, message: Message, reason: str = "") -> Json:
        ruling, keys = message.body, message.body["keys"]
        need(message.match == self.match, reason or "other-match")
        is_own_key = b64decode(keys["signing"]) == message.author and message.author not in self.keys
        need(is_own_key and fingerprint(keys) == self.referee, reason or "forged")
        message.check_format(self.format)
        fields = {name for name in ("end", "sealed", "winner") if ruling.get(name) is not None}
        need(ruling["number"] > 0 and fields == DECISIONS[ruling["decision"]], reason or "malformed")
        self.rulings.append(ruling)
        return dict(ruling)

    @property
    def next_writer(self) -> int:
        return 1 - self.writer if self.standing["holder"] is None else int(self.standing["holder"])

    def is_due(self, ruling: Json) -> bool:
        is_new = ruling.get("end") and ruling["number"] > self.ruled
        return bool(is_new) and b64decode(ruling["head"]) in self.heads

    def carry_out(self, seat: int, message: Message, ruled: Message) -> None:
        need(self.is_due(ruling := self.ruling(ruled, "unagreed")), "unagreed")
        self.follow(message)
        need(seat == self.next_writer, "out-of-turn")
        if self.open:
            self.show(seat, self.open, message.body.get("link"))
        if waiting := self.at_keeper:
            old = waiting.appointment
            old.voided.add((waiting.turn.body["sequence"], waiting.turn.hash))
            if old.ended is None:
                old.ended = self.sequence
                self.appoint(old.keeper, ruled.hash, "unagreed")
        self.open, self.at_keeper, self.ruled = 0, None, ruling["number"]
        self.standing, self.sealed = ruling["end"], ruling["sealed"]
        if self.cards:
            self.cards.undo(ruling["sequence"] + 1, self.sequence)
        self.check_standing("unagreed")

    def take_stances(self, message: Message) -> None:
        body, stances = message.body, []
        if message.type == "refusal":
            stances = [("agrees to", b64decode(body["head"]), False)]
        elif message.type == "agreement":
            stances = [("agrees to", b64decode(body["proposal"]), True)]
        elif message.type == "closing":
            stances = [(f"closes at {body['sequence']}", b64decode(body["head"]), True)]
        elif message.type == "amendment":
            enclosed = b64decode(body["proposal"])
            proposal = digest("message", enclosed[:64], enclosed[128:])
            goes_on = f"closes at {body['sequence'] - 1}", b64decode(body["previous"]), False
            stances = [("agrees to", proposal, True), goes_on]
        for question, about, answer in stances:
            earlier = self.stances.setdefault((self.seat(message), question, about), answer)
            need(earlier == answer, "double-signed")

    def result(self) -> str:
        def outcome(winner: int | None) -> str:
            return "a draw" if winner is None else f"a win for seat {winner:d}"

        if decided := [ruling for ruling in self.rulings if not ruling.get("end")]:
            last = max(
                decided, key=lambda it: (it["number"], it["time"], it["decision"], it.get("winner") or 0)
            )
            return f"Final, by ruling {last['number']}: {outcome(last.get('winner'))}."
        if self.resigned:
            return f"Final, by resignation: {outcome(min({0, 1} - self.resigned, default=None))}."
        if not (result := self.standing.get("result")):
            return "Not over."
        closed = {
            seat for seat in (0, 1) if (seat, self.sequence, self.head, result["winner"]) in self.closings
        }
        if any(map(self.is_due, self.rulings)) and self.next_writer not in closed:
            return "Not over."
        how = "Final, by both closing notes" if closed == {0, 1} else f"Claimed by seat {self.writer}"
        return f"{how}: {outcome(result['winner'])}."

    # What a record holds beside its chain

    def other(self, message: Message) -> None:
        if message.type == "ruling":
            self.ruling(message)
            return
        if (message.type, message.match, message.author) != ("acceptance", self.invitation, self.keys[1]):
            self.seat(message)
        if message.type == "resignation":
            self.resigned.add(self.seat(message))
        if message.type == "closing":
            note = message.body
            self.closings.add(
                (self.seat(message), note["sequence"], b64decode(note["head"]), note.get("winner"))
            )
        self.take_stances(message)
        if (
            message.type == "proposal"
            and message.body.get("keeper")
            and message.body["sequence"] < self.sequence
        ):
            keeper = b64decode(message.body["keeper"]["keys"]["signing"])
            self.lapsed.append(Appointment(keeper, message.hash + b"".join(self.keys), ended=self.sequence))
        if message.type not in NOTES:
            place = message.author, 0 if message.type == "acceptance" else message.body["sequence"]
            if place not in self.signed:
                self.outside.append(place[1])
            need(self.signed.setdefault(place, message.hash) == message.hash, "double-signed")

    def count(self, check: Json) -> None:
        data, head = b64decode(check["count"]), b64decode(check["head"])
        book_id, challenge, total, _, signature = split(data, [32, 32, 4, 8, 64], "malformed")
        books = {
            digest("book", appointment.book): appointment for appointment in self.lapsed + self.appointments
        }
        need(book_id in books, "wrong-receipt")
        appointment = books[book_id]
        verify(appointment.keeper, signature, digest("count", data[:-64]), "forged")
        need(challenge == digest("challenge", head, b64decode(check["salt"])), "wrong-receipt")
        receipts = [appointment.read(text) for text in check["receipts"]]
        self.dropped += [receipt.request for receipt in receipts if self.is_dropped(appointment, receipt)]
        later = (receipt for receipt in receipts if receipt.request.sequence > self.sequence)
        appointment.past_the_end = sum(bool(receipt.share) for receipt in later)
        numbers = {receipt.request.number for receipt in receipts}
        whole = all(number in numbers for number in range(appointment.count + 1, int.from_bytes(total) + 1))
        appointment.counted |= whole and self.heads.get(head, -1) >= (appointment.ended or self.sequence)

    def is_dropped(self, appointment: Appointment, receipt: Receipt) -> bool:
        request = receipt.request
        if request.number <= appointment.count or not receipt.share:
            return False
        if (request.sequence, request.turn) in appointment.voided:
            return False
        if self.at_keeper and request.turn == self.at_keeper.turn.hash:
            return False
        if appointment.voided:
            return request.sequence <= max(appointment.voided)[0]
        return appointment.ended is not None or request.sequence <= self.sequence

    def position(self) -> str:
        seals = digest("sealed", *sorted(b64decode(seal) for own in self.sealed for seal in own.values()))
        return digest("position", seals, self.standing["state"].encode()).hex()


def main(path: str) -> None:
    place = "the record"
    try:
        record = json.loads(Path(path).read_bytes())
        need(record["pbem_record"] in (1, 2), "unknown-format")
        place, chain, others = "message 0", record["chain"], record["others"]
        ledger = Ledger(Message(record["invitation"]), Message(chain[0]))
        need(record["pbem_record"] == ledger.format, "unknown-format")
        for text in chain[1:]:
            place = f"message {ledger.sequence + 1}"  # Until it can be read for its own number.
            place = f"message {(message := Message(text)).body['sequence']:d}"
            ledger.extend(message)
        for number, text in enumerate(others, 1):
            place = f"other message {number}"
            ledger.other(Message(text))
        for number, check in enumerate(record.get("counts", []), 1):
            place = f"count {number}"
            ledger.count(check)
        if ledger.dropped:
            request = ledger.dropped[0]
            place = f"seat {request.seat}'s request {request.number}"
            raise AssertionError("dropped-roll")
        position, result = ledger.position(), ledger.result()
    except Exception as error:  # Anything unforeseen is JSON of the wrong shape.
        sys.exit(f"Fault in {place}: {error if isinstance(error, AssertionError | OSError) else 'malformed'}")
    print(f"{1 + len(chain + others)} messages, {ledger.dice} dice, position {position}. Rules not checked.")
    print(result)
    if aside := sorted(ledger.outside):
        print(f"Signed, but outside the chain: {', '.join(map(str, aside))}.")
    if ledger.has_card_keys:
        for line in (
            ledger.cards.report() if ledger.cards else ["Cards not checked: no check_cards.py is here."]
        ):
            print(line)
    for number, appointment in enumerate(ledger.appointments, 1):
        checked = "checked" if appointment.counted else "not checked"
        print(f"Appointment {number}: receipts {appointment.count}, last count {checked}.")
        if appointment.past_the_end:
            print(f"Rolls past the end of this record: {appointment.past_the_end}. It may be cut short.")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit("Usage: check_record.py RECORD"))
