import shutil

import pytest
from msgspec.structs import replace

from pbem.keeper.limits import Allowance
from pbem.keeper.store import Stopped
from pbem.protocol.receipts import Count, Receipt, Request
from tests.keeper.callers import KEEPER, PLAYERS, STRANGER, Keeping, asking, book, checking


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "keeper"


@pytest.fixture
def keeper(folder):
    return Keeping(folder)


def test_a_request_gets_the_same_receipt_for_ever(keeper, folder):
    first = keeper.receipt()
    assert Receipt.read(first, KEEPER.keys.signing).request.data == asking().request
    assert keeper.receipt() == Keeping(folder).receipt() == first


@pytest.mark.parametrize("other", [{"turn": b"u"}, {"seat": 1}])
def test_any_other_request_is_refused_with_the_first(keeper, other):
    first = keeper.receipt()
    reply = keeper(asking(**other))
    assert (reply.refused, reply.receipts) == ("taken", (first,))
    assert keeper.receipt(2, first, **other)


def test_two_requests_at_once_get_one_receipt(keeper):
    first, second = keeper.answer([(asking(), "here"), (asking(turn=b"u"), "there")])
    assert (first.refused, second.refused, second.receipts) == (None, "taken", first.receipts)


def test_numbers_come_in_order(keeper):
    assert keeper(asking(2)).refused == "out-of-order"
    first = keeper.receipt()
    assert keeper(asking(2)).refused == keeper(asking(3, first)).refused == "out-of-order"
    assert keeper.receipt(2, first)


def test_only_the_two_players_write_in_a_book(keeper):
    assert keeper(asking(secret=STRANGER)).refused == "forged"
    assert keeper(asking(secret=PLAYERS[1])).refused == "forged"
    assert keeper(replace(asking(), request=b"junk")).refused == "malformed"
    assert keeper.receipt(secret=PLAYERS[0])


def test_each_book_has_its_own_numbers_and_shares(keeper):
    shares = {Receipt.parse(keeper.receipt(within=book(b"%d" % match))).share for match in range(5)}
    assert len(shares) == 5


def test_a_cancelled_request_never_gets_dice_and_an_answered_one_keeps_them(keeper):
    def cancelling(call, secret):
        return keeper(replace(call, cancel=Request.parse(call.request).cancellation(secret)))

    assert cancelling(asking(), STRANGER).refused == "forged"
    (cancelled,) = cancelling(asking(), PLAYERS[1]).receipts
    assert Receipt.parse(cancelled).share is None
    assert keeper.receipt() == cancelled
    second = keeper.receipt(2, cancelled)
    assert cancelling(asking(2, cancelled), PLAYERS[1]).receipts == (second,)


def test_a_count_is_signed_over_the_challenge_and_comes_with_the_later_receipts(keeper):
    first = keeper.receipt()
    second = keeper.receipt(2, first)
    reply = keeper(checking(1, first))
    count = Count.read(reply.count, KEEPER.keys.signing)
    assert (count.book, count.challenge, count.receipts) == (book().id, checking().challenge, 2)
    assert reply.receipts == (second,)


# Limits


def test_a_nearly_full_keeper_serves_only_the_matches_that_have_begun(folder):
    keeper = Keeping(folder, receipts=10)
    last = [keeper.receipt(within=book(b"%d" % match)) for match in range(9)][-1]
    assert keeper(asking(within=book(b"new"))).refused == "full"
    last = keeper.receipt(2, last, within=book(b"8"))
    assert keeper(asking(3, last, within=book(b"8"))).refused == "full"
    assert keeper.receipt(within=book(b"0")), "what it has given, it gives again"


def test_a_book_has_an_end(folder):
    keeper = Keeping(folder, receipts_a_book=2)
    assert keeper(asking(3, keeper.receipt(2, keeper.receipt()))).refused == "full"


def test_one_caller_cannot_fill_the_disk(folder):
    keeper = Keeping(folder, receipts_a_day=1)
    second = asking(2, keeper.receipt())
    assert keeper(second).refused == "busy"
    assert not keeper(second, "elsewhere").refused


def test_an_allowance_comes_back_with_time_and_does_not_pile_up():
    now = [0]
    allowance = Allowance(2, 0.5, lambda: now[0])
    assert [allowance.take("here") for _ in range(3)] == [True, True, False]
    now[0] = 2
    assert [allowance.take("here") for _ in range(2)] == [True, False]
    now[0] = 1000
    assert [allowance.take("here") for _ in range(3)] == [True, True, False]


# Restored copies


def test_a_copy_serves_only_once_its_owner_has_vouched_for_it(keeper, folder, tmp_path):
    first = keeper.receipt()
    moved = Keeping(shutil.copytree(folder, tmp_path / "moved"))
    assert moved(asking()).refused == "stopped"
    assert "copied, moved or restored" in moved.troubles[0].message
    moved.store.confirm()
    assert moved.receipt() == first


def test_an_old_database_put_back_in_place_cannot_be_vouched_for(keeper, folder):
    database, first = folder / "receipts.sqlite", keeper.receipt()
    old = database.read_bytes()
    keeper.receipt(2, first)
    newest = database.read_bytes()
    database.write_bytes(old)
    assert Keeping(folder)(asking(2, first, turn=b"luckier")).refused == "stopped"
    with pytest.raises(Stopped):
        Keeping(folder).store.confirm()
    database.write_bytes(newest)
    assert Keeping(folder)(asking(2, first, turn=b"luckier")).refused == "taken"


@pytest.mark.parametrize("showing", [lambda last: asking(3, last), lambda last: checking(2, last)])
def test_shown_a_receipt_that_it_lacks_it_stops_for_good(keeper, folder, tmp_path, showing):
    first = keeper.receipt()
    restored = Keeping(shutil.copytree(folder, tmp_path / "restored"))
    restored.store.confirm()
    second = keeper.receipt(2, first)
    forged = Receipt.write(STRANGER, Receipt.parse(second).request, bytes(32), 0).data
    assert restored(showing(forged)).refused == "forged"
    assert restored.receipt() == first
    assert restored(showing(second)).refused == "stopped"
    again = Keeping(tmp_path / "restored")
    assert again(asking()).refused == "stopped"
    with pytest.raises(Stopped):
        again.store.confirm()
