"""Recording a golden match: `python -m tests.golden.record NAME GAME SCENARIO [OPTION=VALUE...]`.

A released one is never rewritten. Record new ones with the release that they are to stand for.
"""

import argparse
import json
import lzma
import random
import tempfile
from pathlib import Path

from pbem.engine.orders import BadOrder
from pbem.engine.packs import load_pack
from pbem.match import notes
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.record import record_of

try:
    from pbem.match.self_play import SelfPlay
except ImportError:  # It also records with the first release.
    from pbem.match.rehearsal import Rehearsal as SelfPlay

HERE = Path(__file__).parent


def enclosure_of(draft):
    """The first release has another name for it."""
    return draft.enclosure() if hasattr(draft, "enclosure") else draft.hand()


class Explorer:
    """The built-in player, who also tries each verb and standing order, and sometimes anything at all."""

    def __init__(self, seed, whim):
        self.random, self.whim = random.Random(seed), whim
        self.tried = set()

    def __call__(self, game, enclosure):
        side = game.node().side
        if game.policies and self.random.random() < 0.03:
            policy = self.random.choice(game.policies)
            return f"standing {policy.name} {self.random.choice(policy.values)}"
        if self.random.random() < max(self.whim, 0.2):
            orders = [option.order for option in game.options()]
            if new := [order for order in orders if (side, order.split()[0]) not in self.tried]:
                self.tried.add((side, new[0].split()[0]))
                return new[0]
            if self.random.random() < self.whim:
                return self.random.choice(orders)
        return game.suggest(enclosure)


def record(name, game, scenario, choose, *, side="", options=None, values=None, ending="", files=10**6):
    """Play with `choose(game, enclosure)`, to the rules' result or else to `ending` after so many files."""
    pack = load_pack(game, values)
    with tempfile.TemporaryDirectory() as folder:
        table = SelfPlay(Path(folder), pack, scenario, side, options)
        while not table.is_over and table.writer.ledger.sequence < files:
            _play_file(table.writer, table.reader, choose)
        if not table.is_over:
            _end(table.writer, table.reader, ending)
        match = table.matches[0]
        golden = {
            "position_hash": match.ledger.position_hash,
            "winner": match.result.winner,
            "record": json.loads(record_of(match).encode()),
        }
        path = HERE / f"revision-{match.ledger.revision}" / f"{pack.system or pack.id}-{name}.json.xz"
        path.parent.mkdir(exist_ok=True)
        with lzma.open(path, "xt") as file:
            json.dump(golden, file)
        print(f"{path}: {match.ledger.sequence} files. {match.result.reason}")
        table.close()


def _play_file(writer, reader, choose):
    with drafting(writer) as draft:
        while not draft.is_finished:
            try:
                draft.order(choose(draft.game, enclosure_of(draft)))
            except BadOrder:
                draft.order(draft.game.suggest(enclosure_of(draft)))
    sign_turn(writer)
    _deliver(writer, reader)


def _end(writer, reader, ending):
    if ending == "draw":
        notes.propose(reader, "draw")
        _deliver(reader, writer)
        notes.agree(writer)
    else:
        notes.resign(writer)
    _deliver(writer, reader)


def _deliver(writer, reader):
    for file in writer.outbox():
        writer.mark_sent(file)
        for receipt in receive(reader.home, [file.text], only=reader):
            if receipt.error:
                raise receipt.error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("name", "game", "scenario"):
        parser.add_argument(name)
    parser.add_argument("options", nargs="*")
    parser.add_argument("--side", default="")
    parser.add_argument("--whim", type=float, default=0.1, help="the share of orders given at random")
    parser.add_argument("--files", type=int, default=10**6, help="stop after so many, by --ending")
    parser.add_argument("--ending", choices=("resignation", "draw"), default="resignation")
    given = parser.parse_args()
    record(
        given.name,
        given.game,
        given.scenario,
        Explorer(given.name, given.whim),
        side=given.side,
        options=dict(option.split("=") for option in given.options),
        ending=given.ending,
        files=given.files,
    )


if __name__ == "__main__":
    main()
