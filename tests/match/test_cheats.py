"""Each guarantee, against an opponent with valid keys and modified software. G7 is in test_crashes."""

import os

import msgspec
import pytest
from msgspec.structs import replace

from pbem.engine.packs import bundled_packs, load_pack
from pbem.match import cheats
from pbem.match.audit import audit
from pbem.match.draft import drafting, sign_turn
from pbem.match.findings import findings_of
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.rules import run_draw, standing_of
from pbem.match.self_play import SelfPlay
from pbem.protocol.dice import commit
from pbem.protocol.envelope import encrypted_file, open_file
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Acceptance, Opening, Result, Standing, Step, Turn, other
from pbem.protocol.signed import Signed
from tests.match.cheat import caught, forge, play_until
from tests.players import STARTER


def begin_self_play(folder, game="karelia44", **options):
    pack = load_pack(game)
    return SelfPlay(folder, pack, "2" if game == "karelia44" else pack.scenarios[0].id, options=options)


@pytest.fixture(scope="module", params=bundled_packs())
def running(request, tmp_path_factory):
    """A match of each game, shared by the tests that keep nothing. Each plays on as far as it needs."""
    return begin_self_play(tmp_path_factory.mktemp("cheats"), request.param)


@pytest.fixture
def karelia(tmp_path):
    return begin_self_play(tmp_path)


@pytest.fixture
def starter(tmp_path):
    return SelfPlay(tmp_path, load_pack(STARTER), "1", "blue")


def send(writer, reader, *orders):
    with drafting(writer) as draft:
        for order in orders:
            draft.order(order)
    sign_turn(writer)
    (file,) = writer.outbox()
    writer.mark_sent(file)
    assert receive(reader.home, [file.text])[0].outcome == "applied"
    return file.text


# G1: dice


def test_g1_a_wrong_link_in_a_draw(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.draw)
    chosen = replace(turn, draw=replace(turn.draw, link=os.urandom(32)))
    assert caught(victim, forge(cheat, chosen)).reason == "wrong-link"


def test_g1_rolls_that_the_orders_do_not_need(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.draw)
    spare = replace(turn, draw=replace(turn.draw, asked=turn.draw.asked * 2))
    assert caught(victim, forge(cheat, spare)).reason == "false-dice"
    assert caught(victim, forge(cheat, replace(turn, draw=None))).reason in ("false-dice", "malformed")


def test_g1_a_wrong_link_in_an_answer(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.answer)
    chosen = replace(turn, answer=replace(turn.answer, link=os.urandom(32)))
    assert caught(victim, forge(cheat, chosen)).reason == "wrong-link"


def test_g1_a_false_die(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.answer and turn.answer.rolled[0].faces > 1)
    assert caught(victim, cheats.false_die(cheat, turn)[1]).reason == "false-dice"


def test_g1_deciding_while_a_draw_is_open(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.answer)
    unanswered = replace(turn, answer=None, steps=(Step("end"),))
    assert caught(victim, forge(cheat, unanswered)).reason == "open-draw"


def test_g1_writing_on_while_ones_own_draw_is_open(running):
    victim, cheat, turn = play_until(running, lambda turn: turn.answer)
    more = Turn(turn.sequence, turn.previous, turn.end, steps=(Step("end"),))
    assert caught(victim, forge(cheat, more)).reason == "out-of-turn"


def test_g1_reusing_a_link(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.draw and running.writer.ledger.draws)
    used = turn.answer.link if turn.answer else cheat.ledger.links[cheat.seat].link
    assert (
        caught(victim, forge(cheat, replace(turn, draw=replace(turn.draw, link=used)))).reason == "wrong-link"
    )


def test_g1_withdrawing_an_attack_after_the_roll(karelia):
    def attacks(turn):
        return turn.draw and turn.steps and any(step.order.startswith("attack") for step in turn.steps)

    cheat, victim, attack = play_until(karelia, attacks)
    before = cheat.ledger
    karelia.exchange()
    karelia.exchange()
    peaceful = replace(attack, steps=tuple(s for s in attack.steps if not s.order.startswith("attack")))
    assert caught(victim, forge(cheat, peaceful)).reason == "double-signed"

    _, _, later = play_until(karelia, lambda _: karelia.writer is cheat)
    assert caught(victim, forge(cheat, replace(later, previous=before.head))).reason == "broken-chain"
    as_before = replace(later, end=replace(later.end, state=before.standing.state))
    assert caught(victim, forge(cheat, as_before)).reason == "false-position"


