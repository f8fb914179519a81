import json
from pathlib import Path

import pytest

from contend_report.cli import main
from contend_report.reading.files import load_runs
from result_files import write


@pytest.fixture
def compare(tmp_path, capsys):
    """Each side is a document, or a list of them for a folder."""

    def place(name, content):
        if isinstance(content, dict):
            return write(tmp_path / f"{name}.json", content)
        for index, each in enumerate(content):
            write(tmp_path / name / f"{index}.json", each)
        return tmp_path / name

    def run(base, new, *flags, form="json"):
        paths = map(str, (place("base", base), place("new", new)))
        status = main(["compare", *paths, "--format", form, *flags])
        out, error = capsys.readouterr()
        return status, error or (json.loads(out) if form == "json" else out)

    return run


@pytest.fixture(scope="session")
def published_runs():
    return load_runs([Path(__file__).parents[2] / "results"])
