import re
from pathlib import Path

import pytest

from contend_report.findings.questions import findings_of
from contend_report.page.contents import page_of
from contend_report.reading.files import load_runs
from contend_report.text import times
from contend_report.writing.markdown import to_markdown
from result_files import document, load, markdown, rows, simple

FAILED = {"error_occurred": True, "error_message": "Wrong."}
SKIPPED = {"skipped": True, "skip_message": "Too big."}


def result(family, cases, **settings):
    """`cases` gives each name its time, or its time and further fields."""
    made = []
    for name, value in cases.items():
        time, extra = value if isinstance(value, tuple) else (value, {})
        made.append(rows(name, time, family=family, **extra))
    return document(*made, name=family, unit="us", sweeps=[], **settings)


def finding(words, family, cases, **settings):
    run = load(result(family, cases, **settings))
    (found,) = (each for each in findings_of(run) if words in each.question)
    return found


def add(strategy, pattern, footprint=2**22):
    return f"{strategy}/op:add/type:u32/pattern:{pattern}/footprint:{footprint}/n:{2**28}"


@pytest.mark.parametrize(
    ("time", "words"), [(300, "takes 3.00× as long"), (50, "is 2.00× as fast"), (100.5, "ties")]
)
def test_an_atomic_is_slower_faster_or_level_as_the_data_says(time, words):
    cases = {add("global", "coalesced"): time, add("store", "coalesced"): 100}
    answer = finding("beside a store", "atomics", cases).detail
    assert f"{words} over 4 MiB and was not run over 1 GiB; a random one was not run" in answer
    line = finding("beside a store", "atomics", cases).answer
    assert line == f"Beside a store, a u32 add takes {times(time / 100)} as long when coalesced."


@pytest.mark.parametrize(
    ("small", "large", "verdict"), [(10, 10, "Yes:"), (100, 200, "No:"), (10, 200, "It depends:")]
)
def test_whether_atomics_coalesce_follows_the_data(small, large, verdict):
    cases = {add("global", "random", size): 100 for size in (2**22, 2**30)}
    cases |= {add("global", "coalesced"): small, add("global", "coalesced", 2**30): large}
    assert finding("coalesce", "atomics", cases).answer.startswith(verdict)


@pytest.mark.parametrize(("time", "words"), [(300, "slower (3.00×"), (50, "faster (0.500×")])
def test_sorting_slows_or_speeds_a_histogram(time, words):
    name = f"global/type:u32/bins:256/keys:{{}}/n:{2**26}"
    cases = {name.format("sorted"): time, name.format("uniform"): 100}
    answer = finding("sorted", "histogram", cases).detail
    assert f"global is {words} the time; only 1 of 5 bin counts ran), cub was not run" in answer


@pytest.mark.parametrize(
    ("appends", "words"),
    [
        ([5, 8, 20], "cub overtakes global between 0.3% and 1%"),
        ([5, 10, 20], "cub overtakes global between 0.1% and 1%"),
        ([20, 5, 5], "global overtakes cub between 0.1% and 0.3%"),
        ([5, 5, 5], "global is never behind cub at 0.1%, 0.3% and 1%"),
        ([20, 20, 10], "cub is never behind global at 0.1%, 0.3% and 1%"),
    ],
)
def test_the_crossover_moves_with_the_data(appends, words):
    cases = {}
    for ppm, time in zip([1000, 3000, 10_000], appends, strict=True):
        axes = f"type:u32/keep_ppm:{ppm}/layout:scattered/cache:cold/n:{2**20}"
        cases |= {f"global/{axes}": time, f"cub/{axes}": 10}
    assert words in finding("scan", "select", cases).answer


