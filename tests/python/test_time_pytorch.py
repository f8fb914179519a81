"""time_pytorch.py on the CPU, with stand-ins for the kernels and the timer."""

import importlib
import json
import re
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
contend = pytest.importorskip("contend")

ROOT = Path(__file__).parents[2]
TIMING = ROOT / "python/timing"
GPU = {"gpu_name": "Stand-in GPU", "compute_capability": "9.0", "device_index": 0}
CASES = 20 * 7 - 5 + 6 * 8 - 2 + 20 * 7  # histogram, scatter and rows, less the calls that cannot
CASES += 24 * 4 + 16 * 4 + 8 * 3 + 4 * 4 + 3 * 3  # the families of model_families.py
SUITE_FAMILIES = ("histogram", "scatter", "rows")
ONE_ROW_JOB = "^rows/.*/width:64/.*keys:sorted"


index_add = contend.index_add


@pytest.fixture
def script(monkeypatch, kernels_on_cpu):
    """The script, with PyTorch's CPU kernels in place of Contend's."""
    histc = torch.histc  # on the CPU it takes no integers
    monkeypatch.setattr(torch, "histc", lambda x, *bins: histc(x.double(), *bins).to(x.dtype))
    monkeypatch.setattr(torch, "compile", lambda function, **_: function)
    monkeypatch.syspath_prepend(TIMING)
    module = importlib.import_module("time_pytorch")
    facts = module.machine.software_facts() | {"commit": "c0ffee1", "dirty": False}
    monkeypatch.setattr(module.machine, "software_facts", lambda: facts)
    monkeypatch.setattr(module.host_time, "CALLS_PER_BATCH", 1)
    monkeypatch.setattr(part("stopwatch"), "CALLS_PER_WALL_SAMPLE", 1)
    return module


def part(name):
    return importlib.import_module(f"pytorch_timing.{name}")


def run(script, path, *flags, microseconds=lambda: 30_000.0):
    def stopwatch(call):
        return call(), part("stopwatch").Sample(microseconds(), times_host=False)

    options = script.parse(["--small", f"--out={path}", *flags])
    status = script.run(options, "cpu", stopwatch, lambda: None, GPU)
    return status, json.loads(path.read_text())


