"""`contend profile` with no GPU. The "program" puts a constructed or recorded trace in place."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from traces import Atomic, Cubin, Process

ROOT = Path(__file__).parents[2]
SUBJECTS = ROOT / "tests/profile/subjects.cu"
COPY = 'cp -r trace/. "$CONTEND_PROFILE_FOLDER"'
WARPS = 8192
LANES = np.arange(32)
# Round costs in picoseconds, so that the expected times can be worked out by hand.
SPREAD, QUEUED, FLOAT, BANK = 10, 700, 1700, 4


def keys(limit, warps=WARPS, lanes=32):
    return np.random.default_rng(1).integers(limit, size=(warps, lanes))


def on_one_word(words):
    return Atomic(4 * np.repeat(words, 32, axis=1))


def line_of(kernel):
    """That of the first atomic in it."""
    text = SUBJECTS.read_text()
    return text.count("\n", 0, text.index("atomic", text.index(f"void {kernel}(") + 20)) + 1


def run_of_costs(gpu_name="Test GPU", date="2026-01-01", slower=1):
    def adds(kind, pattern, size, strategy="global"):
        count = 1 << (22 if size == 4 else 28)
        return f"{strategy}/op:add/type:{kind}/pattern:{pattern}/footprint:{size}/n:{count}"

    def banks(kind, ways):
        inputs = f"type:{kind}/memory:shared/bank_ways:{ways}/footprint:16777216/passes:256"
        return f"global/op:add/{inputs}"

    times = {
        adds("u32", "one_address", 4): QUEUED,
        adds("f32", "one_address", 4): FLOAT,
        adds("u32", "coalesced", 1 << 30): 4,
        adds("u32", "random", 1 << 20, "global_returning"): 15,
        "global_returning/op:cas/type:u32/memory:global/footprint:16777216/passes:32": 3.5,
        banks("u32", 32): BANK,
        banks("f32", 1): 3 * BANK / 32,
    }
    for size in (1 << bits for bits in range(20, 31, 2)):
        times[adds("u32", "random", size)] = SPREAD + 60 * max(0, 1 - (24 << 20) / size)
    rows = [
        {"name": f"atomics/{name}", "items_per_second": 1e12 / time / slower, "verified": 1}
        for name, time in times.items()
    ]
    context = {"contend_schema": 1, "gpu_name": gpu_name, "sm_count": 128, "date": date}
    return json.dumps({"context": context, "benchmarks": rows})


def compiled(folder, *flags, source=SUBJECTS):
    path = folder / "subjects.cubin"
    subprocess.run(["nvcc", "-cubin", "-arch=sm_90", *flags, source, "-o", path], check=True)
    return Cubin(path)


@pytest.fixture(scope="module", autouse=True)
def _needs_the_tracer(build_folder):
    if not (build_folder / "libcontend_tracer.so").exists():
        required = os.environ.get("CONTEND_REQUIRE_NETWORK") == "1"
        (pytest.fail if required else pytest.skip)("the build has no Compute Sanitizer API")


@pytest.fixture(scope="module")
def cubin(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("cubin"), "-lineinfo")


@pytest.fixture(scope="module")
def lookalikes(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("cubin"), source=SUBJECTS.with_name("lookalikes.cu"))


@pytest.fixture
def process(cubin, tmp_path):
    runs = tmp_path / "results/local"
    runs.mkdir(parents=True)
    (runs / "run.json").write_text(run_of_costs())
    return Process(tmp_path / "trace/process", cubin, "Test GPU")


@pytest.fixture
def profile(contend):
    """The file's fields, and the report as `screen`."""

    def run(*options, script=COPY):
        done = contend("profile", "--out", "profile.json", *options, "--", "sh", "-c", script)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        return contend.result("profile.json") | {"screen": done.stderr}

    return run


@pytest.fixture
def only(profile):
    """The one kernel, with the fields of its first site."""

    def run():
        found = profile()
        (kernel,) = found["kernels"]
        return kernel["sites"][0] | kernel | {"screen": found["screen"]}

    return run


