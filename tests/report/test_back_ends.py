"""A run is known by its device, back end and label."""

import pytest

from comparisons import SLOW, STEADY, case, dated, outcome, run_of
from contend_report.analysis.newest import split_newest
from contend_report.site.contents import page_of
from contend_report.site.history import histories
from result_files import all_markdown, document, load, markdown, records, rows, simple, table


@pytest.mark.parametrize(("backend", "title"), [("vulkan", "Vulkan"), ("pytorch", "PyTorch")])
def test_two_back_ends_on_one_card_are_shown_side_by_side(backend, title):
    cuda, other = load(dated(1, 100)), load(dated(2, 200, backend=backend))
    assert split_newest([other, cuda]) == ([cuda, other], [])
    page = page_of([cuda, other], [])
    assert [(run.place.title, run.folder) for run in page.runs] == [
        ("Test GPU, label 0", "test-gpu-0"),
        (f"Test GPU ({title}), label 0", f"test-gpu-{backend}-0"),
    ]
    text = all_markdown(page)
    assert "(0.500× to 1.00×, of 21)" in table(text, "Speed by family")[0][f"Test GPU ({title})"]
    assert list(table(text, "sum: Sizes")[0])[1:] == ["Test GPU, GB/s", f"Test GPU ({title}), GB/s"]
    assert histories([cuda, other]) == []


def test_a_slower_back_end_is_not_a_slow_card():
    def run(time, **context):
        return load(document(*(rows(f"cub/n:{n}", time) for n in range(6)), context=context))

    assert page_of([run(100), run(200, backend="vulkan", label="1")], []).slow_cards == []
    assert len(page_of([run(100), run(200, backend="cuda", label="1")], []).slow_cards) == 1


@pytest.mark.parametrize(("device", "backend"), [("gpu", "cuda"), ("cpu", "cpu")])
def test_a_file_that_names_no_back_end_continues_into_those_that_do(compare, device, backend):
    old, new = dated(1, 100, device=device), dated(2, 120, device=device, backend=backend)
    assert outcome(compare(old, new)) == (1, "slower", 1.2)
    (history,) = histories([load(old), load(new)])
    assert history.anchor == f"history-test-{device}-0"


def test_another_back_end_is_never_the_baseline(compare):
    cuda, vulkan = dated(1, 100), dated(9, 120, backend="vulkan")
    status, error = compare(cuda, vulkan)
    assert (status, "is from Test GPU (Vulkan), and" in error) == (2, True)
    assert outcome(compare([cuda], [vulkan])) == (0, "added", None)
    assert outcome(compare([cuda, dated(2, 120, backend="vulkan")], vulkan)) == (0, "same", 1.0)


@pytest.mark.parametrize(
    ("context", "option"),
    [({"backend": "vulkan", "device_index": 1}, "vulkan:1"), ({"device": "cpu"}, "cpu")],
)
def test_suspects_are_measured_again_on_their_own_back_end(compare, tmp_path, context, option):
    compare(dated(1, 100, **context), dated(2, 120, **context), "--write-suspects")
    assert (tmp_path / "new.json.suspects").read_text().startswith(f"# --device={option}\n")


def test_the_spreadsheet_names_the_back_end_beside_the_same_device():
    both = records(load(simple(context={"backend": "vulkan"})), load(simple()))
    found = [(row["device"], row["backend"]) for row in both]
    assert found == [("Test GPU", "cuda")] * 2 + [("Test GPU", "vulkan")] * 2


def test_a_build_without_cuda_renders_and_compares_with_one_that_had_it(compare):
    bare = dated(2, 100, device="cpu", backend="cpu", gpu_name=None)
    assert "**Software**:" not in markdown(bare)
    with_cuda = dated(1, 100, device="cpu", toolkit="13.0", cccl_version="3.0")
    assert "**Software**: CUDA 13.0, CCCL 3.0" in markdown(with_cuda)
    status, report = compare(with_cuda, bare, "--strict")
    assert (status, report["notes"]) == (0, ["Baseline: base.json. New: new.json."])


@pytest.mark.parametrize(
    ("family", "processor", "status"), [("threads", "cpu", 0), ("host", "gpu", 1)]
)
def test_a_cpu_case_is_known_by_its_processor(compare, family, processor, status):
    runs = (run_of(case(*times, family=family, processor=processor)) for times in (STEADY, SLOW))
    assert outcome(compare(*runs), f"{family}/tuned/n:1") == (status, "slower", 1.2)


def test_a_row_that_names_no_processor_has_its_familys(compare):
    runs = (document(case(*times, processor=None), processor="cpu") for times in (STEADY, SLOW))
    assert outcome(compare(*runs)) == (0, "slower", 1.2)
