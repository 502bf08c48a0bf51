"""Leningrad: 1941, a Europa scenario.

`rules.LeningradRules` answers the questions about a position. Each chapter of the rules is a module that
works on it. `phases.LeningradPhases` runs them in sequence, and `game.Leningrad` reads the orders.
"""

from pbem.rules.leningrad41.game import Leningrad

GAME = Leningrad