@pytest.fixture
def report(build_folder):
    """Runs contend-report, whose packages may be in another environment than PyTorch."""
    python = build_folder / "venv/bin/python"
    if not python.exists():
        pytest.importorskip("matplotlib")
        python = sys.executable

    def run_report(*arguments, status=0):
        command = [python, "-m", "contend_report", *arguments]
        done = subprocess.run(
            command, cwd=ROOT / "report", capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run_report


def failures(document):
    return {
        row["name"]: row["error_message"]
        for row in document["benchmarks"]
        if "error_occurred" in row
    }


def test_a_whole_run_is_verified_and_the_report_takes_it(script, report, tmp_path, capsys):
    path = tmp_path / "run.json"
    status, document = run(script, path, "--rounds=2")
    assert (status, failures(document)) == (0, {})
    assert len({row["name"] for row in document["benchmarks"] if row["verified"]}) == CASES
    assert len(document["benchmarks"]) == 2 * CASES
    assert document["context"]["label"] == "0"
    for family in document["context"]["families"]:
        calls = {each["name"] for each in family["strategies"] if each["name"].startswith("torch_")}
        assert set(family["peer_calls"]) == calls - {"torch_index_add_deterministic"}
        titles = {each["title"]: each["name"] for each in family["strategies"]}
        assert len(titles) == len(family["strategies"])
        if family["name"] in SUITE_FAMILIES:
            assert titles["index_add_"] == "torch_index_add"
        assert family["peer_title"] == "PyTorch's best call"
    assert not re.search(rf'"/|"{re.escape(socket.gethostname())}"', path.read_text())
    printed = capsys.readouterr().out
    assert printed.count("1.00× (1.00× to 1.00×; inputs: 20)") == 4
    assert re.search(r"contend.scatter_max in place: [\d.]+ µs; scatter_reduce_", printed)

    report("render", path, "--out", tmp_path / "page")
    page = "".join(each.read_text() for each in (tmp_path / "page").rglob("*.md"))
    assert f"PyTorch {torch.__version__}" in page
    assert re.search(
        r"\| rows \| contend.index_add \| .* \| 1.00× \(1.00× to 1.00×\) \| 20 \|", page
    )
    assert "where torch.histc on floats cannot do the job" in page
    assert not re.search("CUB|Not run|Do atomics coalesce", page)
    assert f"{CASES} same" in report("compare", path, path)
    report("publish", path, "--into", tmp_path / "published")
    assert (tmp_path / "published/stand-in-gpu/run.json").is_file()


@pytest.mark.parametrize(
    ("facts", "warning"),
    [
        ({}, ""),
        ({"dirty": True}, "This run cannot be published: the checkout has changes.\n"),
        (
            {"commit": "unknown"},
            "This run cannot be published: set CONTEND_COMMIT to its commit.\n",
        ),
    ],
)
def test_a_checkout_that_prevents_publishing_is_named_before_measuring(
    script, monkeypatch, tmp_path, capsys, facts, warning
):
    def measure(*_):
        assert capsys.readouterr().err == warning
        raise KeyboardInterrupt

    changed = script.machine.software_facts() | facts
    monkeypatch.setattr(script.machine, "software_facts", lambda: changed)
    monkeypatch.setattr(script, "measure", measure)
    status, _ = run(script, tmp_path / "run.json")
    assert status == 130


def drops_the_last(input, dim, index, source, **options):
    return index_add(input, dim, index[:-1], source[:-1], **options)


def ignores_the_weights(*arguments, weights=None, **options):
    return index_add(*arguments, **options)


def overwrites(input, dim, index, source, **options):
    return index_add(input.zero_(), dim, index, source, **options)


@pytest.mark.parametrize(
    ("function", "fault", "cases"),
    [
        ("index_add", drops_the_last, ONE_ROW_JOB),
        ("index_add", overwrites, ONE_ROW_JOB),
        ("index_add", drops_the_last, "scatter/.*keys:sorted"),
        ("index_add", ignores_the_weights, "^gather/.*width:32/.*weighted:1"),
        ("index_reduce", lambda *_, **__: None, "^reduce_by_key/.*/op:mean"),
        ("bincount", lambda x, length: x[:-1].bincount(minlength=length), "histogram.*bins:256/"),
    ],
)
def test_a_wrong_answer_fails_only_its_own_rows(
    script, tmp_path, monkeypatch, function, fault, cases
):
    monkeypatch.setattr(contend, function, fault)
    status, document = run(script, tmp_path / "run.json", f"--filter={cases}", "--rounds=1")
    names = {row["name"] for row in document["benchmarks"]}
    assert status == 1
    assert set(failures(document)) == {name for name in names if "/tuned" in name} != names
    assert all(message.endswith("cells are wrong") for message in failures(document).values())
    assert document["context"]["filtered"]


def test_an_answer_left_in_memory_does_not_pass_again(script, tmp_path, monkeypatch):
    kept = {}

    def counts_once(x, length):
        return kept.setdefault(len(x), x.bincount(minlength=length))

    monkeypatch.setattr(contend, "bincount", counts_once)
    _, document = run(script, tmp_path / "run.json", "--filter=histogram/tuned/.*:256/keys:zipf")
    assert list(failures(document).values()) == ["256 of 256 cells are wrong"]


def test_the_faster_key_type_is_kept_and_a_slow_call_is_warmed_up_once(script, tmp_path):
    times = iter([9e4, 9e4, 5e4, 5e4, 6e4])  # a warm-up and a sample per type, then round two
    cases = "--filter=scatter/torch_index_add/type:f32/.*zipf"
    _, document = run(
        script, tmp_path / "run.json", cases, "--rounds=2", microseconds=times.__next__
    )
    found = [(row["real_time"], row["key_bytes"], row["samples"]) for row in document["benchmarks"]]
    assert found == [(5e4, 8, 1), (6e4, 8, 1)]


def test_a_very_slow_call_is_timed_in_one_round(script, report, tmp_path):
    path, cases = tmp_path / "run.json", "--filter=^scatter/torch_index_put/type:f32/.*zipf"
    _, document = run(script, path, cases, microseconds=lambda: 1e6)
    assert [(row["repetitions"], row["real_time"]) for row in document["benchmarks"]] == [(1, 1e6)]
    assert "torch_index_put" in report("table", path, "--format=csv")


def test_a_wrong_gradient_fails_a_case_that_is_timed_by_the_wall(script, tmp_path, monkeypatch):
    def doubles_the_gradient(input, dim, index, source):
        return input.index_add(dim, index, 2 * source - source.detach())

    monkeypatch.setattr(contend.torch, "index_add", doubles_the_gradient)
    _, document = run(script, tmp_path / "run.json", "--filter=^training/.*bf16", "--rounds=1")
    assert [name.split("/")[1] for name in failures(document)] == ["tuned"]
    assert [row["timing"] for row in document["benchmarks"][1:]] == ["end_to_end"] * 2


@pytest.mark.usefixtures("script")
def test_the_means_of_gathers_cover_the_graphs_that_they_name():
    measure, outcomes = part("measure"), []
    for job in part("model_families").GATHER.inputs:
        theirs = 1000 if job.n < 2_000_000 else 80 if job.is_sorted else 20
        for name, time in {"tuned": 10, "torch_compile": theirs, "torch_csr": theirs / 2}.items():
            outcomes.append(
                measure.Outcome(job, name, 0, measure.Timing(time, 1, False, torch.int64))
            )
    lines = [each for each in part("summary").geometric_means(outcomes) if "×" in each]
    assert [each.split(": ", 1)[1] for each in lines] == [
        "4.00× (2.00× to 8.00×; inputs: 12)",
        "2.00× (2.00× to 2.00×; inputs: 6)",
        "4.00× (4.00× to 4.00×; inputs: 6)",
    ]


def test_a_quick_call_gets_a_trimmed_mean(script, tmp_path):
    times = iter([9e4, 10, 1, 900, *[10] * 9])
    cases = "--filter=scatter/tuned/type:f32/.*zipf"
    _, document = run(
        script, tmp_path / "run.json", cases, "--rounds=1", microseconds=times.__next__
    )
    assert [(row["real_time"], row["samples"]) for row in document["benchmarks"]] == [(10, 12)]


@pytest.mark.usefixtures("script")
def test_the_means_take_the_best_call_that_is_a_peer():
    measure, job = part("measure"), part("suite_families").ROWS.inputs[0]
    times = {"tuned": 10, "tuned_deterministic": 20, "torch_index_add": 80}
    times |= {"torch_scatter_add": 30, "torch_index_add_deterministic": 1}
    outcomes = [
        measure.Outcome(job, name, 0, measure.Timing(time, 1, False, torch.int64))
        for name, time in times.items()
    ]
    means = [
        line.split(": ")[1].split(" (")[0] for line in part("summary").geometric_means(outcomes)
    ]
    assert means == ["3.00×", "8.00×", "4.00×", *["not measured"] * 11]


@pytest.mark.usefixtures("script")
def test_the_random_numbers_are_splitmix64():
    bits = part("inputs").random_bits(0, torch.arange(2)).tolist()
    assert [each % 2**64 for each in bits] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.usefixtures("script")
def test_contends_cases_are_cases_of_the_suite(build_folder):
    command = [build_folder / "contend", "list", "--full"]
    suite = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    families = [f for f in part("families").families(small=False) if f.name in SUITE_FAMILIES]
    cases = {each.case("tuned") for family in families for each in family.inputs}
    assert len(cases) == 46
    assert cases - set(suite) == set()


PRINTS_KEYS = """
#include <cstdio>
#include "support/key_rules.hpp"
using namespace contend::bench;
int main() {
  for (const char* name : {"uniform", "one_bin", "padded"})
    for (int i = 0; i < 500; ++i) std::printf("%u ", key_rule(name, 500, 1001)(i));
  for (int i = 0; i < 500; ++i) std::printf("%d ", whole_value<float>(i));
}
"""


@pytest.mark.usefixtures("script")
def test_keys_and_values_follow_the_rules_of_the_suite(tmp_path):
    includes = [f"-I{ROOT / folder}" for folder in (".", "benchmarks", "kernels")]
    compiler = ["g++", "-std=c++20", *includes, "-xc++", "-", "-o", tmp_path / "keys"]
    subprocess.run(compiler, input=PRINTS_KEYS, text=True, check=True)
    printed = subprocess.run(tmp_path / "keys", capture_output=True, text=True, check=True).stdout
    inputs = part("inputs")
    made = [
        inputs.make_data(inputs.Input("scatter", "f32", 500, 1001, keys), "cpu")
        for keys in ("uniform", "one_bin", "padded")
    ]
    found = torch.cat([*(data.keys for data in made), made[0].values]).tolist()
    assert found == list(map(int, printed.split()))


@pytest.mark.usefixtures("script")
def test_a_hot_bf16_row_gets_few_values_in_any_chunk_size(monkeypatch):
    inputs = part("inputs")
    job = inputs.Input("rows", "bf16", 100_000, 2, "uniform", 3)
    whole = inputs.make_data(job, "cpu")
    assert 900 < whole.values.count_nonzero() / whole.sums.numel() < 1150
    monkeypatch.setattr(inputs, "CHUNK_ELEMENTS", 70_000)
    chunked = inputs.make_data(job, "cpu")
    assert torch.equal(chunked.values, whole.values)
    assert torch.equal(chunked.sums, whole.sums)


def test_facts_that_the_driver_lacks_are_left_out(script, monkeypatch):
    answers = iter(["580.1, 1980, [N/A], Enabled", "7\n8"])
    monkeypatch.setattr(script.machine, "output_of", lambda *_: next(answers))
    facts = {"driver": "580.1", "peak_sm_clock_mhz": 1980, "ecc": True, "other_processes": 1}
    assert script.machine.driver_facts(uuid.UUID(int=1)) == facts


@pytest.mark.parametrize("flag", ["--filter=(", "--filter=no_such_case", "--rounds=0", "--out=."])
def test_a_bad_flag_is_named(script, capsys, flag):
    with pytest.raises(SystemExit, match="2"):
        script.parse([flag])
    assert f"error: {flag.partition('=')[0]}" in capsys.readouterr().err


@pytest.mark.parametrize("content", [b"my notes", b'{"context": {}}', b"[1]", b"\xff\x00\xfe"])
def test_out_never_replaces_a_file_that_is_no_result(script, tmp_path, capsys, content):
    path = tmp_path / "mine.json"
    path.write_bytes(content)
    with pytest.raises(SystemExit, match="2"):
        script.parse([f"--out={path}"])
    assert f"--out would replace {path}, which is not a result file" in capsys.readouterr().err
    assert path.read_bytes() == content


def test_out_replaces_an_empty_file_and_an_earlier_result(script, tmp_path):
    path = tmp_path / "run.json"
    path.touch()
    for rounds in (1, 2):
        cases = "--filter=scatter/tuned/type:f32/.*zipf"
        _, document = run(script, path, cases, f"--rounds={rounds}")
        assert len(document["benchmarks"]) == rounds


def test_compare_finds_a_slower_run_and_lists_no_suspects(script, report, tmp_path):
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    cases = "--filter=scatter/tuned/type:f32/.*zipf"
    run(script, before, cases)
    run(script, after, cases, microseconds=lambda: 60_000.0)
    assert "1 slower" in report("compare", before, after, "--write-suspects", status=1)
    assert not list(tmp_path.glob("*.suspects"))
