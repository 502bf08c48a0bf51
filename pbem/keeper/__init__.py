"""A dice keeper, and the calls that players make of one. It knows no game and no match."""
