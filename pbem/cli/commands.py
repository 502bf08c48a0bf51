"""Next steps as the terminal words them: each action with the command that does it."""

from pbem.next_steps import Action, Clause, Hint, NextStep

SPELLINGS = {
    Action.CREATE_IDENTITY: 'pbem init --name "Your Name" --email you@example.org',
    Action.RESTORE_IDENTITY: "pbem identity restore FILE",
    Action.SHOW_FINGERPRINTS: "pbem identity",
    Action.TRUST: "pbem trust",
    Action.FORGET_KEYS: "pbem identity forget",
    Action.LIST_GAMES: "pbem games",
    Action.NEW_PACK: "pbem pack new FOLDER",
    Action.CHECK_PACK: "pbem pack check",
    Action.EXPORT_VALUES: "pbem pack new FOLDER --from GAME",
    Action.INVITE: "pbem new",
    Action.ACCEPT: "pbem receive --accept FILE",
    Action.CHOOSE_MATCH: "-m",
    Action.CHOOSE_MODULE: "--module FILE.vmod",
    Action.CHOOSE_SETUP: "--setup",
    Action.CHOOSE_SIDES: "--between SIDE SIDE",
    Action.STATUS: "pbem status",
    Action.SHOW: "pbem show",
    Action.SHOW_STATE: "pbem show --state",
    Action.LOG: "pbem log",
    Action.OPTIONS: "pbem options",
    Action.PLAY: "pbem play",
    Action.PLAY_LOG: "pbem play FILE.vlog",
    Action.PLAY_SAVED_GAME: "pbem play FILE.vsav",
    Action.SAY: 'pbem say "TEXT"',
    Action.INTERRUPT: "pbem interrupt",
    Action.UNDO: "pbem undo",
    Action.SEAL: 'pbem seal NAME "TEXT"',
    Action.SEND: "pbem send",
    Action.SEND_NOW: "pbem send --now",
    Action.SEND_BY_HAND: "pbem send --out FOLDER",
    Action.RESEND: "pbem resend",
    Action.REMIND: "pbem remind",
    Action.RECEIVE: "pbem receive",
    Action.VERIFY: "pbem verify",
    Action.SYNC: "pbem sync",
    Action.CONFIRM: "pbem confirm",
    Action.FORCE_CONFIRM: "pbem confirm --force",
    Action.ROLL: "pbem roll",
    Action.SEND_BY_LINKS: "pbem send --links",
    Action.CONFIRM_KEEPER: "pbem keeper confirm",
    Action.USE_CARDS: "pbem cards",
    Action.DECLARE_DECK: "pbem cards deck NAME --from FILE",
    Action.LIST_CARDS: "--from FILE",
    Action.CHOOSE_MODULE_DECK: "--from-module DECK",
    Action.CHOOSE_DECK: "--deck",
    Action.SEE_CARDS: "pbem cards table",
    Action.SEE_HAND: "pbem cards hand",
    Action.RESHUFFLE: "pbem cards reshuffle DECK",
    Action.WAIT_FOR_CARDS: "pbem cards wait",
    Action.DECLINE_CARDS: "pbem cards decline DECK",
    Action.SET_UP_MAIL: "pbem mail setup",
    Action.SET_SERVERS: "pbem mail setup --imap HOST --smtp HOST",
    Action.SET_CERTIFICATE: "pbem mail setup --ca-file FILE",
    Action.SET_PASSWORD_COMMAND: "pbem mail setup --password-command COMMAND",
    Action.SET_PASSWORD_VARIABLE: "pbem mail setup --password-env",
    Action.SET_TOKEN_COMMAND: "pbem mail setup --token-command COMMAND",
    Action.LIST_PROPOSALS: "pbem propose --help",
    Action.PROPOSE: "pbem propose",
    Action.COMMENT: "--comment",
    Action.AGREE: "pbem agree",
    Action.REFUSE: "pbem refuse",
    Action.AUDIT: "pbem audit",
    Action.EXPORT_POSITION: "pbem export position",
    Action.EXPORT_RECORD: "pbem export record",
    Action.EXPORT_REPORT: "pbem export report",
}


def spell(hint: Hint) -> str:
    return " ".join(map(_spell_clause, NextStep.of(hint).clauses))


def _spell_clause(clause: Clause) -> str:
    if clause.action is None:
        return clause.words
    words = clause.words.rstrip(".,;:")
    punctuation = clause.words.removeprefix(words)
    command = f"{SPELLINGS[clause.action]} {clause.subject}".rstrip()
    return f"{words} with `{command}`{punctuation}"
