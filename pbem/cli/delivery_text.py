"""What is said of files that were mailed, or written for the player to send."""

from typing import Any

from pbem.app.sending import Delivery, Outgoing
from pbem.cli.output import say, warn


def say_delivery(delivery: Delivery) -> None:
    for file in delivery.overtaken:
        say(f"Another pbem, which watches your mail, has just mailed {_name(file)} to {delivery.to}.")
    for file in delivery.mailed:
        say(f"Mailed {_name(file)} to {delivery.to}.")
    if delivery.written:
        what = "these files" if len(delivery.written) > 1 else "this file"
        say(f"Attach {what} to an email to {delivery.to}:")
        for path in delivery.written:
            say(f"  {path}")
    if delivery.drafts:
        say("Or, in Outlook or Thunderbird, open the ready email and send that:")
        for path in delivery.drafts:
            say(f"  {path}")
    if delivery.to_paste:
        say("Or, in webmail, Apple Mail or any other, paste all of this text into a new message:")
        say(f"  {delivery.to_paste}")
    if error := delivery.copy_fault:
        warn(f"No copy is in your sent mail yet; `pbem sync` will put one there. {error.message}")


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    return {
        "to": delivery.to,
        "mailed": [file.name for file in (*delivery.overtaken, *delivery.mailed)],
        "files": [str(path) for path in delivery.written],
        "drafts": [str(path) for path in delivery.drafts],
        "to_paste": delivery.to_paste and str(delivery.to_paste),
    }


def _name(file: Outgoing) -> str:
    names = {"turn": f"turn file {file.sequence}", "closing": "the closing note"}
    return names.get(file.kind, f"the {file.kind}")
