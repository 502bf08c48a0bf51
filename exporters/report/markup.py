"""Building a page as a tree, so that nobody's text can become markup."""

import re
from base64 import b64encode
from hashlib import sha256
from xml.etree.ElementTree import Element

_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tag(name: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element that holds either text or other elements."""
    element = Element(name, {key.strip("_").replace("_", "-"): value for key, value in attributes.items()})
    element.text = _HIDDEN.sub("\ufffd", "".join(part for part in content if isinstance(part, str)))
    element.extend(part for part in content if not isinstance(part, str))
    return element


def policy_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
