"""Other people's text inside pbem's own sentences, where it must not pass for pbem's words."""

from collections.abc import Iterable, Sequence

from pbem.protocol.messages import Player, Referee


def one_line(text: str) -> str:
    """With no line break, no run of spaces to push words onto a screen's next line, and nothing unseen."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def quoted(text: str) -> str:
    """It cannot end its own quotation marks."""
    return '"' + one_line(text).translate(str.maketrans('"“”„‟＂', "''''''")) + '"'


def names_of(players: Sequence[Player]) -> list[str]:
    """Each chose their own. One that could be taken for a sentence, or for the other's, is set apart."""
    names = [one_line(player.name) for player in players]
    is_twin = names[0].casefold() == names[1].casefold()
    names = [name if all(c.isalnum() or c in " -'" for c in name) else quoted(name) for name in names]
    return [
        f"{name} (key {player.keys.fingerprint[:9]})" if is_twin else name
        for name, player in zip(names, players, strict=True)
    ]


def referee_named(referee: Referee) -> str:
    who = " ".join(filter(None, (referee.name, referee.email and f"<{referee.email}>")))
    return (
        f"{quoted(who)}, fingerprint {referee.fingerprint}" if who else f"fingerprint {referee.fingerprint}"
    )


def opening_lines(openings: Iterable[tuple[str, str | None]]) -> list[str]:
    """What a closing note opens."""
    return [
        f"It opens {quoted(item)} FALSELY, so that stays sealed."
        if value is None
        else f"It opens {quoted(item)}, which no rule has checked: {quoted(value)}"
        for item, value in dict(openings).items()
    ]
