"""Verdicts, exit statuses, folders and formats, through the command."""

import sys
from pathlib import Path

import pytest

from comparisons import OTHERS, SLOW, STEADY, case, dated, outcome, run_of
from contend_report.cli import main
from result_files import document, failed, rows, skipped, write


@pytest.mark.parametrize(
    ("base", "new", "expected"),
    [
        (case(*STEADY), case(*SLOW), (1, "slower", 1.2)),
        (case(*SLOW), case(*STEADY), (0, "faster", 0.83)),
        (case(*STEADY), case(102.5, 103, 103.5), (0, "same", 1.03)),
        (case(*STEADY), case(90, 110, 130), (0, "noisy", 1.1)),
        (case(*STEADY), case(100, 100, 900), (0, "same", 1.0)),
        (case(*STEADY), case(120, 120, 9), (1, "slower", 1.2)),
        (case(100, 100), case(100, 400), (0, "noisy", 2.0)),
        (case(*STEADY), case(200), (0, "noisy", 2.0)),
        (case(*STEADY), failed("tuned/n:1"), (1, "failed", None)),
        (case(*STEADY), case(1, 1, 1, verified=0), (1, "failed", None)),
        (case(*STEADY), skipped("tuned/n:1"), (0, "skipped", None)),
        (case(*STEADY), [], (0, "removed", None)),
        ([], case(*STEADY), (0, "added", None)),
        (failed("tuned/n:1"), case(*STEADY), (0, "added", None)),
        (case(*STEADY, demonstration=1), case(*SLOW, demonstration=1), (0, "slower", 1.2)),
    ],
)
def test_each_kind_of_change_gets_its_verdict_and_status(compare, base, new, expected):
    assert outcome(compare(run_of(base), run_of(new))) == expected


@pytest.mark.parametrize(
    ("device", "times", "verdict"),
    [("gpu", (6.7, 7.7), "noisy"), ("gpu", (6.7, 8.7), "slower"), ("cpu", (6.7, 7.7), "slower")],
)
def test_a_gpus_jump_of_a_microsecond_is_no_regression(compare, device, times, verdict):
    runs = (run_of(case(time, time, time + 0.03), device=device) for time in times)
    assert outcome(compare(*runs))[1] == verdict


@pytest.mark.parametrize(
    ("methods", "time", "verdict"),
    [((2, 2), 7.4, "slower"), ((2, 2), 7.07, "noisy"), ((1, 2), 7.4, "noisy")],
)
def test_the_newer_method_shows_a_smaller_change_in_a_short_launch(compare, methods, time, verdict):
    runs = (
        run_of(case(each, each, each + 0.03, method=1), method=method)
        for each, method in zip((6.7, time), methods, strict=True)
    )
    assert outcome(compare(*runs))[1] == verdict


def test_a_gpus_allowances_do_not_cover_its_runs_host_timings(compare):
    runs = [
        run_of(rows("a/n:1", t, t, t + 0.03, family="host", processor="cpu")) for t in (6.7, 7.7)
    ]
    assert outcome(compare(*runs), "host/a/n:1") == (0, "slower", 1.15)
    assert "Not gated: 1 case in host is 15% slower." in compare(*runs, form="table")[1]


@pytest.mark.parametrize("others", [0, 2])
@pytest.mark.parametrize(
    ("contend", "microseconds", "factor"),
    [(True, 100, 1.1), (True, 1, 2), (False, 4e-4, 1.1), (False, 4e-4, 2)],
)
def test_a_clear_regression_in_a_small_file_is_slower(
    compare, contend, microseconds, factor, others
):
    def file(scale):
        content = document(
            case(*(t / 100 * microseconds * scale for t in STEADY)), *OTHERS[:others]
        )
        return content if contend else {**content, "context": {}}

    assert outcome(compare(file(1), file(factor))) == (1, "slower", factor)


def test_an_identical_file_is_the_same_however_wide_its_spread(compare):
    assert outcome(compare(*[document(case(80, 100, 120))] * 2, "--strict")) == (0, "same", 1)


@pytest.mark.parametrize(("device", "verdict"), [("gpu", "noisy"), ("cpu", "slower")])
def test_many_rounds_do_not_remove_what_a_gpu_runs_rounds_share(compare, device, verdict):
    runs = (run_of(case(*(t - 4, t + 4) * 30), device=device) for t in (100, 107))
    assert outcome(compare(*runs))[1] == verdict


def test_the_threshold_sets_what_counts(compare):
    base, new = run_of(case(*STEADY)), run_of(case(102.5, 103, 103.5))
    assert outcome(compare(base, new, "--threshold", "2")) == (1, "slower", 1.03)


