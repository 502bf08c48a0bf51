"""What is said of files that were mailed, or written for the player to send."""

from typing import Any

from pbem.app.sending import Delivery
from pbem.cli.output import say, warn


def say_delivery(delivery: Delivery) -> None:
    for file in delivery.mailed:
        names = {"turn": f"turn file {file.sequence}", "closing": "the closing note"}
        what = names.get(file.kind, f"the {file.kind}")
        say(f"Mailed {what} to {delivery.to}.")
    if delivery.written:
        what = "these files" if len(delivery.written) > 1 else "this file"
        say(f"Attach {what} to an email to {delivery.to}:")
        for path in delivery.written:
            say(f"  {path}")
    if delivery.drafts:
        say("Or open the ready email in your mail program, and send that:")
        for path in delivery.drafts:
            say(f"  {path}")
    if error := delivery.copy_fault:
        warn(f"No copy is in your sent mail yet; `pbem sync` will put one there. {error.message}")


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    return {
        "to": delivery.to,
        "mailed": [file.name for file in delivery.mailed],
        "files": [str(path) for path in delivery.written],
        "drafts": [str(path) for path in delivery.drafts],
    }
