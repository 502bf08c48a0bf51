"""`pbem interrupt`."""

import click

from pbem.app.vassal_files import foreign_module_for
from pbem.cli.event_text import events_json, say_events
from pbem.cli.homes import open_match
from pbem.cli.inspect import step_json, step_lines
from pbem.cli.match_text import conclude
from pbem.cli.output import emit, json_option, match_option, say
from pbem.cli.vassal_text import say_files_to_open


@click.command()
@click.argument("step", type=click.IntRange(min=0), required=False)
@match_option
@json_option
def interrupt_command(step: int | None, match_name: str | None) -> None:
    """Break into your opponent's move, on an existing module.

    With no STEP, it numbers the steps of their move. With one, it undoes all that follows that
    step, and you play on from there: to intercept, say, or to fire at a moving unit.
    """
    match = open_match(match_name)
    module = foreign_module_for(match)
    if step is None:
        steps = module.steps_to_interrupt()
        for number, played in enumerate(steps, 1):
            for line in step_lines(played) or ["(nothing to see)"]:
                say(f"{number:5}  {line}")
        say(
            "`pbem interrupt STEP` undoes all after that step." if steps else "There is no move to interrupt."
        )
        emit({"steps": [step_json(played) for played in steps]})
        return
    events = module.interrupt(step).events
    say_events(events)
    say_files_to_open(match)
    conclude(match, {"events": events_json(events)})
