"""The cells of the one chart that no other game has."""

from pbem.engine.hexwar.charts import BLANK


def parse_barrage(text: str) -> int | None:
    """The steps lost, which is 0 for a bare DG; None for no effect."""
    if text.upper() in BLANK:
        return None
    return 0 if text.upper() == "DG" else int(text)
