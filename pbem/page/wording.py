"""Next steps and errors as the page takes them. It makes a button of each action that it can do."""

from collections.abc import Callable

from pbem.errors import PbemError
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
