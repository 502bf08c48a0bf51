"""The sentences that format 1 signs for what several games share. Never reword them."""

from pbem.engine.editions import Wording

BIDS: Wording = {
    "illegal-bid": "The {0} sealed an illegal bid, and forfeits.",
    "tied-bids": lambda game, prize: (
        f"Tied bids: on 1-3 the host plays the {game.pack.side_name(prize)} side"
    ),
}
