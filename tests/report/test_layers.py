"""Imports point one way: from the commands down to the reader and the model."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import contend_report

ROOT = Path(contend_report.__file__).parent
BASE = {"errors", "grouping", "model", "names", "text", "units"}


def parts_imported_by(part):
    found = set()
    for file in (ROOT / part).glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), f"{ROOT.name}.{part}")
                found |= {f"{module}.{each.name}" for each in node.names}
            elif isinstance(node, ast.Import):
                found |= {each.name for each in node.names}
    return {name.split(".")[1] for name in found if name.startswith(f"{ROOT.name}.")} - {part}


def test_the_reader_imports_only_the_model_and_what_lies_below_it():
    assert {"model"} <= parts_imported_by("reading") <= BASE


@pytest.mark.parametrize("part", ["tables", "charts", "findings", "across", "page", "drawing"])
def test_what_makes_the_page_neither_reads_nor_writes_nor_compares(part):
    imported = parts_imported_by(part)
    assert "model" in imported
    assert imported.isdisjoint({"reading", "writing", "compare"})


def test_a_table_or_plot_to_quote_does_not_depend_on_the_page():
    imported = parts_imported_by("quoting")
    assert {"model"} <= imported <= BASE | {"filters", "peers", "publish", "stats", "writing"}
