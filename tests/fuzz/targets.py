"""A function for each parser, which takes any bytes and raises only for a fault in pbem, and its seeds."""

import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from shutil import copytree

import msgspec

from exporters.vassal import sequence
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases
from exporters.vassal.foreign.logs import Replay
from exporters.vassal.foreign.module import read_module
from exporters.vassal.saves import format_commands, read_saved_game
from pbem.engine.enclosure import Enclosure
from pbem.engine.orders import BadOrder
from pbem.engine.packs import bundled_packs, check_pack, load_pack
from pbem.errors import PbemError
from pbem.files import decode_text
from pbem.keeper import client
from pbem.keeper.calls import Hello, Reply, encode, read_call, read_reply
from pbem.mail.finding import find_turns
from pbem.mail.keeper_mail import CALL, call_message, read_note, reply_message
from pbem.match.audit import audit
from pbem.match.findings import findings_of
from pbem.match.order_file import read_orders
from pbem.match.record import read_record
from pbem.protocol.armour import armour, unarmour
from pbem.protocol.envelope import open_file
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Keeper
from pbem.protocol.signed import Signed
from tests.anygame.test_limits import TEXT, ZONED
from tests.anygame.tiny import build_file
from tests.games.random_play import RandomPlay
from tests.hostile import module_of
from tests.keeper.callers import KEEPER, Keeping, asking, book, checking
from tests.players import STARTER
from tests.vassal import positions
from tests.vectors.sets import FORMAT_1

SECRETS = [Secret(bytes.fromhex(secret)) for secret in FORMAT_1.index["secrets"]]
TARGETS = {}


def target(seeds):
    def register(function):
        TARGETS[function.__name__] = function, seeds
        return function

    return register


def good_files():
    return [(FORMAT_1.folder / name).read_bytes() for name in FORMAT_1.index["good"][1:]]


@target(good_files)
def armoured_text(data):
    with suppress(PbemError):
        content = unarmour(decode_text(data))
        assert unarmour(armour(content)) == content


@target(lambda: [unarmour(file.decode()) for file in good_files()])
def envelope(data):
    with suppress(PbemError):
        assert open_file(armour(data), lambda: SECRETS[0])[0].message


@cache
def _record():
    return read_record(FORMAT_1.folder / "record.json")


@target(lambda: [bytes([n]) + zlib.decompress(signed[128:]) for n, signed in enumerate(_record().chain)])
def signed_message(data):
    """The first byte picks a message of a match, and its author signs the rest in its place."""
    record = _record()
    place = sum(data[:1]) % len(record.chain)
    honest = Signed(record.chain[place])
    author = next(secret for secret in SECRETS if secret.keys.signing == honest.author)
    forged = Signed.write_bytes(author, honest.match, zlib.compress(data[1:], 1))
    with suppress(PbemError):
        findings_of(audit(msgspec.structs.replace(record, chain=(*record.chain[:place], forged.data))))


@target(lambda: [b"Content-Type: text/html\n\n<p>&gt; " + file for file in good_files()[:2]])
def mail(data):
    with suppress(PbemError):
        find_turns(data)


@cache
def _keeper():
    folder = tempfile.TemporaryDirectory()
    return Keeping(Path(folder.name) / "keeper"), folder


def _calls():
    return [encode(call) for call in (Hello(bytes(32)), asking(), checking(1, _keeper()[0].receipt()))]


@target(_calls)
def keeper_call(data):
    if not isinstance(call := read_call(data), Reply):
        assert read_reply(encode(_keeper()[0](call)))


@target(lambda: [encode(_keeper()[0](checking()))])
def keeper_reply(data):
    with suppress(PbemError):
        client.check(Keeper("", KEEPER.keys, ""), lambda _: [data], book(), 0, b"", checking().challenge)


@target(lambda: [call_message("a@example.org", "b@example.org", call).as_bytes() for call in _calls()])
def keeper_email(data):
    if note := read_note(data, CALL):
        assert reply_message("b@example.org", note, b"")["To"].addresses[0].addr_spec == note.sender


@cache
def _moments():
    """Decisions of every game, each with the orders that are legal there."""
    moments = []
    for pack in map(load_pack, bundled_packs()):
        play = RandomPlay(pack, pack.scenarios[0].id, 0)
        play.sense = 0.9
        for beats in range(0, 200, 40):
            if not play.play(beats) and hasattr(play.game.node(), "side"):
                moments.append((play.game.copy(), play.game.save(), play.game.options()[:6]))
    return moments


@target(lambda: [bytes([n]) + o.order.encode() for n, moment in enumerate(_moments()) for o in moment[2]])
def orders(data):
    game, saved, _ = _moments()[sum(data[:1]) % len(_moments())]
    game.restore(saved)
    for _, order in read_orders(decode_text(data[1:]))[:3]:
        before = game.save()
        try:
            game.order(order, Enclosure())
        except BadOrder:
            assert game.save() == before
    assert game.breaches() == []


PACK_FILES = sorted(path.relative_to(STARTER) for path in STARTER.rglob("*.*"))


@target(lambda: [bytes([n]) + (STARTER / name).read_bytes() for n, name in enumerate(PACK_FILES)])
def pack(data):
    with tempfile.TemporaryDirectory() as folder, suppress(PbemError):
        copy = Path(copytree(STARTER, Path(folder, "pack")))
        (copy / PACK_FILES[sum(data[:1]) % len(PACK_FILES)]).write_bytes(data[1:])
        assert check_pack(load_pack(copy)) == []


@target(lambda: [b"a;b\\;c;'\\d';;", b"mark;x\tpiece;;;a.png;A\\\t\\\\\t"])
def vassal_sequence(data):
    text = data.decode("latin-1")
    with suppress(VassalError):
        sequence.unchain(text)
    items = text.split("\0")
    if not any(item.endswith("\\") for item in items):  # VASSAL's own format cannot hold those.
        assert sequence.split(sequence.join(items, ";"), ";") == items


@target(lambda: [TEXT.encode()])
def vassal_log(data):
    with suppress(VassalError):
        game = read_saved_game(data)
        list(Replay(game).steps())
        Aliases().conceal(game)


@target(lambda: [build_file(ZONED)])
def vassal_module(data):
    with suppress(VassalError):
        read_module(module_of(data.decode("utf-8", "replace")))


def _own_log():
    mouse = positions.mouse_at(positions.game_at(positions.MOVEMENT))
    mouse.drag("1Tk", "47.02")
    mouse.press("End phase")
    return [format_commands(read_saved_game(mouse.log())).encode()]


@target(_own_log)
def vassal_turn(data):
    game = positions.game_at(positions.MOVEMENT)
    with suppress(PbemError):
        positions.play(game, data)
    assert game.breaches() == []
