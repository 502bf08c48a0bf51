"""The cells of the one chart that no other game has."""

import re

from pbem.engine.hexwar.charts import BLANK
from pbem.engine.hexwar.forms import Cell

BARRAGE = Cell(
    lambda text: text.upper() in BLANK or re.fullmatch("DG|[0-9]", text.upper()),
    "DG, a number of steps, or -",
)


def parse_barrage(text: str) -> int | None:
    """The steps lost, which is 0 for a bare DG; None for no effect."""
    if text.upper() in BLANK:
        return None
    return 0 if text.upper() == "DG" else int(text)
