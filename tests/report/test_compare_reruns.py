"""Files of one repetition each, as Google Benchmark writes by default, are rounds of one run."""

import pytest

from comparisons import case, outcome
from result_files import document, write

BEFORE = (40, 40.2, 39.8, 40.1)


def reruns(times, program="bench", name="sort", **extra):
    context = {"executable": program}
    return [
        {"context": context, "benchmarks": [{"name": name, "real_time": time, **extra}]}
        for time in times
    ]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ((80, 81, 79), (1, "slower", 2.0)),
        ((44, 44.1, 43.9, 44.2), (1, "slower", 1.1)),
        ((40.1, 39.9, 40), (0, "same", 1.0)),
        ((40.1, 39.9, 40, 80), (0, "same", 1.0)),
        ((30, 45, 60), (0, "noisy", 1.12)),
    ],
)
def test_reruns_get_one_verdict_from_all_their_times(compare, after, expected):
    result = compare(reruns(BEFORE), reruns(after))
    assert (outcome(result, "sort"), len(result[1]["cases"])) == (expected, 1)


def test_each_program_in_a_folder_has_its_own_reruns(compare):
    base = reruns(BEFORE) + reruns(BEFORE, "other", "scan")
    _, report = compare(base, reruns((80, 81, 79)) + reruns(BEFORE, "other", "scan"))
    assert {c["name"]: c["verdict"] for c in report["cases"]} == {"sort": "slower", "scan": "same"}
    assert "2.json: Reruns, taken as rounds: 0.json, 1.json, 2.json." in report["notes"]


def test_an_error_in_one_rerun_fails_the_case(compare):
    after = reruns([0], error_occurred=True, error_message="Oh.") + reruns(BEFORE)
    assert outcome(compare(reruns(BEFORE), after), "sort") == (1, "failed", None)


@pytest.mark.parametrize(
    ("field", "verdicts"),
    [("duration_s", ["slower"]), ("device_index", ["noisy"] * 3)],
)
def test_contends_single_rounds_are_joined_only_on_one_card(compare, field, verdicts):
    base = [document(case(time)) for time in BEFORE]
    new = [document(case(80 + index), context={field: index}) for index in range(3)]
    assert [each["verdict"] for each in compare(base, new)[1]["cases"]] == verdicts


def test_a_rerun_is_not_a_second_measurement_of_itself(compare, tmp_path):
    after = reruns((80, 81, 79))
    first = write(tmp_path / "new" / "0.json", after[0])
    status, error = compare(reruns(BEFORE), after, f"--remeasured={first}")
    assert (status, "it is a new run itself" in error) == (2, True)
