"""What a player should do next, as data that each front end words in its own way.

A next step is plain words, in clauses. A clause may be tied to an action, as a link is to its target:

    Action.UNDO("Take some orders back,") + "and send the turn in parts."
    Action.OPTIONS("See its moves.", unit)

The words are complete without the action. The terminal adds its command: "See its moves with `...`."
"""

from enum import Enum, auto

from msgspec import Struct


class Action(Enum):
    """Something that a player can do in any front end."""

    # Keys
    CREATE_IDENTITY = auto()
    RESTORE_IDENTITY = auto()
    SHOW_FINGERPRINTS = auto()
    TRUST = auto()
    FORGET_KEYS = auto()
    # Games
    LIST_GAMES = auto()
    NEW_PACK = auto()
    CHECK_PACK = auto()
    EXPORT_VALUES = auto()
    # Starting a match
    INVITE = auto()
    ACCEPT = auto()
    CHOOSE_MATCH = auto()
    CHOOSE_MODULE = auto()
    CHOOSE_SETUP = auto()
    CHOOSE_SIDES = auto()
    # Looking
    STATUS = auto()
    SHOW = auto()
    SHOW_STATE = auto()
    LOG = auto()
    OPTIONS = auto()
    # Playing
    PLAY = auto()
    PLAY_LOG = auto()
    PLAY_SAVED_GAME = auto()
    SAY = auto()
    INTERRUPT = auto()
    UNDO = auto()
    SEAL = auto()
    # Exchanging files
    SEND = auto()
    SEND_NOW = auto()
    SEND_BY_HAND = auto()
    RESEND = auto()
    REMIND = auto()
    RECEIVE = auto()
    VERIFY = auto()
    SYNC = auto()
    CONFIRM = auto()
    FORCE_CONFIRM = auto()
    # The dice keeper
    ROLL = auto()
    SEND_BY_LINKS = auto()
    CONFIRM_KEEPER = auto()
    # Cards
    USE_CARDS = auto()
    DECLARE_DECK = auto()
    LIST_CARDS = auto()
    CHOOSE_MODULE_DECK = auto()
    CHOOSE_DECK = auto()
    SEE_CARDS = auto()
    SEE_HAND = auto()
    RESHUFFLE = auto()
    WAIT_FOR_CARDS = auto()
    DECLINE_CARDS = auto()
    # The mail account
    SET_UP_MAIL = auto()
    SET_SERVERS = auto()
    SET_CERTIFICATE = auto()
    SET_PASSWORD_COMMAND = auto()
    SET_PASSWORD_VARIABLE = auto()
    SET_TOKEN_COMMAND = auto()
    # Settling
    LIST_PROPOSALS = auto()
    PROPOSE = auto()
    COMMENT = auto()
    AGREE = auto()
    REFUSE = auto()
    AUDIT = auto()
    EXPORT_POSITION = auto()
    EXPORT_RECORD = auto()
    EXPORT_REPORT = auto()

    def __call__(self, words: str, subject: object = "") -> "NextStep":
        """A step of one clause that asks for this action, on a unit, a file or another subject."""
        return NextStep((Clause(words, self, str(subject)),))


class Clause(Struct, frozen=True):
    words: str
    action: Action | None = None
    subject: str = ""


class NextStep(Struct, frozen=True):
    """Clauses, which are read with a space between them. `+` joins steps and plain text."""

    clauses: tuple[Clause, ...] = ()

    @classmethod
    def of(cls, hint: "Hint") -> "NextStep":
        if isinstance(hint, NextStep):
            return hint
        return cls((Clause(hint.strip()),) if hint.strip() else ())

    @property
    def actions(self) -> list[Action]:
        return [clause.action for clause in self.clauses if clause.action]

    def __add__(self, more: "Hint") -> "NextStep":
        return NextStep(self.clauses + NextStep.of(more).clauses)

    def __radd__(self, words: str) -> "NextStep":
        return NextStep.of(words) + self

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __str__(self) -> str:
        return " ".join(clause.words for clause in self.clauses)


Hint = str | NextStep
"""A next step as a refusal gives it: plain text will do where it asks for no action."""
