"""Tallinn, the first scenario of Barbarossa: Army Group North.

`rules.TallinnRules` answers the questions about a position, each chapter of the rules is a module that works
on it, `phases.TallinnPhases` runs them in sequence, and `game.Tallinn` reads the players' orders.
"""

from pbem.rules.tallinn41.game import Tallinn

GAME = Tallinn
