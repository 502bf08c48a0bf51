"""Night: which kind of night game it is, and whether this turn is dark."""

from pbem.rules.ostfront.preparation import roll_off
from pbem.rules.ostfront.procedures import Pick, Procedure, ask, die
from pbem.rules.ostfront.skirmish import Skirmish

BEGINS_DARK = ("night", "flare", "dawn")

_KINDS = ("night", "flare", "dawn", "dusk", "day")
"""By the roll of a die. On a 6 the winner of a roll-off chooses."""
_LIGHT_CHANGES = 8


def choose_light(skirmish: Skirmish, _: str) -> Procedure[None]:
    face = yield from die(("night",), "")
    if face <= len(_KINDS):
        kind = _KINDS[face - 1]
    else:
        chooser = yield from roll_off(skirmish)
        kinds = {f"light {kind}": kind for kind in _KINDS}
        kind = yield from ask(Pick(chooser, "11.4", "Choose the kind of night game.", kinds))
    skirmish.state.light, skirmish.state.dark = kind, kind in BEGINS_DARK
    skirmish.report("light", f"The kind of night game: {face}, {kind}.", dice=(face,))


def roll_light(skirmish: Skirmish) -> Procedure[None]:
    state, light = skirmish.state, skirmish.light
    if light == "flare" and state.turn >= skirmish.scenario.first_flare:
        face = yield from die(("flare",), "")
        state.dark, text = face < 4, f"A flare goes up on 4+: {face}"
    elif state.turn > 1 and light == ("dawn" if state.dark else "dusk"):
        face = yield from die(("twilight", light, _LIGHT_CHANGES - state.turn), "")
        if face + state.turn >= _LIGHT_CHANGES:
            state.dark = not state.dark
        text = f"It is {light} on {_LIGHT_CHANGES}+: {face} +{state.turn}"
    else:
        return
    skirmish.report("light", f"{text}, so it is {'dark' if state.dark else 'light'}.", dice=(face,))
