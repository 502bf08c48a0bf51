"""Two players and a keeper's key, whose good and bad files go into a folder as vectors."""

import json
import os
import time

import msgspec
from msgspec.structs import replace

from pbem.engine.packs import load_pack
from pbem.match import notes, sitting
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.self_play import SelfPlay
from pbem.match.stored import KeptCount
from pbem.protocol.envelope import bundle_file, open_file
from pbem.protocol.keeper_draws import book_of
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Keeper, Referee
from pbem.protocol.receipts import Count, Receipt, Request, challenge_for
from pbem.protocol.signed import Signed
from tests.players import STARTER


def keeper_of(secret):
    return Keeper("The club", secret.keys, "https://keeper.invalid")


def referee_of(secret):
    return Referee("The director", "director@example.org", secret.keys.fingerprint)


def altered(request, secret, **changes):
    fields = ("book", "seat", "number", "sequence", "turn", "previous")
    return Request.write(secret, **({name: getattr(request, name) for name in fields} | changes))


class Writer:
    def __init__(self, out, homes):
        self.out, self.keepers, self.referee = out, [Secret()], Secret()
        self.good, self.bad, self.bad_counts = [], [], []
        keeper = keeper_of(self.keepers[0]), None
        self.self_play = SelfPlay(
            homes, load_pack(STARTER), "1", "blue", keeper=keeper, referee=referee_of(self.referee)
        )
        self.matches = self.self_play.matches

    # Honest play

    @property
    def mover(self):
        return self.self_play.writer

    def sign(self, *orders, **how):
        with drafting(self.mover) as draft:
            for order in orders:
                draft.order(order)
        sign_turn(self.mover, **how)

    def ask(self, *orders):
        """Sign a turn that ends in a keeper's draw, and give its request."""
        self.sign(*orders, by_keeper=True)
        return sitting.request_for(self.mover)

    def receipt(self, request, *, cancelled=False, keeper=None):
        share = None if cancelled else os.urandom(32)
        return Receipt.write(keeper or self.keepers[-1], request, share, int(time.time()))

    def answer(self, match, receipt):
        with match.changing():
            sitting.keep_receipt(match, receipt.data)

    def agree(self, proposer, change, receipts=(), **details):
        """Leaves the amendment in its author's outbox."""
        notes.propose(self.matches[proposer], change, **details)
        self.carry()
        notes.agree(self.matches[1 - proposer], receipts=receipts)
        if self.waiting[1].kind == "agreement":
            self.carry()

    @property
    def waiting(self):
        """The one file that is to be carried next, after its sender."""
        ((sender, file),) = ((match, file) for match in self.matches for file in match.outbox())
        return sender, file

    def carry(self):
        sender, file = self.waiting
        sender.mark_sent(file)
        assert not any(it.error for it in receive(self.matches[1 - sender.seat].home, [file.text]))
        self.keep(file)

    def keep(self, file):
        self._keep(file.kind, file.text)

    def file(self, secret, message):
        ledger = self.matches[0].ledger
        return bundle_file([Signed.write(secret, ledger.match, message)], ledger.keys)

    def rule(self, ruling):
        text = self.file(self.referee, ruling)
        for match in self.matches:
            assert not any(it.error for it in receive(match.home, [text]))
        self._keep("ruling", text)

    def _keep(self, kind, text):
        self.good.append(self._write(f"good/{len(self.good):02}-{kind}.pbem", text))

    # Faults

    @property
    def messages(self):
        """Those of the waiting file."""
        sender, file = self.waiting
        return open_file(file.text, lambda: sender.home.secret)

    def change(self, name, reason, at=-1, *, flags=(), **changes):
        """The waiting file as far as one of its messages, which is signed again with the changes."""
        sender, messages = self.waiting[0], self.messages
        forged = Signed.write(
            sender.home.secret, messages[at].match, replace(messages[at].message, **changes)
        )
        self.fault(name, reason, bundle_file([*messages[:at], forged], sender.ledger.keys), flags=flags)

    def fault(self, name, reason, text, *, reader=None, after=None, flags=()):
        vector = {
            "file": self._write(f"bad/{name}.pbem", text),
            "after": len(self.good) if after is None else after,
            "reader": 1 - self.waiting[0].seat if reader is None else reader,
            "reason": reason,
        }
        self.bad.append(vector | dict.fromkeys(flags, True))

    # The record

    def count(self, appointment, receipts=()):
        ledger, salt = self.matches[0].ledger, os.urandom(32)
        keeper = next(secret for secret in self.keepers if secret.keys == appointment.keeper.keys)
        book, total = book_of(ledger, appointment).id, appointment.count + len(receipts)
        count = Count.write(keeper, book, challenge_for(ledger.head, salt), total, int(time.time()))
        return KeptCount(ledger.head, salt, count.data, tuple(receipt.data for receipt in receipts))

    def count_fault(self, name, reason, count):
        self.bad_counts.append({"name": name, "reason": reason, "count": msgspec.to_builtins(count)})

    def finish(self, counts, **more):
        ledger = self.matches[0].ledger
        index = {
            "secrets": [match.home.secret.data.hex() for match in self.matches],
            "keeper_secrets": [secret.data.hex() for secret in self.keepers],
            "referee_secret": self.referee.data.hex(),
            "fingerprints": [keys.fingerprint for keys in ledger.keys],
            "match_id": ledger.match.hex(),
            "position_hash": ledger.position_hash,
            "good": self.good,
            "bad": self.bad,
            "bad_counts": self.bad_counts,
        }
        self._write("vectors.json", json.dumps(index | more, indent=1) + "\n")
        self._write("record.json", replace(record_of(self.matches[0]), counts=counts).encode().decode())
        self.self_play.close()

    def _write(self, name, text):
        (self.out / name).parent.mkdir(parents=True, exist_ok=True)
        (self.out / name).write_bytes(text.encode())
        return name
