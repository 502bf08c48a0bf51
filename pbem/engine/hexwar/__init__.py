"""What hex-and-counter games share.

`game.HexGame` is the class to build on, and `rules.HexRules` lists the questions that a game answers for it.
A game also extends `terrain.HexMap`, `combat.Combat` and `options.Listing`. The other modules each do one
job, and can be used alone.
"""
