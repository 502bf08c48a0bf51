"""Learning what is legal by giving it to a copy of the game."""

from collections.abc import Iterable, Mapping
from typing import Any

from pbem.app.board.offers import Offer, Refusal, capitalised
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import AUTO, Game
from pbem.engine.orders import BadOrder, Ban, Illegal


class Trial:
    """For one position of `game`. `twin` is a game that it may change."""

    def __init__(self, game: Game[Any], twin: Game[Any], secrets: Mapping[str, str]) -> None:
        self._game, self._twin, self._secrets = game, twin, secrets
        self._is_fresh = False

    def legal(
        self, guesses: Iterable[Offer], known: Iterable[Offer] = (), errors: list[BadOrder] | None = None
    ) -> list[Offer]:
        """Those that the rules obey, and that are other orders than the `known` ones."""
        seen, offers = {offer.order for offer in known}, []
        for guess in (guess for guess in guesses if guess.order not in seen):
            seen.add(guess.order)
            try:
                signed = self._try(guess.order)
            except BadOrder as error:
                if errors is not None:
                    errors.append(error)
                continue
            if signed == guess.order or signed not in seen:
                offers.append(guess)
            seen.add(signed)
        return offers

    def most_telling(self, errors: Iterable[BadOrder]) -> Refusal:
        """That an order belongs to another phase tells nothing about the place."""
        for error in errors:
            if error.rule and error.rule != self._game.cite("sequence"):
                return self.refusal(Ban(error.rule, error.message.removeprefix(f"{error.rule}: ")))
        return Refusal("That cannot be reached or acted on now.")

    def refusal(self, ban: Ban) -> Refusal:
        summary = next((rule.summary for rule in self._game.rules if rule.number == ban.rule), "")
        return Refusal(f"{capitalised(ban.why).rstrip('.')}.", ban.rule, summary)

    def _try(self, order: str) -> str:
        """The order as it would be signed, unless that leaves out a secret. A refusal changes nothing."""
        if not self._is_fresh:
            self._twin.restore(self._game.save())
            self._is_fresh = True
        secrets = dict(self._secrets)
        applied = self._twin.order(order, Enclosure(secrets))
        self._is_fresh = False
        if applied.order.startswith(AUTO) and not applied.events:
            raise Illegal("", "there is nothing left to suggest")
        return applied.order if secrets == self._secrets else order