def test_lanes_on_one_address_are_merged_by_warp_add(process, only):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, 32768, 1)), microseconds=12)
    found = only()
    assert (found["name"], found["launches"]) == ("same_in_warp(unsigned int*)", 6)
    assert found["title"] == "same_in_warp"
    assert (found["file"], found["line"]) == (str(SUBJECTS), line_of("same_in_warp"))
    assert re.match(r"REDG?\.E\.ADD\.F32", found["instruction"])
    assert (found["memory"], found["atomics"], found["retry_loop"]) == ("global", 1 << 20, False)
    assert found["lanes_per_address"] == 32
    assert found["predicted_seconds"] == pytest.approx((1 << 20) * SPREAD * 1e-12, rel=0.1)
    assert found["measured_seconds"] == pytest.approx(16e-6)
    assert found["cause_kind"] == "same_address"
    assert "contend::warp_add(address, value)" in found["fix"]
    assert 1 < found["gain"][0] < found["gain"][1] < 4  # the launch itself takes a quarter
    assert f"subjects.cu:{found['line']}" in found["screen"]
    assert "contend::warp_add" in found["screen"]


def test_one_hot_address_among_many(process, only):
    words = np.where(keys(10) == 0, 3 << 18, np.random.default_rng(2).permuted(keys(1 << 20)))
    process.kernel("one_hot", Atomic(4 * words), microseconds=45)
    found = only()
    assert found["cause_kind"] == "hot_address"
    assert found["hottest_share"] == pytest.approx(0.1, abs=0.005)
    assert found["predicted_seconds"] == pytest.approx(words.size / 10 * FLOAT * 1e-12, rel=0.05)
    assert "index == hot" in found["fix"]
    assert np.argmax(found["shares"]) in (23, 24)
    assert sum(found["shares"]) == pytest.approx(1, abs=0.001)


def test_neighbouring_counters_share_a_queue(process, only):
    process.kernel("neighbours", Atomic(32 * keys(16)), microseconds=180)
    found = only()
    assert found["cause_kind"] == "hot_neighbours"
    assert "block_accumulator" in found["fix"]


def test_scalars_on_neighbouring_cells_become_a_record(process, only):
    records = 16 * keys(1 << 18)
    atomics = [Atomic(records + 4 * i, i, after=(i - 1, 4) if i else None) for i in range(4)]
    process.kernel("four_scalars", *atomics, microseconds=11)
    found = only()
    assert (len(found["sites"]), found["copies"], found["atomics"]) == (1, 4, 4 * records.size)
    assert found["cause_kind"] == "scalars"
    assert "float values[4]" in found["fix"]
    assert 3 < found["predicted_seconds"] / found["predicted_seconds_after_fix"] <= 4


@pytest.mark.parametrize(("words", "picoseconds"), [(1 << 28, 70), (1 << 20, SPREAD)])
def test_only_addresses_beyond_the_cache_miss(process, only, words, picoseconds):
    process.kernel("misses", Atomic(4 * keys(words, 50_000)), microseconds=1.6 * picoseconds)
    found = only()
    assert found["predicted_seconds"] == pytest.approx(1.6e-6 * picoseconds, rel=0.1)
    if picoseconds == SPREAD:
        assert (found["cause_kind"], found["fix"], found["gain"]) == ("many", None, None)
        assert "no call of the library would" in found["screen"]
    else:
        assert found["cause_kind"] == "misses"
        assert "contend::scatter_add" in found["fix"]


def test_a_maximum_by_compare_and_swap_is_a_retry_loop(process, only):
    first = 4 * keys(4096)
    retries = Atomic(np.tile(first[:, :8], (3, 1)), repeats=True)
    process.kernel("maximum_by_cas", Atomic(first), retries, microseconds=25)
    found = only()
    assert (found["retry_loop"], found["cause_kind"]) == (True, "retries")
    assert (found["atomics"], found["traced_retries"]) == (first.size, retries.offsets.size)
    assert "contend::atomic_max" in found["fix"]


