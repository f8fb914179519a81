"""Imports point one way: from the commands down to the reader and the model."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import contend_report

ROOT = Path(contend_report.__file__).parent
BASE = {"errors", "grouping", "model", "text", "units"}
MAY_IMPORT = {
    "reading": set(),
    "analysis": {"reading"},
    "tables": {"reading", "analysis"},
    "plots": {"analysis"},
    "site": {"analysis", "tables", "plots"},
    "compare": {"reading", "analysis", "tables", "arguments", "terminal"},
}


def parts_imported_by(part):
    found = set()
    for file in (ROOT / part).rglob("*.py"):
        package = ".".join(file.parent.relative_to(ROOT.parent).parts)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                found |= {f"{module}.{each.name}" for each in node.names}
            elif isinstance(node, ast.Import):
                found |= {each.name for each in node.names}
    return {name.split(".")[1] for name in found if name.startswith(f"{ROOT.name}.")} - {part}


def test_every_package_has_its_place():
    assert {file.parent.name for file in ROOT.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_package_imports_only_what_lies_below_it(part):
    assert {"model"} <= parts_imported_by(part) <= BASE | MAY_IMPORT[part]
