"""A file of orders: all are legal and go into the draft, or none does."""

import re
from collections.abc import Callable, Iterable, Sequence

from pbem.engine.nodes import Applied
from pbem.engine.orders import BadOrder, Unreadable
from pbem.match.draft import Draft
from pbem.next_steps import NextStep

MOST_FAULTS = 100

_REMARK = re.compile(r"(^|\s)(#|//)(\s.*|$)|^\s*(#|//).*")
_SIGN = r"[‒–—―•‣⁃·∙▪▫■□●○◦◆◇►▶➢➤→⇒✓✔☐☑\uf000-\uf0ff]"
"""Word's own bullets come as letters of its symbol fonts."""
_COUNT = r"(\d{1,4}(\.\d{1,2}){0,2}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
_BULLETS = (
    _SIGN,
    r"[-*+>]+\s|[->](?=[^\W\d])|o\t",
    rf"\(?{_COUNT}[.)]\s|\d{{1,4}}(:\s|\.\d\t|[.)](?=[^\W\d]{{3}}))",
    r"\[[ xX]?\]|```\w*$",
)
_BULLET = re.compile(rf"^(\s*({'|'.join(_BULLETS)})){{1,6}}")
_QUOTES = "\"'`*_“”‘’"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a"))
_TYPOGRAPHY = str.maketrans("‘’“”‐‑−", "''\"\"---")

NumberedOrder = tuple[int, str]


class BadOrders(BadOrder):
    is_listing = True

    def __init__(self, faults: Sequence[tuple[NumberedOrder, BadOrder]]) -> None:
        self._faults = faults
        super().__init__(
            self.describe(str),
            "Put the first one right and give the file again: later faults may follow from it.",
            reason=faults[0][1].reason,
        )
        self.details["faults"] = [
            {
                "line": number,
                "order": text,
                "rule": error.rule,
                "message": error.message,
                "next": error.next_step,
            }
            for (number, text), error in faults
        ]

    def describe(self, word: Callable[[NextStep], str]) -> str:
        subject = "1 order is" if len(self._faults) == 1 else f"{len(self._faults)} orders are"
        lines = [f"{subject} at fault, so none was applied."]
        for (number, text), error in self._faults:
            lines.append(f"  line {number}: {text[:100]}")
            lines.append(f"    {error.message.rstrip('.')}. {word(error.next_step)}".rstrip())
        return "\n".join(lines)


def read_orders(text: str) -> list[NumberedOrder]:
    """The orders in a text, without blank lines, remarks after `#`, bullets or a word processor's marks."""
    lines = re.split(r"\r\n|\r|\n", text.translate(_INVISIBLE).translate(_TYPOGRAPHY))
    tidied = (" ".join(_BULLET.sub("", _REMARK.sub("", line)).split()) for line in lines)
    return [(number, order) for number, order in enumerate(tidied, 1) if order]


def bare(order: str) -> str:
    """Without the full stop of a sentence, or quotes or emphasis around it."""
    return order.lstrip(f"{_QUOTES} ").rstrip(f"{_QUOTES} .!;,…。")


def give_order(draft: Draft, order: str) -> Applied:
    """As it is written if it can be read so, since a name or a message may end in a full stop."""
    try:
        return draft.order(order)
    except Unreadable:
        if bare(order) in (order, ""):
            raise
    return draft.order(bare(order))


def play_orders(draft: Draft, orders: Iterable[NumberedOrder]) -> list[Applied]:
    """Try every order, then raise `BadOrders` if any failed. The draft is then not to be saved."""
    applied: list[Applied] = []
    faults: list[tuple[NumberedOrder, BadOrder]] = []
    for order in orders:
        ended = draft.is_finished
        try:
            applied.append(give_order(draft, order[1]))
        except BadOrder as error:
            faults.append((order, error))
            if ended:
                error.next_step = NextStep.of("Keep this line and those after it for your next turn.")
            if ended or len(faults) == MOST_FAULTS:
                break
    if faults:
        raise BadOrders(faults)
    return applied
