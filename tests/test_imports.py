"""Imports point one way, and rules read neither a clock nor a random source."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.needs import ROOT

BASE = (
    "pbem.errors",
    "pbem.next_steps",
    "pbem.instructions",
    "pbem.files",
    "pbem.stamps",
    "pbem.resources",
    "pbem.second_process",
)
BELOW_THE_APP = ("match", "mail", "vassal", "keeper", "desktop", "protocol", "rules", "engine")
MAY_IMPORT = {
    "pbem.cli": (*BASE, "pbem.app", "pbem.rules", "pbem.engine", "pbem.page.server"),
    "pbem.page": (*BASE, "pbem.app", "pbem.rules", "pbem.engine"),
    "pbem.api": (*BASE, "pbem.app", "pbem.rules", "pbem.engine"),
    "pbem.app": (*BASE, *(f"pbem.{name}" for name in BELOW_THE_APP), "exporters"),
    "pbem.match": (*BASE, "pbem.protocol", "pbem.rules", "pbem.engine"),
    "pbem.desktop": BASE,
    "pbem.mail": (*BASE, "pbem.protocol.armour"),
    "pbem.vassal": (*BASE, "pbem.rules", "pbem.engine", "exporters"),
    "pbem.rules.unchecked": (
        *BASE,
        "pbem.rules.is_on_foreign_module",
        "pbem.rules.is_in_words",
        "pbem.engine",
        "exporters.vassal",
    ),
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


def files_of(package):
    path = ROOT.joinpath(*package.split("."))
    files = sorted(path.rglob("*.py")) if path.is_dir() else [path.with_suffix(".py")]
    assert files
    return files


def imports(package):
    for file in files_of(package):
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


def module_name(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def import_graph():
    """Each module and those that it imports, be it inside a function or only for the type checker."""
    packages = ("pbem", "exporters")
    graph = {module_name(file): set() for package in packages for file in files_of(package)}
    for package in packages:
        for file, name in imports(package):
            imported = name if name in graph else name.rpartition(".")[0]
            if imported in graph:
                graph[module_name(file)].add(imported)
    return graph


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_there_is_no_import_circle_and_one_would_be_found():
    graph = import_graph()
    assert circle_in(graph) is None
    graph["pbem.match.match"].add("pbem.match.home")
    assert "pbem.match.home" in circle_in(graph)


@pytest.mark.parametrize("front_end", ["pbem.cli", "pbem.page", "pbem.api"])
def test_a_front_end_does_not_reach_into_a_match(front_end):
    """The app hands it out, but only the app may use what it has besides its name."""
    insides = {"journal", "ledger", "header", "standing", "changing", "contacts", "is_accepted"}
    reached = [
        (file.name, ast.unparse(node))
        for file in files_of(front_end)
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Attribute)
        and (node.attr in insides or (ast.unparse(node.value).endswith("match") and node.attr != "name"))
    ]
    assert reached == []


def test_the_app_neither_prints_nor_prompts():
    nodes = (node for file in files_of("pbem.app") for node in ast.walk(ast.parse(file.read_bytes())))
    assert not {node.id for node in nodes if isinstance(node, ast.Name)} & {"print", "input"}
    assert [(file, name) for file, name in imports("pbem.app") if within(name, ("click", "sys"))] == []
