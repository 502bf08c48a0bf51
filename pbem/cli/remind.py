"""`pbem remind`."""

import textwrap
from dataclasses import asdict

import click

from pbem.app.reminding import send_reminder, write_reminder
from pbem.cli.homes import open_match
from pbem.cli.output import emit, json_option, match_option, say, say_next
from pbem.next_steps import Action


@click.command("remind")
@click.option("--text", "as_text", is_flag=True, help="Only print it, though you have a mail account.")
@match_option
@json_option
def remind_command(as_text: bool, match_name: str | None) -> None:
    """Remind your opponent that the match waits for them.

    It goes by your mail account. With none, it is printed for you to send.
    """
    match = open_match(match_name)
    reminder = write_reminder(match) if as_text else send_reminder(match)
    emit(asdict(reminder))
    say(f"To: {reminder.to}", f"Subject: {reminder.subject}")
    for paragraph in reminder.body.strip().split("\n\n"):
        say("", *textwrap.wrap(paragraph, 72))
    step = "it is mailed." if reminder.mailed else "copy this into an email."
    say_next(step + Action.RESEND("If they lack your last file, send it again."))