@pytest.mark.parametrize("threshold", ["-1", "nan", "inf", "much"])
def test_a_threshold_that_is_no_percentage_is_refused(threshold):
    with pytest.raises(SystemExit, match="2"):
        main(["compare", "a", "b", "--threshold", threshold])


@pytest.mark.parametrize(("device", "status"), [("gpu", 0), ("cpu", 1)])
def test_host_timings_gate_only_a_cpu_run(compare, device, status):
    runs = (
        run_of(case(*times, family="host", processor="cpu"), device=device)
        for times in (STEADY, SLOW)
    )
    assert outcome(compare(*runs), "host/tuned/n:1") == (status, "slower", 1.2)


@pytest.mark.parametrize(
    ("new", "objection"),
    [
        (run_of(), "1 case removed"),
        (run_of(skipped("tuned/n:1")), "1 case newly skipped"),
        (run_of(case(*STEADY), partial=True), "a run is partial"),
        (
            document(case(*STEADY), *(rows(f"other/n:{n}", 80, 100, 120) for n in range(20))),
            "20 of 21 cases noisy",
        ),
    ],
)
def test_strict_also_fails_for_what_could_hide_a_regression(compare, new, objection):
    base = run_of(case(*STEADY))
    assert compare(base, new)[0] == 0
    status, report = compare(base, new, "--strict")
    assert (status, report["objections"]) == (1, [objection])


def test_a_case_skipped_on_both_sides_passes_strict_and_leaves_the_mean_alone(compare):
    status, report = compare(*[run_of(skipped("tuned/n:1"))] * 2, "--strict")
    assert (status, report["geometric_mean"], report["counts"]["skipped"]) == (0, 1, 1)


@pytest.mark.parametrize("other", [{"gpu_name": "B"}, {"sm_count": 7}, {"memory_bytes": 2**33}])
def test_different_gpus_are_refused_or_not_gated(compare, other):
    base, new = run_of(case(*STEADY)), run_of(case(*SLOW), **other)
    status, error = compare(base, new)
    assert (status, "the devices differ" in error) == (2, True)
    assert outcome(compare(base, new, "--across-devices")) == (0, "slower", 1.2)


def test_no_case_in_common_is_refused(compare):
    status, error = compare(run_of(), document(case(*STEADY)))
    assert (status, "no case in common" in error) == (2, True)


def test_a_baseline_leaves_out_other_labels_and_gpus_and_unsound_runs(compare):
    throttled = document(case(50, 50, 50, throttled=1))
    others = [dated(2, 50, label="1"), dated(3, 50, gpu_name="B"), dated(4, 50, partial=True)]
    assert outcome(compare([dated(1, 100), *others, throttled], dated(9, 100))) == (0, "same", 1.0)


def test_drift_is_measured_from_the_oldest_run(compare):
    _, report = compare([dated(1, 80), *(dated(day, 100) for day in range(2, 8))], dated(9, 100))
    assert (report["cases"][0]["ratio"], report["cases"][0]["drift"]) == pytest.approx((1, 1.25))


def test_each_new_file_meets_its_own_gpu(compare):
    base = [dated(1, 100), dated(1, 50, gpu_name="B")]
    new = [dated(9, 100, gpu_name=name) for name in ("Test GPU", "B", "C")]
    status, report = compare(base, new)
    verdicts = {c["run"]: c["verdict"] for c in report["cases"] if c["name"] == "sum/tuned/n:1"}
    assert (status, verdicts) == (1, {"0.json": "same", "1.json": "slower", "2.json": "added"})
    assert "2.json: C is new: it has no baseline." in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("base", "cause"),
    [
        (dated(1, 100, gpu_name="B"), "the devices differ"),
        (dated(1, 100, partial=True), "partial or disturbed"),
        (document(rows("cub/data:a", 1), context={"preset": "advise"}), "a case in common"),
    ],
)
def test_a_gpu_with_no_baseline_is_new_unless_it_is_a_single_file(compare, base, cause):
    new = dated(9, 100)
    status, error = compare([base], new)
    assert (status, cause in error) == (2, True)
    for side, *flags in ([[new]], [new, "--allow-new"]):
        status, text = compare([base], side, *flags, form="table")
        assert (status, "Test GPU is new" in text, "21 added" in text) == (0, True, True)
        assert "sum/" not in text


def test_advice_among_the_new_files_does_not_stop_the_gate(compare):
    advice = document(rows("cub/data:a", 1), context={"preset": "advise"})
    assert outcome(compare([dated(1, 100)], [advice, dated(9, 120)])) == (1, "slower", 1.2)


