"""The sentences that format 1 signs for rolls and endings. Never reword them."""

from pbem.engine.editions import Wording
from pbem.engine.format1 import BIDS


def _halved(halves: int) -> str:
    whole, half = divmod(abs(halves), 2)
    size = str(whole) if not half else f"{whole} 1/2" if whole else "1/2"
    return f"-{size}" if halves < 0 else size


def _final_score(game: object, soviet: int, axis: int, point: int) -> str:
    verdict = "exceeds" if soviet - axis > 2 * point else "does not exceed"
    total = f"Soviet {_halved(soviet)} VP less Axis {_halved(axis)} is {_halved(soviet - axis)}"
    return f"{total}, which {verdict} the victory point of {point}."


FORMAT_1: Wording = {
    **BIDS,
    "isolation": "Isolation of {0}",
    "surprise": "Surprise air attack on {0}",
    "raid": "Special operation of {0}",
    "repair": "Repair of {0}",
    "transports": "Axis naval transports",
    "passage": "Passage of {0} to {1}",
    "transport-passage": "Passage of Transport {0} to {1}",
    "patrol": "Patrol by {0} on {1}",
    "shot": "{0} fires on {1}",
    "flak": "AA fire on {0}",
    "bombing": "Bombing of {0} by {1}",
    "drop": "Disruption of {0}",
    "attack": "Attack on {0} at {1}",
    "illegal-target": "The Axis sealed an illegal target for {0}, and forfeits.",
    "final-score": _final_score,
}
