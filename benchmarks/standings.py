"""The standings of 200 records, against 200 `audit` commands. Each is of its own two-turn Karelia match."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.karelia import patient_pack, play_turns
from benchmarks.measuring import measure
from pbem.app.auditing import export_record
from pbem.match.notes import resign
from pbem.match.self_play import SelfPlay

RECORDS = 200
TURNS = 2


def run(records: int = RECORDS) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, pack = Path(name, "records"), patient_pack()
        for number in range(records):
            with closing(SelfPlay(Path(name, str(number)), pack, "1")) as self_play:
                list(play_turns(self_play, TURNS))
                resign(self_play.writer)
                export_record(self_play.writer, folder / f"{number}.json")
        began = _cpu_of_children()
        one_by_one = sum(measure("audit", record).seconds for record in folder.iterdir())
        between = _cpu_of_children()
        together = measure("standings", folder).seconds
        ended = _cpu_of_children()
    print(f"{'':20}{'seconds':>9}{'of CPU':>9}")
    print(f"{f'{records} audits':20}{one_by_one:9.1f}{between - began:9.1f}")
    print(f"{'standings':20}{together:9.1f}{ended - between:9.1f}")
    print(f"\nThe standings take {together / one_by_one:.0%} of the time (aim under 50%).")


def _cpu_of_children() -> float:
    """Windows does not tell it, and gives 0."""
    times = os.times()
    return times.children_user + times.children_system
