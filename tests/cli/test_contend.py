import json
import re
import socket

import pytest

ONE_CASE = "host/atomic/bins:1/cpu_threads:1/n:262144"


def test_list_filters_by_name_with_no_gpu(contend):
    done = contend("list", "--filter", "^histogram/cub/type:u32/bins:2048/keys:zipf/n:67108864$")
    assert done.stdout == "histogram/cub/type:u32/bins:2048/keys:zipf/n:67108864\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["list", "--filter", "no such case"], "matches no case"),
        (["run", "--filter", "no such case", "--out", "run.json"], "matches no case"),
        (["list", "--filter", "("], "not a regular expression"),
        (["list", "--quick", "--full"], "excludes"),
        (["list", "--cases", "absent.txt"], "cannot read absent.txt"),
        (["list", "--cases", "."], "is a folder"),
        (["run", "--device", "0", "--out", "run.json"], "cannot use --device 0"),
        (["run", "--device", "all", "--out", "runs"], "cannot use --device all"),
        (["run", "--device", "all", "--out", "run.json"], "must be a folder"),
        (["run", "--device", "1st", "--out", "run.json"], "not '1st'"),
        (["run", "--filter", "^histogram/", "--out", "run.json"], "needs a GPU"),
        (["run", "--rounds", "0", "--out", "run.json"], "--rounds"),
        (["run", "--device", "cpu", "--out", "/dev/null/run.json"], "cannot write"),
        (["run"], "--out is required"),
    ],
)
def test_a_wrong_command_is_status_2_with_the_cause(contend, arguments, cause):
    done = contend(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert list(contend.folder.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_names_selects_them(contend, encoding):
    (contend.folder / "names").write_text(f"{ONE_CASE}\r\n", encoding=encoding)
    assert contend("list", "--cases", "names").stdout == f"{ONE_CASE}\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_unknown_name_is_refused_with_its_line(contend, line_end):
    (contend.folder / "names").write_bytes(f"{ONE_CASE}{line_end}host/typo{line_end}".encode())
    done = contend("list", "--cases", "names")
    assert done.returncode == 2
    assert "names, line 2" in done.stderr


@pytest.mark.parametrize(
    ("flags", "rounds"), [([], 3), (["--quick"], 2), (["--quick", "--rounds=3"], 3)]
)
def test_a_quick_run_has_two_rounds_unless_told(contend, flags, rounds):
    name = contend("list", "--filter", "^host/").stdout.split()[0]
    contend("run", *flags, f"--filter=^{name}$", "--out=run.json")
    assert [row["repetitions"] for row in contend.result()["benchmarks"]] == [rounds] * rounds


def test_with_no_gpu_it_says_why_and_measures_the_cpu(contend):
    done = contend("run", "--quick", "--rounds", "1", "--out", "run.json")
    assert done.returncode == 0
    assert re.search("No GPU: .*driver", done.stderr)
    result = contend.result()
    context = result["context"]
    assert (context["device"], context["backend"], context["gpu_name"]) == ("cpu", "cpu", None)
    rows = result["benchmarks"]
    assert [row["name"] for row in rows] == contend("list", "--filter", "^host/").stdout.split()
    assert {row["processor"] for row in rows} == {"cpu"}
    assert all(row.get("verified") == 1 or "CPU threads" in row["skip_message"] for row in rows)


def test_rows_follow_the_contract(contend):
    contend("run", "--device", "cpu", "--filter", ONE_CASE, "--label", "x y", "--out", "run.json")
    result = contend.result()
    context = result["context"]
    assert (context["contend_schema"], context["preset"], context["label"]) == (1, "default", "x y")
    assert "partial" not in context
    assert [row["repetition_index"] for row in result["benchmarks"]] == [0, 1, 2]
    for row in result["benchmarks"]:
        assert (row["name"], row["run_type"], row["time_unit"]) == (ONE_CASE, "iteration", "us")
        assert row["items_per_second"] == pytest.approx(262144 / row["real_time"] * 1e6, rel=1e-5)


def test_the_file_has_the_titles_of_the_strategies(contend):
    contend("run", "--device", "cpu", "--filter", ONE_CASE, "--rounds=1", "--out", "run.json")
    (family,) = contend.result()["context"]["families"]
    titles = {strategy["name"]: strategy["title"] for strategy in family["strategies"]}
    assert (titles["atomic"], titles["mutex"]) == ("std::atomic_ref", "std::mutex")


def test_the_file_names_no_host_and_no_path(contend):
    contend("run", "--device", "cpu", "--filter", ONE_CASE, "--out", "run.json")
    text = (contend.folder / "run.json").read_text()
    assert f'"{socket.gethostname()}"' not in text
    assert not re.search(r'[" ]/\w+/', text)


def test_a_second_run_into_a_folder_keeps_the_first(contend):
    arguments = ["run", "--device", "cpu", "--filter", ONE_CASE, "--label", "../A", "--out", "runs"]
    paths = [contend(*arguments).stdout.strip() for _ in range(2)]
    assert re.fullmatch(r"runs/cpu/\d{4}-\d\d-\d\d-\w{7}-cpu-default-a\.json", paths[0])
    assert paths[0] != paths[1]
    assert all(contend.result(path)["benchmarks"] for path in paths)


def test_it_is_also_a_plain_google_benchmark_program(contend):
    done = contend(f"--benchmark_filter={ONE_CASE}", "--benchmark_format=json")
    (row,) = json.loads(done.stdout)["benchmarks"]
    assert row["name"] == f"{ONE_CASE}/iterations:1/manual_time"
    assert row["verified"] == 1
