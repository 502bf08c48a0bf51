"""Writes the test vectors."""

import json
import tempfile
import zlib
from pathlib import Path

from msgspec.structs import replace

from pbem.engine.packs import load_pack
from pbem.match import cheats, notes
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.self_play import SelfPlay
from pbem.protocol.armour import armour, unarmour
from pbem.protocol.envelope import encrypted_file
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Amendment, Opening, Proposal, Step
from pbem.protocol.signed import LARGEST_MESSAGE, Signed
from tests.match.cheat import forge
from tests.players import STARTER

HERE = Path(__file__).parent


class Maker:
    def __init__(self, folder):
        self.self_play = SelfPlay(folder, load_pack(STARTER), "1", "blue")
        self.good, self.bad = [], []
        for exchange in self.self_play.opening:
            self.keep(exchange.file)

    def keep(self, file):
        self.good.append(f"good/{len(self.good):02}-{file.kind}.pbem")
        (HERE / self.good[-1]).write_bytes(file.text.encode())

    def carry(self):
        matches = self.self_play.matches
        while sender := next((match for match in matches if match.outbox()), None):
            file = sender.outbox()[0]
            sender.mark_sent(file)
            assert not receive(matches[1 - sender.seat].home, [file.text])[0].error
            self.keep(file)

    def draft(self, *orders):
        with drafting(self.self_play.writer) as draft:
            for order in orders:
                draft.order(order)
        return draft.turn()

    def sign(self):
        sign_turn(self.self_play.writer)
        self.carry()

    def amend(self, proposer, change):
        notes.propose(self.self_play.matches[proposer], change)
        self.carry()
        notes.agree(self.self_play.matches[1 - proposer])
        self.carry()

    def fault(self, name, reason, file, *, reader=None, needs_rules=False):
        text = file if isinstance(file, str) else forge(self.self_play.writer, file)
        (HERE / f"bad/{name}.pbem").write_bytes(text.encode())
        reader = self.self_play.reader.seat if reader is None else reader
        vector = {"file": f"bad/{name}.pbem", "after": len(self.good), "reader": reader, "reason": reason}
        self.bad.append(vector | ({"needs_rules": True} if needs_rules else {}))

    def envelopes(self, turn):
        writer = self.self_play.writer
        secret, keys, text = writer.home.secret, writer.ledger.keys, forge(writer, turn)
        signed = Signed.write(secret, writer.header.match, turn)

        def body(data):
            return encrypted_file(Signed.write_bytes(secret, writer.header.match, data), keys)

        self.fault("no-armour", "not-a-turn", "Your move.\n")
        self.fault("line-lost", "damaged", "\n".join(text.splitlines()[:3] + text.splitlines()[4:]))
        self.fault("format-2", "unknown-format", armour(b"pbem\x02" + unarmour(text)[5:]))
        self.fault("other-readers", "not-for-you", encrypted_file(signed, (Secret().keys, Secret().keys)))
        self.fault("bit-changed", "altered", cheats.altered_file(writer, turn)[1])
        self.fault("body-changed", "forged", encrypted_file(Signed(signed.data + b"!"), keys))
        self.fault("strangers-key", "forged", forge(writer, turn, Secret()))
        self.fault("other-match", "other-match", encrypted_file(Signed.write(secret, b"m" * 32, turn), keys))
        self.fault("unknown-field", "malformed", body(zlib.compress(b'{"type":"turn","luck":6}')))
        self.fault("bomb", "too-large", body(zlib.compress(bytes(LARGEST_MESSAGE + 1), 9)))

    def play(self):
        blue, red = self.self_play.matches
        turn = self.draft(
            "move 7 to 0204", "seal plan: north", "roll 2d6: attack", "roll d10: weather", "end"
        )
        self.envelopes(turn)
        self.fault("wrong-previous", "broken-chain", replace(turn, previous=bytes(32)))
        self.fault("not-the-holder", "out-of-turn", forge(red, turn), reader=0)
        self.fault("chosen-link", "wrong-link", replace(turn, draw=replace(turn.draw, link=bytes(32))))
        self.fault("keeps-the-move", "false-position", replace(turn, end=replace(turn.end, holder=0)))
        illegal = replace(turn, steps=(Step("move 7 to 9999"), *turn.steps[1:]))
        self.fault("off-the-map", "illegal-order", illegal, needs_rules=True)
        moved = replace(turn, end=replace(turn.end, state=turn.end.state.replace("0204", "0304")))
        self.fault("false-position", "false-position", moved, needs_rules=True)
        self.sign()
        self.fault("second-first-turn", "double-signed", forge(blue, replace(turn, comment="or")), reader=1)

        turn = self.draft("roll 3d6: counter-attack", "end")
        self.fault("no-answer", "open-draw", replace(turn, answer=None))
        self.fault("false-die", "false-dice", cheats.false_die(red, turn)[1])
        fewer = replace(turn.answer, rolled=turn.answer.rolled[:1])
        self.fault("roll-left-out", "false-dice", replace(turn, answer=fewer))
        self.fault("link-reused", "wrong-link", replace(turn, draw=replace(turn.draw, link=turn.answer.link)))
        self.sign()

        turn = self.draft("reveal plan", "roll d100: raid", "end")
        opens = {item: Opening("south", opening.salt) for item, opening in turn.steps[0].opens.items()}
        lie = replace(turn, steps=(replace(turn.steps[0], opens=opens), *turn.steps[1:]))
        self.fault("false-opening", "false-opening", lie)
        ledger = blue.ledger
        proposal = Signed.write(
            blue.home.secret, ledger.match, Proposal(ledger.sequence, ledger.head, "draw")
        )
        self.fault("one-signature", "unagreed", Amendment(ledger.sequence + 1, ledger.head, proposal.data))
        self.sign()

        notes.refuse(red, "Raids come after the weather.")
        self.carry()
        self.amend(0, "void")
        self.draft("roll d6: weather", "end")
        self.sign()
        self.amend(0, "take-back")
        self.amend(0, "links")
        for orders in (("roll 2d6: attack", "end"), ("end",)):
            self.draft(*orders)
            self.sign()
        self.amend(1, "draw")


def main():
    for name in ("good", "bad"):
        (HERE / name).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        maker = Maker(Path(folder))
        maker.play()
        matches, ledger = maker.self_play.matches, maker.self_play.matches[0].ledger
        index = {
            "secrets": [match.home.secret.data.hex() for match in matches],
            "fingerprints": [keys.fingerprint for keys in ledger.keys],
            "match_id": ledger.match.hex(),
            "position_hash": ledger.position_hash,
            "good": maker.good,
            "bad": maker.bad,
        }
        (HERE / "vectors.json").write_bytes(json.dumps(index, indent=1).encode() + b"\n")
        (HERE / "record.json").write_bytes(record_of(matches[0]).encode())


if __name__ == "__main__":
    main()
