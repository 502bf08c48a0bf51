"""The folder that holds one player's identity, opponents and matches."""

from pathlib import Path

from pbem.errors import PbemError, WrongUsage
from pbem.match.match import JOURNAL, Match
from pbem.match.profile import Profile
from pbem.next_steps import Action


class Home(Profile):
    @property
    def matches_folder(self) -> Path:
        return self.folder / "matches"

    def matches(self) -> list[Match]:
        """Every match that opens. A damaged one is reported when it is asked for, and hides no other."""
        return [match for match in map(self._open, self._folders()) if match]

    def damaged(self) -> list[str]:
        return [folder.name for folder in self._folders() if not self._open(folder)]

    def match(self, name: str | None = None) -> Match:
        """The match meant by part of its name or its opponent's; with none, the only one in play."""
        folders = self._folders()
        named = [folder for folder in folders if folder.name == name] if name else folders
        if len(named) == 1:
            return Match(self, named[0])
        found = [match for match in self.matches() if not name or name.casefold() in _names(match)]
        found = [match for match in found if not match.result] or found
        if len(found) == 1:
            return found[0]
        if not folders:
            raise PbemError(
                "You have no match yet.",
                Action.INVITE("Start one,") + Action.ACCEPT("or take an invitation."),
                reason="no-match",
            )
        problem = "You have several matches." if found else f"You have no match called {name!r}."
        choices = ", ".join(f"{m.name} ({m.header.opponent.name})" for m in found or self.matches())
        raise WrongUsage(
            problem, Action.CHOOSE_MATCH("Pick one,") + f"by part of its name or your opponent's: {choices}."
        )

    def find(self, id: bytes) -> Match | None:
        """The match with this id, or whose invitation has this hash."""
        return next((m for m in self.matches() if id in (m.header.match, m.header.invitation)), None)

    def _folders(self) -> list[Path]:
        journals = self.matches_folder.glob(f"*/{JOURNAL}")
        return sorted(path.parent for path in journals if not path.parent.name.startswith("."))

    def _open(self, folder: Path) -> Match | None:
        try:
            match = Match(self, folder)
            return match if match.header else None
        except PbemError as error:
            if error.reason == "try-again":
                raise
            return None


def _names(match: Match) -> str:
    opponent = match.header.opponent
    return f"{match.name}\n{opponent.name}\n{opponent.email}".casefold()
