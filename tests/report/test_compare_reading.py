"""The traits of other projects' Google Benchmark files."""

import json
from math import exp, inf, nan

import pytest

from contend_report.compare.samples import sample_of
from contend_report.errors import InputError
from contend_report.model import Status
from contend_report.reading import decode
from contend_report.reading.load import load_run


def row(name="a", time=100, **extra):
    return {"name": name, "real_time": time, "time_unit": "ns", **extra}


def text(*rows):
    return json.dumps({"context": {"executable": "PATH"}, "benchmarks": rows}, indent=1)


@pytest.fixture
def read(tmp_path):
    def cases(content):
        path = tmp_path / "run.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_run(path, for_page=False).by_name

    return cases


def nanoseconds(cases):
    return {name: exp(sample_of(case).median) * 1e9 for name, case in cases.items()}


@pytest.mark.parametrize(
    "content",
    [
        text(row()).encode("utf-8-sig"),
        text(row()).encode("utf-16"),
        text(row()).replace("\n", "\r\n"),
        text(row()).replace("PATH", r"C:\users\new\Release\bench.exe"),
        text(row(rate=nan, other=inf, third=-inf)),
        text(row(rate=nan)).replace("NaN", "-nan"),
        b"[info] {caf\xe9} Running\n" + text(row()).encode(),
        '{"level": "info"}\n{"context": {"pid": 7}, "text": "5\\" {"}\n' + text(row()),
        'a 5" disk [\n' + text(row(rate=nan)).replace("NaN", "nan") + '\n{"level": "done"}\n} "',
        text(row()) + "\nBye.",
        json.dumps({"tag": 1, "old": {"benchmarks": [row(time=5)]}, "benchmarks": [row()]}),
        text(row(time=1e-4, time_unit="ms")),
        text(row(), {"name": "a_BigO", "big_o": "N"}, {"name": "a_RMS", "rms": 0.1}),
        text(row(time=99), row(time=101), row(), row("a_mean"), row("a_stddev", 1)),
    ],
    ids=[
        *("bom", "utf16", "crlf", "path", "nan", "c_nan", "console", "log", "both_sides", "after"),
        *("nested", "ms", "big_o", "suffixes"),
    ],
)
def test_each_way_of_writing_a_file_gives_the_same_time(read, content):
    assert nanoseconds(read(content)) == pytest.approx({"a": 100})


@pytest.mark.parametrize("name", ["threads", "real_time", "name", "skipped", "error_occurred"])
@pytest.mark.parametrize("value", [1.0, 8.0])
def test_a_counter_named_like_a_field_leaves_the_field_alone(read, name, value):
    content = text(row(threads=2, counter=value)).replace('"counter"', f'"{name}"')
    assert nanoseconds(read(content)) == pytest.approx({"a": 100})


def test_a_time_under_a_nanosecond_is_kept(read):
    assert nanoseconds(read(text(row(time=0.25)))) == pytest.approx({"a": 0.25})


def test_aggregates_alone_give_the_median_and_the_spread(read):
    rows = [
        row(f"a_{kind}", time, run_type="aggregate", aggregate_name=kind, repetitions=10)
        for kind, time in {"mean": 100, "median": 98, "stddev": 2, "cv": 0.02}.items()
    ]
    cases = read(text(*rows))
    assert nanoseconds(cases) == pytest.approx({"a": 98})
    assert (sample_of(cases["a"]).rounds, sample_of(cases["a"]).squares) == (
        10,
        pytest.approx(9 * 0.02**2),
    )


def test_a_name_that_only_ends_like_an_aggregate_is_a_case(read):
    assert list(read(text(row("running"), row("running_mean")))) == ["running", "running_mean"]


def test_two_benchmarks_of_one_name_stay_apart(read):
    cases = read(text(row(family_index=0), row(time=7, family_index=1)))
    assert nanoseconds(cases) == pytest.approx({"a": 100, "a #2": 7})


@pytest.mark.parametrize("time", [0, -1, nan, inf, None])
def test_a_time_with_no_logarithm_gives_no_sample(read, time):
    assert sample_of(read(text(row(time=time)))["a"]) is None


def test_one_error_row_fails_its_case(read):
    case = read(text(row(), row(time=0, error_occurred=True, error_message="Oh.")))["a"]
    assert (case.status, sample_of(case), case.reason) == (Status.FAILED, None, "Oh.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (text(row())[:-20], "cut short"),
        (text(row()) + text(row(time=5)), "it holds 2 reports"),
        ("Starting\n" + text(row())[:-20], "cut short"),
        ("[1, 2]", "not a Google Benchmark file"),
        ('{"context": {"contend_schema": 2}, "benchmarks": []}', "contend_schema 2 is newer"),
        ("[" * 100_000, "nested deeper than the limit of 64"),
        (text(row(time="fast")), "real_time must be a number"),
        (text(row(time_unit="days")), "time_unit must be one of"),
    ],
    ids=["empty", "cut", "two", "cut_after_log", "other_json", "newer", "deep", "time", "unit"],
)
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"run\.json: .*{cause}"):
        read(content)


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(decode, "LARGEST_FILE_MIB", 1)
    with pytest.raises(InputError, match="larger than the limit of 1 MiB"):
        read(text(row()) + " " * 2**20)