@pytest.mark.parametrize(
    ("time", "words", "notes"),
    [
        (25, "tuned† (25.0 µs a launch, 4.00× the speed of global)", ["† tuned: Unordered."]),
        (200, "global (100 µs a launch)", []),
        (100.5, "global and tuned† (a tie, 100 µs a launch)", ["† tuned: Unordered."]),
    ],
)
def test_the_winner_is_named_with_its_caveat_and_is_never_a_yardstick(time, words, notes):
    axes = f"type:f32/bins:{2**20}/keys:zipf/work:0/n:{2**24}"
    cases = {f"global/{axes}": 100, f"tuned/{axes}": time, f"ceiling/{axes}": (1, {"reference": 1})}
    found = finding("float", "scatter", cases, caveat="Unordered.")
    assert f"sorted, not run; zipf, {words};" in found.detail
    assert found.answer.startswith(f"With {'tuned†' if time < 100 else 'global'} for zipf keys")
    assert found.notes == notes


def test_a_vulkan_run_is_not_said_to_lack_cub_or_lock_step():
    vulkan = {"context": {"backend": "vulkan"}}
    axes = f"type:u32/keep_ppm:1000/layout:scattered/cache:cold/n:{2**20}"
    found = finding("scan", "select", {f"global/{axes}": 5, f"scan/{axes}": 10}, **vulkan)
    assert "is 2.00× as fast as scan (three passes)" in found.answer
    assert "cub" not in found.answer + found.detail

    name = "{}/contenders:{}/scheduling:independent/n:256".format
    lost, hung = ({"demonstration": 1, mistake: 1} for mistake in ["lost_updates", "gave_up"])
    cases = {name("no_lock", who): (5, lost) for who in ["blocks", "threads"]}
    found = finding("hang", "progress", cases | {name("spin", "threads"): (5, hung)}, **vulkan)
    assert found.detail.startswith(
        "spin hangs with contenders = threads. no_lock loses updates in every setting."
    )


@pytest.mark.parametrize("backend", ["cuda", "vulkan"])
def test_fast_sorted_keys_come_with_a_warning_about_vulkan_drivers(backend):
    name = f"global/type:u32/bins:256/keys:{{}}/n:{2**26}"
    cases = {name.format("sorted"): 10, name.format("uniform"): 100}
    found = finding("sorted", "histogram", cases, context={"backend": backend})
    assert ("driver may merge" in found.answer) == (backend == "vulkan")


def test_a_strategy_that_ran_alone_is_neither_the_fastest_nor_said_not_to_have_run():
    name = f"{{}}/type:f32/bins:{2**20}/keys:{{}}/work:0/n:{2**24}".format
    cases = {
        name("global", "uniform"): 1,
        name("cas_loop", "uniform"): 2,
        name("global", "zipf"): 3,
    }
    found = finding("matrix", "scatter", cases)
    assert "sorted, not run; zipf, only global ran;" in found.detail
    assert found.answer == "With global for uniform keys."


def test_a_lock_is_set_beside_the_reduction():
    found = finding("sums", "reduce", {"libcudacxx/n:8192": 900, "cub/n:8192": 3})
    assert found.answer.endswith("takes 300× as long as a reduction.")
    assert "libcudacxx (900 µs a launch); the reduction is cub (3.00" in found.detail


@pytest.mark.parametrize("context", [{"filtered": True}, {"partial": True}, {"preset": "quick"}])
def test_a_winner_among_some_strategies_is_not_called_the_fastest_of_all(context):
    found = finding("sums", "reduce", {"global/n:8192": 9, "cub/n:8192": 3}, context=context)
    assert found.answer == "Its main cases were not run."
    assert found.notes == ["A strategy that this run left out may be faster."]


@pytest.mark.parametrize(("fields", "word"), [(FAILED, "failed"), (SKIPPED, "skipped")])
def test_a_question_whose_case_has_no_figure_is_not_run(fields, word):
    found = finding("sums", "reduce", {"libcudacxx/n:8192": (0, fields), "cub/n:8192": 3})
    assert (found.answer, found.notes) == ("Not run.", [f"This leaves out 1 {word} case."])