def test_g1_changing_a_standing_order_after_seeing_the_dice(karelia):
    def after_dice(cheat, turn, *, change_first):
        """The game after the dice, with every standing order of the cheat's dropped before or after them."""
        game = cheat.rules.game_at(cheat.ledger.standing, cheat.ledger.revision)
        asking = {game.state.seats[cheat.seat]: {policy.name: "ask" for policy in game.policies}}
        game.state.standing |= asking if change_first else {}
        list(run_draw(game, cheat.ledger, turn.answer))
        game.state.standing |= asking
        return standing_of(game, other(cheat.seat))

    def makes_a_difference(turn):
        first, last = (
            turn.answer and after_dice(karelia.writer, turn, change_first=b) for b in (True, False)
        )
        return first != last

    cheat, victim, turn = play_until(karelia, makes_a_difference)
    steps = tuple(Step(f"standing {policy.name} ask") for policy in cheat.game().policies)
    late = replace(turn, steps=steps, draw=None, end=after_dice(cheat, turn, change_first=True))
    assert caught(victim, forge(cheat, late)).reason in ("false-position", "out-of-turn", "illegal-order")


def test_g1_the_opener_of_a_draw_has_nothing_that_gives_its_dice(starter):
    blue, red = starter.matches
    send(blue, red, "roll 20d6: attack", "end")
    link = red.draft.answer.link
    kept = b"".join(path.read_bytes() for path in blue.home.folder.rglob("*") if path.is_file())
    assert link not in kept
    assert msgspec.json.encode(link)[1:-1] not in kept


# G2: rules


def test_g2_an_illegal_move_is_refused_with_its_step_and_rule(running):
    cheat, victim, turn = play_until(running, lambda turn: cheats.illegal_move(running.writer, turn))
    error = caught(victim, cheats.illegal_move(cheat, turn)[1])
    assert error.reason == "illegal-order"
    assert error.rule in error.message
    assert f"order {error.step} " in error.message
    assert error.rule


def test_g2_a_false_position(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.steps and not turn.end.result)
    unmoved = replace(turn, end=replace(turn.end, state=cheat.ledger.standing.state))
    assert caught(victim, forge(cheat, unmoved)).reason == "false-position"
    won = replace(turn, end=Standing(turn.end.state, None, Result(cheat.seat, "I win.")))
    assert caught(victim, forge(cheat, won)).reason == "false-position"
    again = replace(turn, end=replace(turn.end, holder=cheat.seat))
    assert caught(victim, forge(cheat, again)).reason == "false-position"


@pytest.mark.parametrize("game", bundled_packs())
def test_g2_giving_the_other_sides_order(tmp_path, game):
    cheat, victim, turn = play_until(
        begin_self_play(tmp_path, game), lambda turn: turn.steps and not turn.draw
    )
    error = caught(victim, forge(cheat, replace(turn, steps=(*turn.steps, Step("end")))))
    assert (error.reason, error.step) == ("out-of-turn", len(turn.steps) + 1)


# G3: files


def test_g3_a_forged_file(starter):
    cheat, victim, turn = play_until(starter, lambda _: True)
    assert caught(victim, forge(cheat, turn, Secret()), keep=True).reason == "forged"
    assert not victim.outbox()


def test_g3_an_altered_file(starter):
    cheat, victim, turn = play_until(starter, lambda _: True)
    assert caught(victim, cheats.altered_file(cheat, turn)[1], keep=True).reason == "altered"


def test_g3_a_file_of_another_match(starter):
    cheat, victim, turn = play_until(starter, lambda _: True)
    elsewhere = encrypted_file(Signed.write(cheat.home.secret, os.urandom(32), turn), cheat.ledger.keys)
    assert caught(victim, elsewhere, keep=True).reason == "other-match"


