"""The servers of the common providers, and what each wants for a login."""

from dataclasses import dataclass

from pbem.next_steps import Action, Hint


@dataclass(frozen=True)
class Provider:
    name: str
    domains: tuple[str, ...]
    imap: str
    smtp: str
    advice: Hint
    """What to do before the first login, and when one is refused."""
    oauth_only: bool = False
    keeps_sent: bool = False
    """It puts what is sent through it in the Sent folder by itself."""


def _app_password(name: str, where: str) -> Hint:
    return (
        f"{name} does not take your usual password from other programs. Make an app password {where},"
        + Action.SET_UP_MAIL("and give that.")
    )


def _allow_imap(name: str) -> str:
    return f"Turn on IMAP access in {name}'s mail settings. With two-step login, make an app password too."


def _under(names: str, endings: str) -> tuple[str, ...]:
    return tuple(f"{name}.{ending}" for name in names.split() for ending in endings.split())


_OUTLOOK_ADVICE = (
    "Outlook takes no password from other programs, only an OAuth token."
    + Action.SET_TOKEN_COMMAND("Name a program that prints one,")
    + Action.SEND("or do without an account, and get a draft email.")
)

PROVIDERS = (
    Provider(
        "Gmail",
        ("gmail.com", "googlemail.com"),
        "imap.gmail.com:993",
        "smtp.gmail.com:465",
        _app_password(
            "Gmail", "at https://myaccount.google.com/apppasswords (2-Step Verification must be on)"
        ),
        keeps_sent=True,
    ),
    Provider(
        "Outlook",
        (*_under("outlook hotmail live", "com co.uk de fr it es ca be se fi com.au"), "msn.com"),
        "outlook.office365.com:993",
        "smtp-mail.outlook.com:587",
        _OUTLOOK_ADVICE,
        oauth_only=True,
        keeps_sent=True,
    ),
    Provider(
        "Microsoft 365",
        (),
        "outlook.office365.com:993",
        "smtp.office365.com:587",
        _OUTLOOK_ADVICE,
        oauth_only=True,
        keeps_sent=True,
    ),
    Provider(
        "Yahoo",
        (*_under("yahoo", "com co.uk de fr it es ca com.au"), "ymail.com", "rocketmail.com"),
        "imap.mail.yahoo.com:993",
        "smtp.mail.yahoo.com:465",
        _app_password("Yahoo", "on its Account Security page"),
    ),
    Provider(
        "AOL",
        ("aol.com", "aim.com"),
        "imap.aol.com:993",
        "smtp.aol.com:465",
        _app_password("AOL", "on its Account Security page"),
    ),
    Provider(
        "iCloud",
        ("icloud.com", "me.com", "mac.com"),
        "imap.mail.me.com:993",
        "smtp.mail.me.com:587",
        _app_password("iCloud", "in your Apple Account, under Sign-In and Security"),
    ),
    Provider(
        "Fastmail",
        ("fastmail.com", "fastmail.fm"),
        "imap.fastmail.com:993",
        "smtp.fastmail.com:465",
        _app_password("Fastmail", "in its settings, under Privacy & Security"),
    ),
    Provider(
        "GMX", _under("gmx", "net de at ch"), "imap.gmx.net:993", "mail.gmx.net:587", _allow_imap("GMX")
    ),
    Provider(
        "GMX", _under("gmx", "com us co.uk"), "imap.gmx.com:993", "mail.gmx.com:587", _allow_imap("GMX")
    ),
    Provider("WEB.DE", ("web.de",), "imap.web.de:993", "smtp.web.de:587", _allow_imap("WEB.DE")),
    Provider(
        "Zoho", ("zoho.com", "zohomail.com"), "imap.zoho.com:993", "smtp.zoho.com:465", _allow_imap("Zoho")
    ),
    Provider(
        "Yandex",
        ("yandex.com", "yandex.ru", "ya.ru"),
        "imap.yandex.com:993",
        "smtp.yandex.com:465",
        _app_password("Yandex", "in your Yandex ID, under Security"),
    ),
    Provider(
        "Xfinity",
        ("comcast.net",),
        "imap.comcast.net:993",
        "smtp.comcast.net:587",
        "Turn on Third Party Access in Xfinity's mail settings, under Security.",
    ),
    Provider(
        "Proton Mail",
        ("proton.me", "protonmail.com", "pm.me"),
        "imap://127.0.0.1:1143",
        "smtp://127.0.0.1:1025",
        "Proton Mail is reached through its Bridge program, which must be running."
        + Action.SET_CERTIFICATE("Give Bridge's exported certificate and its password."),
        keeps_sent=True,
    ),
)


def provider_of(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].lower()
    return next((provider for provider in PROVIDERS if domain in provider.domains), None)


def provider_at(smtp_host: str) -> Provider | None:
    """The provider that runs a server, for a player whose own domain is hosted there."""
    return next((p for p in PROVIDERS if p.smtp.rpartition(":")[0] == smtp_host.lower()), None)
