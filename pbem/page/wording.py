"""Next steps and errors as the page takes them. It makes a button of each action that it can do."""

import os
import traceback
from collections.abc import Callable

from pbem.errors import PbemError, from_os_error
from pbem.next_steps import Hint, NextStep

Json = dict[str, object]


def step_json(hint: Hint) -> list[Json]:
    return [
        {"words": clause.words, "action": clause.action and clause.action.name, "subject": clause.subject}
        for clause in NextStep.of(hint).clauses
    ]


def error_json(error: PbemError, tidy: Callable[[str], str] = str) -> Json:
    message = tidy(error.describe(str)).encode("utf-8", "replace").decode()
    return {"reason": error.reason, "message": message, "next": step_json(error.next_step)}


def explained(error: Exception) -> PbemError:
    if isinstance(error, PbemError):
        return error
    if isinstance(error, OSError):
        return from_os_error(error)
    if os.environ.get("PBEM_DEBUG"):
        traceback.print_exception(error)
    return PbemError(
        f"pbem has met a fault of its own ({type(error).__name__}: {error!s:.200}).",
        "Your matches are safe. Start pbem again with PBEM_DEBUG=1 set, and report what it prints.",
        reason="internal",
    )