def test_g3_a_duplicate_is_harmless(starter):
    blue, red = starter.matches
    file = send(blue, red, "end")
    for home in (blue.home, red.home):
        assert [received.outcome for received in receive(home, [file])] == ["duplicate"]
    assert blue.ledger == red.ledger
    assert blue.is_live


# G4: double signing


def test_g4_signing_twice_is_kept_as_proof_for_anyone(starter):
    cheat, victim, turn = play_until(starter, lambda _: True)
    starter.exchange()
    assert audit(record_of(victim)).doubles == []
    assert caught(victim, forge(cheat, replace(turn, comment="or so")), keep=True).reason == "double-signed"
    report = audit(record_of(victim))
    assert report.doubles == [(cheat.seat, 1)]
    assert any("double signing, not intent" in finding for finding in findings_of(report))


def test_g4_accepting_twice(starter):
    victim, cheat = starter.matches
    player = cheat.signed(cheat.journal.shelf("chain")[0].hash).message.player
    luckier = Acceptance(replace(player, dice=commit(cheat.home.secret)), time=1)
    signed = Signed.write(cheat.home.secret, cheat.header.invitation, luckier)
    assert caught(victim, encrypted_file(signed, cheat.ledger.keys), keep=True).reason == "double-signed"
    assert audit(record_of(victim)).doubles == [(1, 0)]


def test_the_first_acceptance_spends_the_invitation(starter, tmp_path):
    host, late = starter.matches[0], Home(tmp_path / "late")
    late.adopt(Identity.create("Latecomer", "late@example.org", Secret()))
    (received,) = receive(late, [starter.opening[0].file.text], accepting=True)
    (acceptance,) = received.match.outbox()
    assert caught(host, acceptance.text, keep=True).reason == "spent-invitation"
    waiting = Home(tmp_path / "waiting")
    waiting.adopt(host.home.identity)
    assert receive(waiting, [starter.opening[0].file.text, acceptance.text])[-1].outcome == "applied"


# G5: secrets


def test_g5_a_sealed_value_is_nowhere_that_the_opponent_can_read(starter):
    blue, red = starter.matches
    file = send(blue, red, "seal plan: attack through the marsh", "end")
    assert b"marsh" not in msgspec.json.encode(open_file(file, lambda: red.home.secret)[0].message)
    assert not any(b"marsh" in path.read_bytes() for path in red.home.folder.rglob("*") if path.is_file())
    send(red, blue, "end")
    send(blue, red, "reveal plan", "end")
    assert "attack through the marsh" in red.events(red.journal.last())[0].text


def test_g5_a_sealed_value_cannot_be_changed_or_dropped(starter):
    blue, red = starter.matches
    send(blue, red, "seal plan: north", "end")
    send(red, blue, "end")
    with drafting(blue) as draft:
        draft.order("reveal plan")
        draft.order("end")
    turn = draft.turn()
    step, rest = turn.steps[0], turn.steps[1:]
    changed = {item: Opening("south", opening.salt) for item, opening in step.opens.items()}
    for opens, reason in ((changed, "false-opening"), ({}, "illegal-order")):
        assert (
            caught(red, forge(blue, replace(turn, steps=(replace(step, opens=opens), *rest)))).reason
            == reason
        )
    assert receive(red.home, [forge(blue, turn)])[0].outcome == "applied"


# G6: the record


def test_g6_a_record_with_a_cheat_in_it_fails_for_anyone(running):
    cheat, victim, turn = play_until(running, lambda turn: turn.answer and turn.answer.rolled[0].faces > 1)
    record = record_of(victim)
    assert audit(record).passed
    lie = open_file(cheats.false_die(cheat, turn)[1], lambda: cheat.home.secret)[0]
    assert audit(replace(record, chain=(*record.chain, lie.data))).failure.reason == "false-dice"
    assert audit(replace(record, chain=record.chain[:1] + record.chain[2:])).failure.reason == "broken-chain"
    altered = (*record.chain[:-1], record.chain[-1][:-1] + bytes([record.chain[-1][-1] ^ 1]))
    assert audit(replace(record, chain=altered)).failure.reason == "forged"
