"""Proposals, refusals, resigning and confirming a copy. What they sign waits in the outbox."""

from typing import Literal

from msgspec import Struct

from pbem.app import settling
from pbem.app.viewing import state_of
from pbem.page.routes import Call, File, Routes

routes = Routes()


class Proposal(Struct):
    change: settling.Change
    comment: str = ""
    back_to: int = 0
    keeper: str = ""
    position: str = ""
    until: str = ""
    module: str = ""
    extensions: str = ""


class Preview(Struct):
    change: Literal["take-back", "position", "rules"]
    back_to: int = 0
    position: str = ""


class Answer(Struct):
    proposal: str = ""
    """The id of the one that was shown."""
    comment: str = ""
    module: str = ""
    extensions: str = ""


class Confirmation(Struct):
    force: bool = False


@routes.post("/matches/{match}/propose")
def propose(call: Call) -> object:
    asked = call.body(Proposal)
    position = call.upload(asked.position) if asked.change == "position" else None
    module = call.module(asked.module, asked.extensions) if asked.change == "module" else None
    return settling.propose(
        call.match,
        asked.change,
        asked.comment,
        back_to=asked.back_to,
        position=position,
        keeper=asked.keeper,
        until=asked.until,
        module=module,
    )


@routes.post("/matches/{match}/preview")
def preview(call: Call) -> object:
    asked = call.body(Preview)
    position = call.upload(asked.position) if asked.change == "position" else None
    return settling.preview(call.match, asked.change, back_to=asked.back_to, position=position)


@routes.get("/matches/{match}/state")
def state(call: Call) -> File:
    """What a corrected position is made from."""
    return File(state_of(call.match).encode(), name=f"{call.match.name}-position.json")


@routes.post("/matches/{match}/agree")
def agree(call: Call) -> object:
    answer = call.body(Answer)
    module = call.module(answer.module, answer.extensions) if answer.module else None
    return settling.agree(call.match, answer.comment, module, proposal_id=answer.proposal)


@routes.post("/matches/{match}/refuse")
def refuse(call: Call) -> str:
    answer = call.body(Answer)
    return settling.refuse(call.match, answer.comment, proposal_id=answer.proposal)


@routes.post("/matches/{match}/resign")
def resign(call: Call) -> None:
    settling.resign(call.match, call.body(Answer).comment)


@routes.post("/matches/{match}/confirm")
def confirm(call: Call) -> None:
    settling.confirm(call.match, force=call.body(Confirmation).force)