def test_the_table_shows_a_changed_driver_above_the_cases(compare):
    base, new = run_of(case(*STEADY), driver="1"), run_of(case(*SLOW), driver="2")
    assert compare(base, new, form="table")[1].splitlines() == [
        "Failed: 1 case slower.",
        "- Test GPU, label 0: sum/tuned/n:1 is 20% slower.",
        "",
        "The driver changed from 1 to 2.",
        "Test GPU, label 0: compared Contend 0123abc with a baseline of Contend 0123abc.",
        "21 gated cases: 1 slower, 20 same.",
        "",
        "Verdict  Ratio    Base     New  Case",
        "slower   1.200  100 us  120 us  sum/tuned/n:1",
        "",
        "Baseline: base.json. New: new.json.",
        "In all, 21 cases: 1 slower, 20 same. Geometric mean of new time over base: 1.009.",
    ]


def test_names_and_messages_stay_text(compare):
    new = run_of(failed("<b>|x", "\x1b[2J\n@me"))
    assert r"| sum/\<b\>\|x | �\[2J \@me |" in compare(run_of(), new, form="markdown")[1]
    assert "\x1b" not in compare(run_of(), new, form="table")[1]


def test_markdown_fits_a_comment_and_counts_the_rest(compare):
    new = run_of(*(failed(f"tuned/n:{n}", "*" * 999) for n in range(300)))
    text = compare(run_of(), new, form="markdown")[1]
    assert len(text) < 65_536
    listed = text.count("\n| failed |")
    assert 0 < listed <= 100
    assert f"lists {300 - listed} more cases" in text


@pytest.mark.parametrize("flaw", [{"other_processes": 1}, {"filtered": True}])
def test_disturbed_and_filtered_runs_do_not_push_a_sound_one_out(compare, flaw):
    history = [dated(1, 100, other_processes=0), *(dated(day, 50, **flaw) for day in range(2, 8))]
    assert outcome(compare(history, dated(9, 100))) == (0, "same", 1.0)


def test_runs_of_a_smaller_preset_do_not_push_a_whole_one_out(compare):
    quick = [document(OTHERS[0], context={"date": f"2026-01-0{day}"}) for day in range(2, 8)]
    assert outcome(compare([dated(1, 100), *quick], dated(9, 120))) == (1, "slower", 1.2)


def test_filtered_runs_are_a_baseline_where_there_is_no_other(compare):
    history, new = [dated(1, 100, filtered=True)], dated(9, 120, filtered=True)
    assert outcome(compare(history, new)) == (1, "slower", 1.2)


def test_cases_that_were_not_selected_are_counted_but_not_listed(compare):
    new = document(case(*STEADY), context={"filtered": True})
    status, text = compare(run_of(case(*STEADY)), new, "--strict", form="table")
    assert (status, "20 removed" in text, "sum/other" in text) == (1, True, False)


def test_a_shared_or_throttled_card_is_shown(compare):
    notes = compare(run_of(other_processes=2), run_of(throttle_reasons=["heat"]))[1]["notes"]
    assert notes[1:] == [
        "The baseline shared its card with another process.",
        "The new run was throttled by the driver: heat.",
    ]


@pytest.fixture
def again(tmp_path):
    def flag(*cases, **context):
        return f"--remeasured={write(tmp_path / 'again', document(*cases, context=context))}"

    return flag


def test_the_suspects_are_the_gated_slower_and_noisy_cases(compare, tmp_path):
    def run(slow, loud):
        gated = case(*slow), rows("loud/n:1", *loud), rows("fast/n:1", *(1e4 / t for t in slow))
        return run_of(*gated, case(*slow, family="host", processor="cpu"), device_index=3)

    suspects = tmp_path / "new.json.suspects"
    compare(run(STEADY, STEADY), run(SLOW, (90, 110, 130)), "--write-suspects")
    assert suspects.read_text() == "# --device=3\nsum/tuned/n:1\nsum/loud/n:1\n"
    compare(run(STEADY, STEADY), run(STEADY, STEADY), "--write-suspects")
    assert not suspects.exists()


def test_the_suspects_of_a_small_run_are_measured_with_small_inputs(compare, tmp_path):
    runs = (run_of(case(*times), preset="small", backend="vulkan") for times in (STEADY, SLOW))
    compare(*runs, "--write-suspects")
    assert (tmp_path / "new.json.suspects").read_text().startswith("# --device=vulkan:0 --small\n")


@pytest.mark.parametrize("times", [STEADY, SLOW])
def test_a_users_own_file_is_not_replaced_by_the_suspects(compare, tmp_path, times):
    (tmp_path / "new.json.suspects").write_text("the butler\n")
    status, error = compare(run_of(case(*STEADY)), run_of(case(*times)), "--write-suspects")
    assert (status, "Contend did not write this file" in error) == (2, True)
    assert (tmp_path / "new.json.suspects").read_text() == "the butler\n"


