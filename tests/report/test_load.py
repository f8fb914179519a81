import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contend_report.analysis.newest import split_newest
from contend_report.errors import InputError
from contend_report.model import Status
from contend_report.reading.files import load_runs
from contend_report.reading.load import load_run
from result_files import document, load, markdown, rows, simple, sweep, write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_windows_encodings_and_line_ends_give_the_same_run(tmp_path, encoding):
    content = simple(context={"label": "café"})
    text = json.dumps(content, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "run.json").write_bytes(text.encode(encoding))
    assert load_run(tmp_path / "run.json") == load(content)


def test_a_file_cut_at_any_byte_is_called_cut_short(tmp_path):
    data = json.dumps(simple(context={"label": "é}", "dirty": True}), ensure_ascii=False).encode()
    for length in range(1, len(data)):
        (tmp_path / "cut.json").write_bytes(data[:length])
        with pytest.raises(InputError, match="cut short"):
            load_run(tmp_path / "cut.json")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (b"name,time\n", "not JSON"),
        (b'{"a": 1,}', "not JSON"),
        (b"\x89PNG\r\n", "not JSON"),
        (b'{"a": 1, "a": 2}', "given twice"),
        (b"[]", "not a Google Benchmark file"),
        (b'{"context": {"contend_schema": 2}}', "contend_schema 2 is newer"),
    ],
)
def test_a_wrong_file_is_named_with_the_cause(tmp_path, data, cause):
    (tmp_path / "odd.json").write_bytes(data)
    with pytest.raises(InputError, match=rf"odd\.json: .*{cause}"):
        load_run(tmp_path / "odd.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (simple(context={"rounds": "3"}), 'context.rounds must be a finite number, not "3"'),
        (simple(context={"date": "Friday"}), "context.date must be a time"),
        (simple(context={"dirty": "false"}), "context.dirty must be true, false"),
        (simple(unit="TB/s"), "context.families[0].unit must be one of GB/s"),
        (simple(sweeps=[sweep(along="bins")]), "sweeps[0].along must be"),
        (document(rows("cub/n:1", 1, real_time=float("nan"))), "benchmarks[0].real_time must"),
        (document(rows("cub/n:1", 1, bytes_per_second=None)), "bytes_per_second is missing"),
        (document(rows("cub/1024", 1)), "must be family/strategy/axis:value"),
        (document(rows("cub/n:1/n:2", 1)), "each axis once"),
        (document(rows("cub/n:1", 1, family="other")), "one of context.families"),
        (document(rows("cub/n:1", 1), rows("cub/n:1", 2)), "a new round of sum/cub/n:1"),
    ],
)
def test_a_wrong_field_is_named(content, cause):
    with pytest.raises(InputError) as caught:
        load(content)
    assert cause in str(caught.value)


def slots(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(st.data(), st.sampled_from([None, True, -1, 0, 0.5, 1e-320, 10**400, "", "x", [], [1], {}]))
def test_any_one_wrong_value_gives_a_page_or_an_input_error(data, value):
    content = simple()
    node, key = data.draw(st.sampled_from(list(slots(content))))
    node[key] = value
    try:
        outcome = markdown(content)
    except InputError as error:
        outcome = str(error)
    assert "## Reading the tables" in outcome or re.search(
        r"run\.json: .*(must be|newer|no )", outcome
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"error_occurred": True, "error_message": "Timed out."}, "Timed out."),
        ({"verified": 0}, "The answer was not verified."),
        ({"real_time": 0}, "Its real_time is not above zero."),
        ({"lost_updates": 3}, "It lost updates."),
    ],
)
def test_one_bad_round_fails_the_case_and_leaves_no_figure(change, reason):
    rounds = rows("cub/n:1", 10, 10, 10)
    rounds[1].update(change)
    (case,) = load(document(rounds)).cases
    assert (case.status, case.reason, case.figures) == (Status.FAILED, reason, ())


def test_times_are_read_without_what_only_the_page_needs(tmp_path):
    content = document(rows("odd name", 7, 9, cache=None), context={"families": None, "date": None})
    (case,) = load_run(write(tmp_path / "run.json", content), for_page=False).cases
    assert (case.name, case.seconds) == ("sum/odd name", pytest.approx((7e-6, 9e-6)))


def test_a_folder_is_searched_in_depth_but_not_in_local(tmp_path):
    for name in ["a.json", "h100/b.json", "local/c.json", "h100/local/d.json", "e.txt"]:
        write(tmp_path / name, simple())
    runs = load_runs([tmp_path, tmp_path / "a.json"])
    assert [run.file_name for run in runs] == ["a.json", "h100/b.json"]
    assert [run.file_name for run in load_runs([tmp_path / "local"])] == ["c.json"]


def test_the_newest_run_of_each_device_and_label_is_shown():
    old, new, other_label, other_device = (
        load(simple(context=context))
        for context in [
            {"date": "2026-01-31T13:00:00+02:00"},
            {"date": "2026-01-31T12:00:00Z"},
            {"date": "2020-01-01T00:00:00Z", "label": "1"},
            {"date": "2020-01-01T00:00:00Z", "device": "cpu", "gpu_name": None},
        ]
    )
    shown, older = split_newest([other_device, old, other_label, new])
    assert (shown, older) == ([new, other_label, other_device], [old])


def test_json_may_be_nested_64_deep_and_no_deeper():
    def nested(depth):
        return [nested(depth - 1)] if depth else 0

    assert load(simple() | {"extra": nested(63)}).cases
    with pytest.raises(InputError, match="nested deeper than the limit of 64"):
        load(simple() | {"extra": nested(64)})
