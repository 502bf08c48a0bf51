"""What each die is for: its key, which is signed, and its label, which is shown."""

from pbem.engine.editions import Wording, word
from pbem.engine.hexwar.forces import Forces
from pbem.engine.nodes import Key
from pbem.rules.tallinn41.scenario import GARRISON_ROLL
from pbem.rules.tallinn41.state import Throw

_LABELS: Wording = {
    "weather": "Weather",
    "sea-loss": "Sea loss for {0}",
    "sea-loss-replacement": "Sea loss for the replacement point",
    "garrison": f"Garrison release on {GARRISON_ROLL} or less",
    "readiness": "Readiness of {0} ({1})",
    "air-combat": "Air combat over {1}, {0} against {2}",
    "anti-aircraft": "Anti-aircraft fire at {1} over {0}",
    "untried": "First combat of {0}",
    "combat": "Attack on {0}",
    "surrender": "Surrender in {0}",
}


def key_of(throw: Throw, forces: Forces) -> Key:
    if throw.kind == "readiness":
        return throw.kind, throw.unit, forces.place(throw.unit)
    if throw.kind == "sea-loss" and not throw.unit:
        return ("sea-loss-replacement",)
    return throw.kind, *filter(None, (throw.unit, throw.hex, throw.target))


def label_of(throw: Throw, forces: Forces) -> str:
    return word(_LABELS, None, key_of(throw, forces))
