"""The sentences that format 1 signs. Never reword them."""

from pbem.engine.editions import Wording

FORMAT_1: Wording = {"roll": "{0} for {1}", "draw": "draw for {0}"}
