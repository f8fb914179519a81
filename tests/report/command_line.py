"""Runs `table` and `plot` on small result files, and reads what they give."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

from contend_report.cli import main
from result_files import document, rows, write

AWKWARD = r"=a_b %c &d #e $f$ |g *h* <i> \j {k} ~l ^m"


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    error: str

    @property
    def text(self):
        """Without Markdown's escapes."""
        return unescaped(self.out)

    @property
    def rows(self):
        """Of the Markdown tables, with their headers."""
        lines = re.findall(r"^\| (?!:--|--:)(.*) \|$", self.out, re.MULTILINE)
        return [list(map(unescaped, line.split(" | "))) for line in lines]

    @property
    def records(self):
        return list(csv.DictReader(io.StringIO(self.out)))


def unescaped(markdown):
    return re.sub(r"\\(\W|_)", r"\1", markdown)


def run_of(*cases, **context):
    return document(*cases, context=context)


def pair(cub=100, tuned=50, extra=(), **context):
    """At 100 µs and 50 µs, these are 40 GB/s and 80 GB/s."""
    cases = rows("cub/n:1", cub, **dict(extra)), rows("tuned/n:1", tuned, **dict(extra))
    return run_of(*cases, **context)


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    """Each document becomes a file 0.json, 1.json and so on, and each string is an argument."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        words = [
            str(write(Path(f"{n}.json"), each)) if isinstance(each, dict) else each
            for n, each in enumerate(arguments)
        ]
        return Outcome(main([command, *words]), *capsys.readouterr())

    return run
