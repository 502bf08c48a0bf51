"""An audit as a web page."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from exporters.report.page import write_page
from exporters.report.records import Draw, Report, Roll, Step, Tally
from pbem.engine.game import BIDDERS
from pbem.engine.pack import Pack
from pbem.match.audit_report import Audit, Chapter, Verdict
from pbem.match.findings import findings_of
from pbem.rules import CannotJudge
from pbem.vassal.artwork import Artwork
from pbem.vassal.report import Storyboard

_VERDICTS: dict[Verdict, str] = {
    "checked": "Signature, dice and orders checked.",
    "declared": "Signature and dice checked. It holds declared steps, which nothing checked.",
    "agreed": "An amendment that both players signed.",
    "ruled": "An amendment that carries out the referee's ruling.",
    "void": "Signature and dice checked. Its orders are void by the referee's ruling.",
    "agreed, not re-checked": "Agreed, not re-checked: this pbem lacks its rules.",
    "not re-checked": "Not re-checked: this pbem lacks its rules.",
}
_NO_RULES = "Signature and dice checked. The rules were not."


def write_report(audit: Audit, folders: Sequence[Path] = ()) -> bytes:
    """The page for an audit that was made with `positions`. `folders` may hold the pack's own pictures."""
    pack, terms = audit.rules.pack, audit.rules.terms
    scenario = pack.scenario(terms.scenario)
    try:
        game = audit.game()
        units, tabletop, seats = game.units(), game.tabletop(), game.state.seats
    except CannotJudge:
        units, tabletop, seats = pack.units, scenario.tabletop, list(terms.sides or ("", ""))
    names = [
        f"{player.name} ({pack.side_name(side)})"
        if side not in ("", *BIDDERS) and pack.side_name(side) not in player.name
        else player.name
        for player, side in zip(audit.players, seats, strict=True)
    ]
    storyboard = Storyboard(Artwork(pack, folders, tabletop), units)
    steps = tuple(_step(chapter, names[chapter.seat], pack, storyboard) for chapter in audit.chapters)
    report = Report(
        title=f"{pack.title}: {scenario.title}",
        subtitle=" against ".join(names),
        match=audit.ledger.match.hex(),
        players=tuple((f"Key of {player.name}", player.keys.fingerprint) for player in audit.players),
        passed=audit.passed,
        findings=tuple(findings_of(audit)),
        about=pack.about,
        steps=steps,
        luck=tuple(
            Tally(_side(pack, luck.side), luck.faces, luck.counts, luck.mean, luck.chance)
            for luck in audit.luck
        ),
        replay=storyboard.replay(),
    )
    return write_page(report)


def _step(chapter: Chapter, author: str, pack: Pack, storyboard: Storyboard) -> Step:
    rolls = tuple(Roll(r.label, _side(pack, r.side), r.faces, r.shown, r.ordinal) for r in chapter.rolls)
    return Step(
        f"Turn file {chapter.sequence}, from {author}" if chapter.sequence else "The opening",
        _NO_RULES if chapter.verdict == "checked" and not pack.system else _VERDICTS[chapter.verdict],
        chapter.comment,
        tuple(map(storyboard.happening, chapter.events)),
        Draw(chapter.rolls[0].draw, chapter.rolls[0].links, rolls, _receipt(chapter)) if rolls else None,
        storyboard.scene(chapter.position) if chapter.position else None,
    )


def _receipt(chapter: Chapter) -> str:
    if chapter.receipt is None:
        return ""
    return f"{datetime.fromtimestamp(chapter.receipt.time, UTC):%Y-%m-%d %H:%M:%S} UTC"


def _side(pack: Pack, id: str) -> str:
    return pack.side_name(id) if id else "Neither side"
