"""War Without Mercy, the 1942 scenario. Rules numbered 33 are the scenario's; those numbered S are ours.

`rules.WarRules` answers the questions about a position. Each chapter of the rules is a module that works on
it. `phases.WarPhases` runs them in sequence, and `game.WarWithoutMercy` reads the orders.
"""

from pbem.rules.wwm42.game import WarWithoutMercy

GAME = WarWithoutMercy
