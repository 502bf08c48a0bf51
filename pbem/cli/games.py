"""`pbem games` and `pbem rules`."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from pbem.cli.completion import complete_game
from pbem.cli.output import emit, json_option, say, say_next, say_table
from pbem.cli.pack import values_option
from pbem.engine.game import Game
from pbem.engine.nodes import Choice
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack, provenance
from pbem.rules import rules_system

_SOURCES = {
    "printed": "",
    "ruling": " [our ruling]",
    "unconfirmed": " [base rule, known at second hand]",
    "stand-in": " [stand-in]",
}


@click.command("games")
@json_option
def games_command() -> None:
    """List the games, their scenarios and their sides."""
    packs = [load_pack(id) for id in bundled_packs()]
    emit(
        [
            {
                "id": pack.id,
                "title": pack.title,
                "about": pack.about,
                "scenarios": [{"id": s.id, "title": s.title} for s in pack.scenarios],
                "sides": [side.id for side in pack.sides],
            }
            for pack in packs
        ]
    )
    for pack in packs:
        say(f"{pack.id}: {pack.title} ({' or '.join(side.id for side in pack.sides)})")
        say_table(((scenario.id.rjust(2), scenario.title) for scenario in pack.scenarios), "  ")
    say("\nEach has stand-in data where the published values were not at hand: `pbem rules GAME` says which.")
    say_next("start a match with `pbem new GAME SCENARIO --side SIDE --to EMAIL`.")


@click.command("rules")
@click.argument("game", shell_complete=complete_game)
@values_option
@json_option
def rules_command(game: str, values: Path | None) -> None:
    """Say what is published or stand-in, and what is enforced or declared."""
    pack = load_pack(game, values)
    system = rules_system(pack.system).for_pack(pack)
    emit(_rules_json(pack, system))
    say(f"{pack.title}, rules revision {system.revision}\n")
    _say_wrapped(pack.about)
    say("\nData")
    tallies = [(t.part, str(t.printed), str(t.stand_in), str(t.owner)) for t in provenance(pack)]
    say_table([("", "printed", "stand-in", "owner's"), *tallies], "  ")
    headings = {
        "enforced": "Enforced rules",
        "declared": "Declared rules: a player states the outcome, unchecked",
    }
    for status, heading in headings.items():
        rules = [rule for rule in system.rules if rule.status == status]
        say(f"\n{heading} ({len(rules) or 'none'})")
        for rule in rules:
            is_topic = rule.number.isalpha() and rule.number.islower()
            title = f"{rule.number.capitalize()}:" if is_topic else rule.number
            _say_wrapped(f"{title}  {rule.summary}{_SOURCES[rule.source]}", "  ")
    say_orders(system)
    _say_choices("Options, for `pbem new --option NAME=VALUE`", system.choices)
    _say_choices("Standing orders, for the order `standing NAME VALUE`", system.policies)
    say_next(f"start a match with `pbem new {game} SCENARIO --side SIDE --to EMAIL`.")


def say_orders(system: type[Game[Any]]) -> None:
    say("\nOrders")
    for verb in system.all_verbs():
        say(f"  {verb.usage}")
        _say_wrapped(verb.help, "      ")


def _say_choices(heading: str, choices: Sequence[Choice]) -> None:
    if choices:
        say(f"\n{heading}; the first value is the default")
    for choice in choices:
        say(f"  {choice.name}: {', '.join(choice.values)}")
        _say_wrapped(choice.help, "      ")


def _say_wrapped(text: str, indent: str = "") -> None:
    for paragraph in text.strip().split("\n\n"):
        hanging = "      " if indent else ""
        say(
            *textwrap.wrap(" ".join(paragraph.split()), 100, initial_indent=indent, subsequent_indent=hanging)
        )


def _rules_json(pack: Pack, system: type[Game[Any]]) -> dict[str, object]:
    return {
        "id": pack.id,
        "about": pack.about,
        "revision": system.revision,
        "data": [tally._asdict() for tally in provenance(pack)],
        "rules": msgspec.to_builtins(system.rules),
        "orders": [{"name": v.name, "usage": v.usage, "help": v.help} for v in system.all_verbs()],
        "options": msgspec.to_builtins(system.choices),
        "standing_orders": msgspec.to_builtins(system.policies),
    }