def test_a_lock_that_hangs_is_not_also_said_to_lose_updates():
    name = "{}/contenders:threads/scheduling:{}/n:256"
    lost = {"demonstration": 1, "lost_updates": 9}
    cases = {
        name.format("spin", "lockstep"): (9, lost | {"gave_up": 1}),
        name.format("bare", "lockstep"): (1, lost),
        name.format("bare", "independent"): (1, lost),
        name.format("lucky", "independent"): (1, lost | {"lost_updates": 0}),
        name.format("spin", "independent"): 5,
        name.format("cohort", "independent"): 2,
    }
    found = finding("hang", "progress", cases)
    assert found.answer == (
        "Hang: spin (in lock step). Lose updates: bare. "
        "Fastest in one block: cohort (2.00 µs a launch)."
    )
    assert "bare loses updates with contenders = threads." in found.detail


@pytest.mark.parametrize(
    ("time", "words"),
    [(50, "wins at targets = 16 (2.00×)"), (200, "loses at targets = 16 (0.500×)")],
)
def test_an_optimistic_claim_wins_only_where_it_is_faster(time, words):
    axes = f"work:256/targets:16/n:{2**20}"
    cases = {f"optimistic/{axes}": time, f"lock/{axes}": 100}
    assert f"optimistic {words}; was not run" in finding("claim", "claim", cases).detail
    line = "It is 2.00× as fast at targets = 16" if time < 100 else "In no case that ran"
    assert finding("claim", "claim", cases).answer.startswith(line)


def test_the_hop_of_a_token_is_the_fastest_one():
    axes = "contenders:warps/scheduling:independent/rows:1/n:256"
    answer = finding("token", "token", {f"cas/{axes}": 2, f"acquire/{axes}": 3}).answer
    assert answer == "At best 2.00 µs a launch between warps."


@pytest.mark.parametrize(
    ("sm", "warp", "verdict", "worst"),
    [(300, 110, "Yes", "sm"), (100, 300, "It depends", "warp"), (100.5, 100, "No", "sm")],
)
def test_the_worst_place_for_spinners_is_found_in_the_data(sm, warp, verdict, worst):
    cases = {}
    for place, time in {"sm": sm, "warp": warp}.items():
        axes = f"place:{place}/line:same/spinning_percent:25/n:1024"
        cases |= {f"spin/{axes}": time, f"alone/{axes}": (100, {"reference": 1})}
    found = finding("spinning", "spinners", cases)
    assert found.answer.startswith(f"{verdict}, in the cases that ran:")
    assert found.detail.startswith(f"At worst (place = {worst},")


@pytest.mark.parametrize(
    ("time", "verdict", "words"),
    [(10, "Yes", "wins on chains (10.0×)"), (400, "No", "loses on chains (0.250×)")],
)
def test_whether_a_queue_beats_relaunching_follows_the_data(time, verdict, words):
    cases = {"tuned/shape:deep/n:262144": time, "relaunch/shape:deep/n:262144": 100}
    found = finding("queue", "queue", cases)
    assert found.answer.startswith(verdict)
    assert words in found.detail


def test_a_run_of_other_cases_answers_nothing():
    assert [each.answer for each in findings_of(load(simple()))] == ["Not run."] * 11


def test_without_a_gpu_one_line_replaces_the_questions():
    page = markdown(simple(context={"device": "cpu", "gpu_name": None}))
    assert "need a GPU" in page
    assert "Do atomics coalesce?" not in page


def test_advice_has_no_findings():
    assert "findings" not in markdown(simple(context={"preset": "advise"})).lower()


def test_a_published_run_answers_every_question_with_links_that_lead_somewhere():
    runs = load_runs([Path(__file__).parents[2] / "results"])
    run = max(runs, key=lambda run: len(run.cases))
    page = page_of([run], [])
    for found, links in page.runs[0].findings:
        assert "not run" not in (found.answer + found.detail).lower()
        assert len(found.answer) < 160
        assert links
    text = to_markdown(page)
    anchors = re.findall(r'<a name="(.*?)">', text)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\(#(.*?)\)", text)) <= {*anchors, "reading-the-tables"}