def test_each_new_run_has_only_its_own_suspects(compare, tmp_path):
    new = [run_of(case(*SLOW), label="0"), run_of(case(*STEADY), label="1")]
    compare(run_of(case(*STEADY)), new, "--write-suspects")
    assert [file.name for file in (tmp_path / "new").glob("*.suspects")] == ["0.json.suspects"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (SLOW, case(*SLOW * 4), (1, "slower", 1.2)),
        (SLOW, case(104, 104.5, 105) * 4, (1, "slower", 1.2)),  # less slow alone, but still
        (SLOW, case(*STEADY * 4), (0, "same", 1.0)),
        ((100, 120, 140), case(*SLOW * 4), (1, "slower", 1.2)),
        ((100, 120, 140), case(*SLOW * 3, 900), (1, "slower", 1.2)),
        ((80, 100, 120), case(*SLOW * 4), (0, "noisy", 1.0)),  # slow only when measured alone
        (STEADY, case(*SLOW * 4), (0, "same", 1.0)),  # no suspect
        (SLOW, case(*STEADY), (1, "slower", 1.2)),  # too few rounds to clear it
        (SLOW, OTHERS[0], (1, "slower", 1.2)),
        (SLOW, skipped("tuned/n:1"), (1, "slower", 1.2)),
        ((80, 100, 120), failed("tuned/n:1"), (1, "failed", None)),
    ],
)
def test_a_second_measurement_settles_the_suspects(compare, again, first, second, expected):
    assert outcome(compare(run_of(case(*STEADY)), run_of(case(*first)), again(second))) == expected


@pytest.mark.parametrize(("card", "verdict"), [("a", "slower"), ("b", "noisy")])
def test_against_another_card_a_second_measurement_must_be_as_clear(compare, again, card, verdict):
    base, new = run_of(case(*STEADY), card="a"), run_of(case(*SLOW), card=card)
    assert outcome(compare(base, new, again(case(106, 106.2, 106.4) * 4)))[1] == verdict


@pytest.mark.parametrize(("others", "verdict"), [(0, "slower"), (2000, "noisy")])
def test_a_second_measurement_allows_for_every_case_of_the_run(compare, again, others, verdict):
    rest = [rows(f"other/n:{n}", 97, 100, 103) for n in range(others)]
    base, new = (document(case(time - 3, time, time + 3), *rest) for time in (100, 112))
    assert outcome(compare(base, new, again(case(*(109, 112, 115) * 4))))[1] == verdict


def test_a_second_measurement_goes_to_the_card_it_was_taken_on(compare, again):
    new = [dated(9, 120, device_index=index) for index in (0, 1)]
    _, report = compare(dated(1, 100), new, again(case(*STEADY * 4), device_index=1))
    found = [(c["verdict"], c["first_ratio"]) for c in report["cases"] if "tuned" in c["name"]]
    assert found == [("slower", None), ("same", pytest.approx(1.2))]


@pytest.mark.parametrize(
    "other", [{"gpu_name": "B"}, {"device_index": 1}, {"commit": "abc"}, {"build_digest": "1f"}]
)
def test_a_second_measurement_of_another_card_or_build_is_refused(compare, again, other):
    status, error = compare(dated(1, 100), dated(9, 120), again(case(*STEADY * 4), **other))
    assert (status, "no new run has its device" in error) == (2, True)


@pytest.mark.parametrize(
    ("terminal", "no_color", "form", "expected"),
    [
        (True, "", "table", True),
        (True, "1", "table", False),
        (False, "", "table", False),
        (True, "", "markdown", False),
    ],
)
def test_colour_is_for_a_terminal_that_wants_it(
    compare, monkeypatch, terminal, no_color, form, expected
):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert ("\x1b[" in compare(dated(1, 100), dated(9, 120), form=form)[1]) is expected


def test_the_version_is_the_projects(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    version = (Path(__file__).parents[2] / "VERSION").read_text().strip()
    assert capsys.readouterr().out == f"contend-report {version}\n"


def test_copies_of_a_baseline_count_once(compare):
    singles = [document(case(100 + day), context={"date": f"2026-01-0{day}"}) for day in (1, 2, 3)]
    assert outcome(compare([*singles, singles[2], singles[2]], dated(4, 204)))[2] == 2


def test_a_copy_of_the_new_run_is_not_its_second_measurement(compare, tmp_path):
    copy = write(tmp_path / "copy.json", dated(2, 120))
    status, error = compare(dated(1, 100), dated(2, 120), f"--remeasured={copy}")
    assert (status, "it is a new run itself, or a copy" in error) == (2, True)


def test_a_copy_of_the_new_run_in_the_folder_is_not_its_baseline(compare):
    new = dated(2, 120)
    assert outcome(compare([dated(1, 100), new], new)) == (1, "slower", 1.2)
    status, error = compare([new, new], new)
    assert (status, "no run other than the new ones, or copies" in error) == (2, True)
