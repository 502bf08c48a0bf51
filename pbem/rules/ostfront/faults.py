"""Why a pack cannot be played with these rules."""

from collections.abc import Iterator, Mapping

import msgspec

from pbem.engine.orders import BadOrder
from pbem.engine.pack import Pack, Scenario
from pbem.engine.tabletop.table import Table
from pbem.rules.ostfront.army_lists import read_army, ready_list
from pbem.rules.ostfront.charts import Charts
from pbem.rules.ostfront.variants import variants_of
from pbem.rules.ostfront.wording import word_fault


def generate_pack_faults(pack: Pack, usual: Mapping[str, str], revision: int) -> Iterator[str]:
    """`usual` is every option at its default."""
    for scenario in pack.scenarios:
        try:
            yield from _generate_faults(pack, scenario, usual, revision)
        except (KeyError, ValueError, IndexError, msgspec.ValidationError, BadOrder) as error:
            yield f"scenario {scenario.id} cannot be read: something is missing or wrong ({error})"


def _generate_faults(
    pack: Pack, scenario: Scenario, usual: Mapping[str, str], revision: int
) -> Iterator[str]:
    charts = Charts(pack, scenario, usual, revision)
    if not scenario.tabletop or not charts.weapons:
        raise ValueError("it needs a table and weapons")
    Table(scenario.tabletop, charts.terrain_effects)
    for side in charts.scenario.forces:
        for fault in read_army(charts, side, ready_list(charts, side)).faults:
            yield f"scenario {scenario.id}, the ready {side} list: {word_fault(fault)}"
    for variant in variants_of(scenario):
        name, _, value = variant.partition("=")
        Table(Charts(pack, scenario, {**usual, name: value}, revision).tabletop, charts.terrain_effects)
