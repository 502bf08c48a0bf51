"""Karelia '44, a game of the Standard Combat Series.

`rules.KareliaRules` answers the questions about a position. Each chapter of the rules is a module that works
on it. `phases.KareliaPhases` runs them in sequence, and `game.Karelia` reads the orders.
"""

from pbem.rules.karelia44.game import Karelia

GAME = Karelia
