"""A hex game whose rules are data in its pack. `docs/hex-rules.md` is the designer's manual.

`design` reads that data, and names each fault in it. `rules.DataRules` answers the questions about a position
from the design. Each chapter of the rules is a module that works on it. `phases.DataPhases` runs them in
sequence, and `game.DataGame` reads the orders.
"""

from pbem.rules.hex.game import DataGame

GAME = DataGame
