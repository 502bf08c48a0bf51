"""The page with a mail account: it sets one up, sends by it, and does the work of `watch`."""

import time

from tests.mail.correspondents import Correspondent, begin_by_mail
from tests.mail.servers import HOST, PASSWORD
from tests.page.client import serve

__all__ = ["serve"]


def pulses(client, is_enough):
    """The last pulse, with all the news that came until it was enough."""
    news, deadline = [], time.monotonic() + 60
    while True:
        pulse = client.post("/pulse")
        pulse["news"] = news = news + pulse["news"]
        if is_enough(pulse):
            return pulse
        assert time.monotonic() < deadline, pulse
        time.sleep(0.1)


def test_a_wrong_password_stops_the_watch_and_the_right_one_starts_it(serve, tmp_path, provider, own_keyring):
    ann = Correspondent(tmp_path, "ann", provider, init=False)
    client = serve(ann)
    client.post("/identity", name="Ann", email=ann.email)
    settings = {
        "address": ann.email,
        "imap": f"imaps://{HOST}:{provider.imaps_port}",
        "smtp": f"smtp://{provider.smtp.server}",
        "certificate": client.upload(provider.ca_file),
    }
    assert client.refused("/mail", **settings, source="password-command")["reason"] == "usage"
    client.post("/mail", **settings, password="wrong")
    assert (
        pulses(client, lambda pulse: pulse["mail"]["state"] == "stopped")["mail"]["error"]["reason"]
        == "login"
    )
    client.post("/mail", **settings, password=PASSWORD)
    assert client.post("/mail/check")["error"] is None
    pulses(client, lambda pulse: pulse["mail"]["state"] == "watching")
    client.post("/mail/remove")
    assert (client.post("/pulse")["mail"], own_keyring.passwords) == (None, {})


def test_an_open_page_fetches_a_turn_and_answers_its_dice(serve, tmp_path, provider):
    host, guest = begin_by_mail(tmp_path, provider)
    hers, his, path = serve(host), serve(guest), f"/matches/{host.match.name}"
    hers.post(f"{path}/dice", dice="2d6", purpose="barrage", wait=True)
    delivery = hers.post(f"{path}/send")
    assert (delivery["mailed"], delivery["message"]) == (["turn"], None)
    pulses(hers, lambda pulse: any(news["summary"] == "Turn file 2 from guest." for news in pulse["news"]))
    assert any("dice" in event for event in hers.get(f"{path}/desk")["files"][-1]["events"])
    assert "Turn file 1 from host." in [news["summary"] for news in his.post("/pulse")["news"]]
    assert his.post("/pulse")["news"] == []
