"""Imports point one way, and rules read neither a clock nor a random source."""

import ast

import pytest

from tests.needs import ROOT

BASE = ("pbem.errors", "pbem.next_steps", "pbem.instructions", "pbem.files", "pbem.resources")
MAY_IMPORT = {
    "pbem.cli": ("pbem", "exporters"),
    "pbem.match": (*BASE, "pbem.protocol", "pbem.rules", "pbem.engine"),
    "pbem.mail": (*BASE, "pbem.protocol.armour"),
    "pbem.vassal": (*BASE, "pbem.rules", "pbem.engine", "exporters"),
    "pbem.rules.unchecked": (*BASE, "pbem.engine", "exporters.vassal"),
    **{
        f"pbem.rules.{folder.name}": (*BASE, "pbem.engine")
        for folder in (ROOT / "pbem" / "rules").glob("*/")
        if folder.name not in ("unchecked", "__pycache__")
    },
    "pbem.engine": BASE,
    "pbem.protocol": ("pbem.errors", "pbem.next_steps"),
    "exporters": (),
}
NOT_DETERMINISTIC = {"random", "secrets", "time", "datetime", "locale", "uuid", "os"}
INPUT_OUTPUT = {"pathlib", "sqlite3", "socket", "subprocess", "shutil", "click"}


def imports(package):
    files = sorted(ROOT.joinpath(*package.split(".")).rglob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_those_below_it(package):
    ours = [(file, name) for file, name in imports(package) if within(name, ("pbem", "exporters"))]
    assert [(file, name) for file, name in ours if not within(name, (package, *MAY_IMPORT[package]))] == []


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("pbem.rules", {*NOT_DETERMINISTIC, *INPUT_OUTPUT, "cryptography"}),
        ("pbem.engine", NOT_DETERMINISTIC - {"os", "datetime"} | {"cryptography"}),
        ("pbem.protocol", INPUT_OUTPUT),
    ],
)
def test_a_package_does_without(package, barred):
    assert [(file, name) for file, name in imports(package) if within(name, barred)] == []


def test_the_engine_uses_dates_only_to_tell_what_a_spreadsheet_cell_holds():
    (file,) = {file for file, name in imports("pbem.engine") if within(name, {"datetime"})}
    used = {node.attr for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Attribute)}
    assert file.name == "workbook.py"
    assert not used & {"now", "utcnow", "today"}
