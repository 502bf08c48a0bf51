"""A pack names its family and leaves out most switches, so both are rules that its matches rely on."""

import hashlib
import json
from pathlib import Path

from pbem.rules.hex.design.design import FAMILIES, family_rules
from pbem.rules.hex.design.switches import SECTIONS

PINNED = Path(__file__).parent / "revision-1" / "hex.defaults"


def pinned():
    return dict(line.split(" = ") for line in PINNED.read_text("utf-8").splitlines())


def current():
    """A family's digest is of what it says, in its order. Its comments and layout may change."""
    families = {
        f"family {name}": hashlib.sha256(json.dumps(family_rules(name)).encode()).hexdigest()
        for name in FAMILIES
    }
    return families | {
        f"{section}.{name}": it.default
        for section, switches in SECTIONS.items()
        for name, it in switches.items()
    }


def test_no_family_or_default_of_revision_1_has_changed():
    now = current()
    changed = [name for name, value in pinned().items() if now.get(name) != value]
    assert not changed, (
        f"Matches under revision 1 rely on {', '.join(changed)}. Put that back, and keep the pin. "
        "To correct it, raise the revision and add an erratum: see docs/architecture.md."
    )


def test_every_family_and_default_is_pinned():
    known = pinned()
    missing = "".join(f"\n{name} = {value}" for name, value in current().items() if name not in known)
    assert not missing, f"If no older pack plays differently for them, add these to {PINNED.name}:{missing}"
