"""No password is left in a file that is passed on, and nothing else in it changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporters.vassal.commands import AddPiece
from exporters.vassal.foreign.aliases import Aliases
from exporters.vassal.foreign.passwords import find_passwords, is_distinctive
from exporters.vassal.pieces import Trait, add_piece
from exporters.vassal.saves import SavedGame, read_saved_game
from exporters.vassal.sequence import join
from tests.anygame.tiny import change, drag, game_of, joins, piece, traits
from tests.needs import SHARED, needs_shared


def every_place(password: str) -> SavedGame:
    masked = Trait("obs;79,130;m.png;Mask;I;?;player:", join((password, join(("", 1, password), "|")), ";"))
    owned = add_piece("Owned", [Trait("restrict;;true;false", password), masked, traits("Owned", "0101")[-1]])
    notes = (("PNOTE", password, "text"), ("SNOTE", "plan", password, "true"), ("UNMASK", password))
    others = (*notes, ("LOCKSPOTAB", "Options", "Name", password, "date"), ("PYREMOVE", password))
    steps = ((drag("Tanks", "0101", "0102", password), change("Tanks", "0102", 2, password, password)),)
    position = [piece("Tanks", "0101", hider=password), str(owned), joins("Name", "Blue", password)]
    return game_of(*position, *(join(fields, "\t") for fields in others), steps=steps)


@given(st.text("xyzÄ;/,|' \\", min_size=1, max_size=8).map(lambda text: f"q{text}q"))
def test_every_place_that_vassal_keeps_one(password: str) -> None:
    game, aliases = every_place(password), Aliases()
    concealed = aliases.conceal(game)
    [alias] = aliases.passwords
    assert concealed == every_place(alias)
    assert aliases.restore(concealed) == game


def test_an_alias_is_kept_and_the_opponents_passes_through() -> None:
    mine, theirs = Aliases(), Aliases()
    sent = mine.conceal(every_place("secret"))
    assert theirs.conceal(theirs.restore(sent)) == sent
    assert mine.conceal(every_place("secret")) == sent
    assert Aliases().conceal(every_place("secret")) != sent


def test_unknown_commands_and_traits_pass_through() -> None:
    odd = add_piece("Odd", [Trait("moved;moved58;'x'", "a\\;b;;"), *traits("Odd", "0101")])
    game = game_of(str(odd), "INFO\tAxis\t ? \t", "bd\t", steps=(("X/1/2", "CUSTOM\\\t'a'"),))
    aliases = Aliases({"alias-0123456789ab": "secret"})
    assert aliases.conceal(game) == aliases.restore(game) == game


def test_a_modules_own_java_may_keep_one_too() -> None:
    def with_custom(password: str) -> SavedGame:
        custom = [Trait(f"concealment;{password};ge", f"1,{password}"), *traits("Odd", "0101")]
        return game_of(joins("Name", "Blue", password), str(add_piece("Odd", custom)), f"SPOT\t{password}\t7")

    aliases = Aliases()
    concealed = aliases.conceal(with_custom("secret"))
    assert concealed == with_custom(*aliases.passwords)
    assert aliases.restore(concealed) == with_custom("secret")


@pytest.mark.parametrize("password", ["Name", "Blue", "Tanks", "Flip", "1", "true", "save"])
def test_a_password_that_is_an_ordinary_word_does_not_damage_the_game(password: str) -> None:
    aliases = Aliases()
    assert aliases.conceal(every_place(password)) == every_place(*aliases.passwords)


def test_a_word_that_the_opponent_wrote_first_is_not_singled_out() -> None:
    note = "NOTES\tattack at dawn"
    game = game_of(joins("Name", "Blue", "attack"), note)
    assert note in Aliases().conceal(game, game_of(note)).position
    assert note not in Aliases().conceal(game, game_of()).position


def test_a_password_lured_into_a_label_is_caught() -> None:
    label = AddPiece("1", "label;;\tpiece;;;;Sign", "secret\tField;1;1")
    concealed = Aliases({"alias-0123456789ab": "secret"}).conceal(game_of(str(label)))
    assert "secret" not in "".join(concealed.commands())


def test_a_blank_password_gets_an_alias_and_the_owner_of_face_down_cards_stays() -> None:
    def held_under(password: str) -> SavedGame:
        pieces = piece("Card", "0101", owner="nobody"), piece("Spy", "0101", owner=password, hider=password)
        return game_of(joins("Name", "Blue", password), *pieces)

    aliases = Aliases()
    assert aliases.conceal(held_under(""), blank_too=False) == held_under("")
    concealed = aliases.conceal(held_under(""))
    assert concealed == held_under(*aliases.passwords)
    assert aliases.restore(concealed) == held_under("")


@needs_shared
def test_the_samples_lose_their_passwords_and_nothing_else() -> None:
    found = set()
    for path in SHARED.rglob("*"):
        if path.suffix in (".vsav", ".vlog", ".log") and "vassal" in path.parts:
            game, aliases = read_saved_game(path.read_bytes()), Aliases()
            concealed = aliases.conceal(game)
            found |= set(find_passwords(game))
            restored = "\n".join(aliases.restore(concealed).commands())
            for alias, password in aliases.passwords.items():  # One in a label's text stays an alias.
                restored = restored.replace(f"/{alias}.", f"/{password}.")
            assert restored == "\n".join(game.commands()), path
            assert not set(find_passwords(concealed)) & set(aliases.passwords.values())
            kept = [
                p
                for p in aliases.passwords.values()
                if is_distinctive(p) and p in "".join(concealed.commands())
            ]
            assert bool(kept) == aliases.is_exposed(concealed)
            assert all(f"CHAT<{name}> - " in "".join(game.commands()) for name in kept), path
    assert "sample-blue" in found