def test_a_float_add_in_shared_memory_costs_each_attempt(process, only):
    first = Atomic(np.tile(4 * (LANES % 4), (WARPS, 1)), shared=True)
    retries = Atomic(np.tile(first.offsets[:, :16], (99, 1)), shared=True, repeats=True)
    process.kernel("shared_floats", first, retries, microseconds=10)
    found = only()
    assert (found["memory"], found["retry_loop"], found["cause_kind"]) == (
        "shared",
        True,
        "retries",
    )
    assert found["predicted_seconds"] == pytest.approx(100 * WARPS * 3 * BANK * 1e-12)
    assert "fixed_sum" in found["fix"]


def test_a_spin_lock_is_named_and_promises_no_gain(process, only):
    word = np.zeros((256, 1), int)
    spins = Atomic(np.zeros((9000, 1), int), 1, repeats=True)
    process.kernel("spin_lock", Atomic(word), Atomic(word[1:], 1), spins, microseconds=200)
    found = only()
    assert (found["cause_kind"], found["atomics"], found["retry_loop"]) == ("spin_lock", 256, False)
    assert (found["gain"], found["bottleneck"]) == (None, None)
    assert "cannot tell how long" in found["cause"]


@pytest.mark.parametrize(
    ("kernel", "part_of_fix"),
    [
        ("saturating", None),
        ("decaying", None),
        ("adding_by_loop", "Only if the loop just adds, and its result is not used"),
        ("ring", "Only if the counter never reaches the limit"),
        ("across_gpus", "Only if neither the host nor another GPU"),
        ("vectors", "T values[] ="),
        ("integers", "__shared__ T cells[N]"),
    ],
)
def test_a_fix_keeps_the_atomics_meaning(process, only, lookalikes, kernel, part_of_fix):
    process.cubin = lookalikes
    size = 16 if kernel == "vectors" else 4
    cells = keys(64 if kernel == "integers" else 1)
    process.kernel(kernel, Atomic(size * cells, size=size), microseconds=100)
    found = only()
    assert found["bottleneck"]
    assert found["fix"] is None if part_of_fix is None else part_of_fix in found["fix"]
    assert max(map(len, found["screen"].splitlines())) <= 100


def test_a_loop_that_claims_many_cells_is_no_lock(process, only, lookalikes):
    process.cubin = lookalikes
    claims = 4 * keys(1 << 20)
    process.kernel("claiming", Atomic(claims), Atomic(claims[:1], repeats=True), microseconds=8)
    found = only()
    assert (found["traced_retries"], found["cause_kind"]) == (32, "many")


def test_a_block_accumulates_from_its_own_first_cell(process, only):
    words = 1000 + np.arange(WARPS)[:, None] // 2048 * 64 + keys(64)
    process.kernel("neighbours", Atomic(4 * words), microseconds=30, blocks=128)
    fix = only()["fix"]
    assert "a block uses about 64" in fix
    assert "sums.add(index - first, value)" in fix
    assert "sums.flush(output + first)" in fix


@pytest.mark.parametrize(("warps", "has_fix"), [(WARPS, True), (500, False)])
def test_a_scatter_of_cupy_is_replaced_only_if_a_whole_call_pays(process, only, warps, has_fix):
    atomic = Atomic(np.zeros((warps, 32), int))
    process.kernel("one_hot", atomic, microseconds=warps / 18, shown_as="cupy_scatter_add")
    found = only()
    assert found["bottleneck"]
    assert ("contend.index_add" in (found["fix"] or "")) == has_fix
    if has_fix:
        assert found["predicted_seconds_after_fix"] > 32 * warps * SPREAD * 1e-12


