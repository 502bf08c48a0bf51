"""The errors that a player can meet. Each names its cause and, in `next_step`, what to do about it."""

from collections.abc import Callable

from pbem.next_steps import Hint, NextStep


class PbemError(Exception):
    """Something was refused, and nothing was changed."""

    exit_code = 1
    reason = "refused"
    """A stable word for the kind of failure, for programs and tests."""
    is_listing = False
    """Its message has a line for each fault in the player's own files. Any other is shown as one line."""

    def __init__(self, message: str, hint: Hint = "", *, reason: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.next_step = NextStep.of(hint)
        self.details: dict[str, object] = {}
        """More for `--json` to say, such as each fault of a file."""
        if reason:
            self.reason = reason

    @property
    def hint(self) -> str:
        """The next step in plain words."""
        return str(self.next_step)

    def describe(self, word: Callable[[NextStep], str]) -> str:
        """The message, with any next steps inside it worded by a front end."""
        return self.message


class WrongUsage(PbemError):
    """The command was given arguments that do not fit together."""

    exit_code = 2
    reason = "usage"


class TryAgain(PbemError):
    """The network, the disk or a lock was in the way."""

    exit_code = 3
    reason = "try-again"


class FileInUse(PermissionError):
    """Windows lets nobody replace a file that is open."""


def from_os_error(error: OSError) -> PbemError:
    problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    if isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError | FileExistsError):
        return PbemError(problem, "Check the name and the folder.", reason="no-such-file")
    if isinstance(error, FileInUse):
        return TryAgain(problem, "Close it there and try again, or choose another name.")
    return TryAgain(problem, "Check that the disk has room and that you may use that folder, then try again.")
