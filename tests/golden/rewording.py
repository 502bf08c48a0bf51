"""A copy of the project in which every sentence is another, but for those that format 1 signs."""

import ast
import re
import shutil

from tests.needs import ROOT

REWORDED = ("pbem/rules", "pbem/engine", "pbem/match")
FROZEN = "format1.py"
MARK = "reworded"

_SENTENCE = re.compile(r"[A-Z][\w'-]* ")
_KINDS_OF_TEXT = {"Roll": 0, "Event": 1, "report": 1, "Decision": 1, "Illegal": 1, "Ban": 1}
"""By the name of a call, which of its arguments is for people, however it is built."""


class Rewording(ast.NodeTransformer):
    def visit_Expr(self, node):
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Call(self, node):
        self.generic_visit(node)
        position = _KINDS_OF_TEXT.get(getattr(node.func, "id", getattr(node.func, "attr", "")), 99)
        if position < len(node.args) and not isinstance(node.args[position], ast.Starred):
            node.args[position] = _marked(node.args[position])
        return node

    def visit_JoinedStr(self, node):
        return _marked(node) if _is_sentence(ast.unparse(node)[2:].strip("'\"")) else node

    def visit_Constant(self, node):
        is_sentence = isinstance(node.value, str) and _is_sentence(node.value) and node.value not in DATA
        return ast.Constant(f"{node.value} {MARK}") if is_sentence else node


def _is_sentence(text):
    return bool(_SENTENCE.match(text)) or (" " in text and text.endswith("."))


def _marked(text):
    return ast.BinOp(text, ast.Add(), ast.Constant(f" {MARK}"))


def _names_in_packs():
    """A chart's headings look like captions, but are how the rules find their data."""
    files = (path for path in (ROOT / "assets").rglob("*") if path.suffix in (".csv", ".toml"))
    return {name.strip() for path in files for name in re.split(r'[,"\n]', path.read_text("utf-8"))}


DATA = _names_in_packs()


def reword(folder):
    for package in ("pbem", "exporters", "assets"):
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (path for package in REWORDED for path in (folder / package).rglob("*.py")):
        if path.name != FROZEN and path.name != "journal.py" and "packs" not in path.parts:
            path.write_text(ast.unparse(Rewording().visit(ast.parse(path.read_bytes()))), "utf-8")
