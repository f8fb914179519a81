"""What a release has promised. The files beside this one may be added to, and never changed."""

import csv
import json
import subprocess
from pathlib import Path

import pytest

from contend_report.cli import main

HERE = Path(__file__).parent
SCHEMA_1 = HERE / "schema-1.json"


@pytest.mark.parametrize(
    ("device", "file"), [("0", "case_names.txt"), ("vulkan:0", "vulkan_case_names.txt")]
)
def test_no_released_case_name_has_gone(build_folder, device, file):
    if device.startswith("vulkan") and not (build_folder / "shaders").is_dir():
        pytest.skip("this build has no Vulkan back end")
    names = set()
    for preset in ("--full", "--small"):
        command = [build_folder / "contend", "list", preset, f"--device={device}"]
        names.update(subprocess.check_output(command, text=True).split())
    released = (HERE / file).read_text().split()
    assert len(released) > 500
    assert sorted(set(released) - names) == []


def test_the_citation_names_this_version():
    root = HERE.parents[1]
    assert f"\nversion: {(root / 'VERSION').read_text()}" in (root / "CITATION.cff").read_text()


def test_a_file_of_schema_1_renders_whole(tmp_path):
    times = {}
    for row in json.loads(SCHEMA_1.read_text())["benchmarks"]:
        times.setdefault(row["name"], []).append(row)
    assert main(["render", str(SCHEMA_1), "--out", str(tmp_path)]) == 0
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        table = {row["name"]: row for row in csv.DictReader(file)}
    assert table.keys() == times.keys()
    for name, rounds in times.items():
        if all(row.get("verified") for row in rounds):
            microseconds = sorted(row["real_time"] for row in rounds)[1]
            assert abs(float(table[name]["seconds"]) * 1e6 / microseconds - 1) < 1e-5


def test_a_file_of_schema_1_compares_with_itself(capsys):
    assert main(["compare", str(SCHEMA_1), str(SCHEMA_1), "--format=json"]) == 0
    names = {row["name"] for row in json.loads(SCHEMA_1.read_text())["benchmarks"]}
    assert {case["name"] for case in json.loads(capsys.readouterr().out)["cases"]} == names