def test_a_counter_whose_result_is_used_is_reserved_from(process, only):
    process.kernel("take_slots", Atomic(np.zeros((32768, 1), int)), microseconds=24)
    assert "contend::block_reserve(counter, count)" in only()["fix"]


@pytest.mark.parametrize(("warps", "microseconds"), [(32768, 900), (2, 0.01), (2, None)])
def test_nothing_is_suggested_where_atomics_do_not_matter(process, only, warps, microseconds):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, warps, 1)), microseconds=microseconds)
    found = only()
    assert (found["bottleneck"], found["fix"], found["gain"]) == (False, None, None)
    assert "nothing to fix" in found["screen"]


def test_a_long_launch_is_sampled_from_start_to_end(process, only):
    words = keys(1 << 20, 40 * WARPS, 1)
    words[30 * WARPS :] = 0
    process.kernel("neighbours", Atomic(4 * words), microseconds=60)
    found = only()
    assert found["hottest_share"] == pytest.approx(1 / 4, abs=0.05)
    assert found["predicted_seconds"] == pytest.approx(10 * WARPS * QUEUED * 1e-12, rel=0.2)


def test_a_rare_site_that_the_bursts_miss_is_still_priced(process, only):
    common = Atomic(np.tile(4 * LANES, (9 * WARPS, 1)), 6, shared=True)
    process.kernel("kinds", common, on_one_word(np.zeros((1000, 1), int)), in_turn=True)
    found = only()
    assert [site["memory"] for site in found["sites"]] == ["global", "shared"]
    assert found["sites"][0]["predicted_seconds"] == pytest.approx(32_000 * QUEUED * 1e-12)
    assert found["sites"][1]["predicted_seconds"] == pytest.approx(9 * WARPS * BANK * 1e-12)


