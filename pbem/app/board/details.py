"""Adding to an order what no list of orders has room for: a facing, a weapon, a second target."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.app.board.offers import Offer, Offers
from pbem.app.board.trial import Trial
from pbem.engine.game import Game
from pbem.engine.orders import BadOrder
from pbem.engine.queries import Detail

Chosen = Mapping[str, Sequence[str]]
"""Values, by the name of their detail."""


def add_details(game: Game[Any], trial: Trial, offers: Sequence[Offer], chosen: Chosen) -> Offers:
    """Those of the offers that are legal with what is chosen, and what else could be chosen."""
    forms = [(offer, list(game.details(offer.option))) for offer in offers]

    def completed(chosen: Chosen) -> Iterator[Offer]:
        wanted = {name for name, values in chosen.items() if values}
        fitting = (form for form in forms if wanted <= {detail.name for detail in form[1]})
        return (_completed(offer, details, chosen) for offer, details in fitting)

    def is_open(detail: Detail, value: str) -> bool:
        held = chosen.get(detail.name, ())
        values = [*held, value] if detail.separator else [value]
        return value in held or any(trial.legal([it]) for it in completed({**chosen, detail.name: values}))

    details = {detail.name: detail for _, details in forms for detail in details}.values()
    narrowed = (
        replace(it, values=tuple(value for value in it.values if is_open(it, value))) for it in details
    )
    errors: list[BadOrder] = []
    legal = trial.legal(completed(chosen), errors=errors) if any(chosen.values()) else list(offers)
    return Offers(
        legal,
        None if legal else trial.most_telling(errors),
        details=tuple(it for it in narrowed if it.values or it.kind in ("place", "facing")),
    )


def _completed(offer: Offer, details: Sequence[Detail], chosen: Chosen) -> Offer:
    for detail in details:
        if text := detail.separator.join(chosen.get(detail.name, ())):
            words = detail.template.format(text)
            target = text if detail.kind == "target" else offer.target
            label = f"{offer.label} · {detail.name.lower()} {text}"
            offer = replace(offer, order=offer.order + words, label=label, target=target, odds=None)
    return offer
