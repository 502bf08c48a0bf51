"""`watch` at a real mailbox deals what its player has allowed, and no more."""

from tests.cards.players import cards, check_in_step, deck_of, declare, hand
from tests.mail.correspondents import begin_by_mail
from tests.mail.servers import wait_until


def test_watch_deals_within_an_allowance_and_leaves_the_rest_to_a_person(tmp_path, provider):
    host, guest = begin_by_mail(tmp_path, provider)
    declare(host)
    cards(host, "allow", "Events", 2)
    host.json("send")
    guest.json("sync")

    def draw(count):
        cards(guest, "draw", "Events", count, "--wait")
        guest.json("send")

    with host.watching() as printed:
        draw(2)
        wait_until(lambda: guest.json("sync")["files"], "the cards")
        assert (len(hand(guest)), deck_of(guest)["allowances"]["opponent"]) == (2, 0)
        draw(1)
        wait_until(lambda: "you have not allowed that unattended" in " ".join(printed().split()), "watch")
    assert (guest.json("sync")["files"], len(hand(guest))) == ([], 2)
    host.json("send")
    guest.json("sync")
    assert len(hand(guest)) == 3
    check_in_step(host, guest)