def test_without_line_information_sites_are_told_apart_by_their_addresses(process, only, tmp_path):
    process.cubin = compiled(tmp_path)
    process.kernel("four_scalars", *(Atomic(keys(64) * 4 + (i // 3 << 20), i) for i in range(4)))
    found = only()
    assert sorted((site["copies"], site["file"], site["line"]) for site in found["sites"]) == [
        (1, None, None),
        (3, None, None),
    ]
    assert "-lineinfo" in found["screen"]


def test_a_kernel_that_ran_once_is_timed_by_a_second_run(process, profile, cubin, tmp_path):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, 32768, 1)), launches=1)
    once = profile(script=f"echo >>runs; {COPY}")
    assert (once["kernels"][0]["measured_seconds"], once["kernels"][0]["gain"]) == (None, None)
    assert "--time" in once["screen"]
    assert (tmp_path / "runs").read_text() == "\n"

    timed = Process(tmp_path / "timed/process", cubin)
    timed.log("time", timed.shape(cubin.kernel("same_in_warp")[0], 1), 1, 1024, 900_000, 4000)
    folder = '$([ -n "$CONTEND_PROFILE_TIME_ONLY" ] && echo timed || echo trace)'
    (kernel,) = profile("--time", script=COPY.replace("trace", folder))["kernels"]
    assert kernel["measured_seconds"] == pytest.approx(900e-6)
    assert kernel["sites"][0]["fix"] is None


def test_sizes_and_processes_add_up_and_the_costliest_comes_first(process, profile, cubin):
    def counter(warps):
        return Atomic(np.zeros((warps, 1), int))

    process.kernel("neighbours", counter(8000), launches=1)
    process.kernel("take_slots", counter(1000), launches=10, size_class=8)
    process.kernel("take_slots", counter(10), launches=100, size_class=2)
    child = Process(process.folder.with_name("child"), cubin, "Test GPU")
    child.kernel("take_slots", counter(1000), launches=10, size_class=8)
    first, second = profile()["kernels"]
    assert (first["name"][:10], first["launches"], second["launches"]) == ("take_slots", 120, 1)
    assert first["sites"][0]["atomics"] == 1000
    assert first["total_predicted_seconds"] == pytest.approx(21_000 * QUEUED * 1e-12, rel=0.01)


def test_the_trace_of_a_graph_is_divided_among_its_kernels_and_their_launches(process, profile):
    atomics = Atomic(np.zeros((3000, 1), int)), Atomic(4 * keys(1 << 20, 500), 1)
    process.graph(["neighbours", "one_hot"], *atomics, launches=[3, 1])
    found = profile()
    counter, other = found["kernels"]
    assert [site["atomics"] for site in counter["sites"] + other["sites"]] == [1000, 16_000]
    assert counter["predicted_seconds"] == pytest.approx(1000 * QUEUED * 1e-12)
    assert (other["sites"][0]["line"], found["not_traced"]) == (line_of("one_hot"), [])


def test_what_was_not_traced_is_listed(process, profile):
    process.log("skipped", process.shape("refused", 3), "a reason")
    process.shape("crashed", 1)
    process.kernel("neighbours", Atomic(4 * keys(16)))
    (process.folder / "2.trace").write_bytes(b"short")
    process.log("problem", "the disk is full")
    process.log("plain")
    found = profile()
    reasons = {each["name"][:7]: each["reason"] for each in found["not_traced"]}
    assert (reasons["refused"], reasons["neighbo"]) == ("a reason", "its trace is cut short")
    assert "the program ended" in reasons["crashed"]
    assert (found["kernels"], found["kernels_without_atomics"]) == ([], 1)
    assert "the disk is full" in found["screen"]
    assert "all 3 that were not fully traced" in found["screen"]


def test_many_kernels_with_awkward_names_fit_one_screen_and_one_page(process, profile, tmp_path):
    awkward = "<b>*x*\x1b[2J\udcff" + "é" * 200
    for i in range(30):
        atomic = Atomic(np.zeros((300, 32), int))
        process.kernel("neighbours", atomic, microseconds=7, shown_as=f"{i}{awkward}")
    found = profile()
    lines = found["screen"].splitlines()
    assert len(found["kernels"]) == 30
    assert len(lines) <= 36
    assert max(map(len, lines)) <= 100
    assert "\x1b" not in found["screen"]
    assert "--out has them all" in found["screen"]

    command = [sys.executable, "-m", "contend_report", "render", "profile.json", "--out", "page"]
    subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": ROOT / "report"}, check=True)
    page = (tmp_path / "page/index.html").read_text()
    assert "&lt;b&gt;*x*" in page
    assert "<b>*x*" not in page
    assert f"subjects.cu:{line_of('neighbours')}" in page
    assert "Plot of Where the addresses are hot" in page


def test_the_constants_come_from_the_newest_local_run_of_the_model(process, profile, tmp_path):
    process.kernel("neighbours", Atomic(np.zeros((1000, 1), int)))
    runs = tmp_path / "results/local"
    (runs / "newer.json").write_text(run_of_costs(date="2026-02-01", slower=2))
    (runs / "other.json").write_text(run_of_costs("Other GPU", "2026-03-01", slower=3))
    (runs / "notes.json").write_text("[")
    for options, slower in [((), 2), (("--costs", "results/local/other.json"), 3)]:
        (kernel,) = profile(*options)["kernels"]
        assert kernel["predicted_seconds"] == pytest.approx(slower * 1000 * QUEUED * 1e-12)


def test_a_model_with_no_run_and_no_gpu_is_an_error_that_says_what_to_do(process, contend):
    process.gpu_name = "Unknown GPU"
    process.kernel("neighbours", Atomic(4 * keys(16)))
    done = contend("profile", "--", "sh", "-c", COPY)
    assert done.returncode == 2
    assert "Unknown GPU" in done.stderr
    assert "--costs" in done.stderr


def test_a_recorded_trace_of_each_kind_of_atomic(profile, tmp_path):
    with tarfile.open(ROOT / "tests/profile/recorded/kinds.tar.xz") as archive:
        for member in (each for each in archive if each.isfile()):
            target = tmp_path / "trace/process" / Path(member.name).name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(archive.extractfile(member).read())
    (kernel,) = profile()["kernels"]
    found = {
        (re.sub(r"\.(E|FTZ|RN|STRONG|GPU)\b", "", each["instruction"]), each["memory"]): each
        for each in kernel["sites"]
    }
    whole = ["REDG.ADD", "ATOMG.MAX", "REDG.ADD.64", "ATOM.CAS", "ATOM.ADD.F16x2", "REDG.ADD.F32x4"]
    assert {key: each["atomics"] for key, each in found.items()} == {
        **{(opcode, "global"): 1024 for opcode in whole},
        ("ATOMS.ADD", "shared"): 1024,
        ("ATOM.OR", "shared"): 512,
        ("ATOM.OR", "global"): 512,
    }
    assert [key for key, each in found.items() if each["retry_loop"]] == [("ATOM.CAS", "global")]
    assert found["ATOMS.ADD", "shared"]["hottest_share"] == pytest.approx(1 / 4)
    assert {Path(each["file"]).name for each in found.values()} == {"subjects.cu"}


def start(contend, script, **options):
    command = [contend.path, "profile", "--", "sh", "-c", script, "name", "--help"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = contend.environment | {"TMPDIR": str(contend.folder)}
    return subprocess.Popen(
        command, cwd=contend.folder, env=environment, text=True, **streams, **options
    )


def test_the_program_keeps_its_arguments_streams_and_status(contend):
    with start(contend, 'cat; echo "$1"; echo own >&2; exit 42') as run:
        output, report = run.communicate("input ")
    assert (run.returncode, output) == (42, "input --help\n")
    assert report.startswith("own\ncontend profile:")
    assert "No process of the program used CUDA" in report
    assert list(contend.folder.iterdir()) == []


def test_a_crash_gives_a_report_and_ends_the_profiler_alike(contend, process):
    process.kernel("neighbours", Atomic(4 * keys(16)))
    with start(contend, f"{COPY}; ulimit -c 0; kill -SEGV $$") as run:
        report = run.communicate()[1]
    assert run.returncode == -signal.SIGSEGV
    assert "neighbours" in report
    assert "ended by signal 11" in report


@pytest.mark.parametrize(("send", "sent"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_an_interrupt_reaches_the_program_and_gives_a_report(contend, process, send, sent):
    process.kernel("neighbours", Atomic(4 * keys(16)))

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(contend, f"{COPY}; echo; exec sleep 100", preexec_fn=as_in_a_terminal) as run:
        run.stdout.readline()
        send(run.pid, sent)
        report = run.communicate()[1]
    assert run.returncode == -sent
    assert "neighbours" in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kernel", "("], "is not a regular expression"),
        (["--out", "notes.txt"], "is not a profile"),
        (["--out", "notes.txt/profile.json"], "notes.txt/profile.json"),
        (["--costs", "notes.txt"], "not JSON"),
        (["--costs", "."], "has no CUDA run"),
    ],
)
def test_a_wrong_flag_is_refused_before_the_program_runs(contend, options, message):
    (contend.folder / "notes.txt").write_text("mine")
    done = contend("profile", *options, "--", "touch", "ran")
    assert done.returncode == 2
    assert message in done.stderr
    assert [file.read_text() for file in contend.folder.iterdir()] == ["mine"]


def test_a_missing_program_is_named(contend):
    done = contend("profile", "--", "./absent")
    assert (done.returncode, done.stderr) == (
        2,
        "contend: cannot run ./absent: No such file or directory\n",
    )


def test_without_the_tracer_it_says_how_to_get_it(contend, build_folder):
    contend.path = shutil.copy(contend.path, contend.folder)
    libraries = ":".join(map(str, build_folder.glob("unpacked/*/usr/lib/*")))
    done = contend("profile", "--", "true", LD_LIBRARY_PATH=libraries)
    assert done.returncode == 2
    assert "--build-only" in done.stderr
