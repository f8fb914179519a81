import json
import os
import pty
import subprocess

import pytest

RUN = ["run", "--filter=none$", "--rounds=1"]


def contexts(program, done):
    assert done.returncode == 0, done.stderr
    return [program.result(path)["context"] for path in done.stdout.splitlines()]


def test_all_gives_each_usable_gpu_a_file_of_its_own(fleet):
    done = fleet(*RUN, "--device=all", "--out=runs", MOCK_GPUS="too old,A:1,A:2,B:3")
    assert "Leaving out GPU 0: it is too old" in done.stderr
    found = [(c["gpu_name"], c["label"], c["device_index"]) for c in contexts(fleet, done)]
    assert found == [("A", "1", 1), ("A", "2", 2), ("B", "3", 3)]


def test_a_gpu_case_runs_on_its_back_end_and_a_lost_device_costs_one_case(fleet):
    run = ["run", "--filter=^fragile/", "--rounds=2", "--device=1", "--out=run.json"]
    assert fleet(*run, MOCK_GPUS="A:1,B:2").returncode == 1
    result = fleet.result()
    assert result["context"]["backend"] == "mock"
    fields = ["mock_device", "mock_round", "error_message"]
    fine, lost = [[1, 0, None], [1, 1, None]], [[None, None, "the device is lost"]] * 2
    assert [
        [row.get(each) for each in fields] for row in result["benchmarks"]
    ] == fine + lost + fine


def test_devices_lists_what_can_be_used_and_why_the_rest_cannot(fleet):
    lines = fleet("devices", MOCK_GPUS="too old,A:1").stdout.splitlines()
    assert lines[1:3] == [
        "0         mock      Cannot be used: it is too old",
        "1         mock      A",
    ]
    assert lines[3].startswith("cpu       cpu       ")
    listed = json.loads(fleet("devices", "--json", MOCK_GPUS="too old,A:secret").stdout)
    assert [(each["device"], each["backend"], each["usable"]) for each in listed] == [
        ("0", "mock", False),
        ("1", "mock", True),
        ("cpu", "cpu", True),
    ]
    assert (listed[1]["name"], "secret" in str(listed)) == ("A", False)


def test_list_takes_every_device_that_run_takes(contend):
    every = contend("list").stdout.split()
    assert contend("list", "--device=all").stdout.split() == every
    on_cpu = contend("list", "--device=cpu").stdout.split()
    assert on_cpu == [name for name in every if name.startswith("host/")] != []
    assert contend("list", "--device=cpu", "--filter=^mutex/").returncode == 2


@pytest.mark.parametrize("seconds", ["nan", "-NaN", "inf", "0"])
def test_a_timeout_that_is_no_time_is_refused(fleet, seconds):
    done = fleet(*RUN, "--out=run.json", f"--timeout={seconds}")
    assert (done.returncode, "--timeout" in done.stderr) == (2, True)


def test_devices_says_why_cuda_has_none(contend):
    done = contend("devices")
    assert done.returncode == 0
    assert "0         cuda      Cannot be used: " in done.stdout
    assert "driver" in done.stdout


def test_a_label_still_tells_twins_apart(fleet):
    done = fleet(*RUN, "--device=all", "--label=node", "--out=runs", MOCK_GPUS="A:1,A:2")
    assert [context["label"] for context in contexts(fleet, done)] == ["node-0", "node-1"]


def test_resuming_a_fleet_leaves_finished_cards_alone(fleet):
    first = fleet(*RUN, "--device=0", "--out=runs", MOCK_GPUS="A:1,A:2").stdout.strip()
    before = fleet.result(first)
    done = fleet(*RUN, "--device=all", "--out=runs", "--resume", MOCK_GPUS="A:1,A:2")
    assert [context["label"] for context in contexts(fleet, done)] == ["0", "1"]
    assert fleet.result(done.stdout.split()[0]) == before


@pytest.mark.parametrize(
    ("card", "warning", "facts"),
    [
        ({"MOCK_PROCESSES": "2"}, "2 other processes are using", {"other_processes": 2}),
        (
            {"MOCK_GRAPHICS": "3", "MOCK_GRAPHICS_PERCENT": "80"},
            "1 other process is using",
            {"other_processes": 1},
        ),
        (  # the driver cannot tell which are busy, and one of them also computes
            {"MOCK_GRAPHICS": "2", "MOCK_PROCESSES": "2"},
            "3 other processes are using",
            {"other_processes": 3},
        ),
        (
            {"MOCK_THROTTLE_BITS": "0x45"},
            "throttled: power cap",
            {"throttle_reasons": ["power cap", "hardware thermal slowdown"]},
        ),
        ({"MOCK_GPUS": "MIG 1g:1"}, "MIG slice", {"mig": True}),
    ],
)
def test_a_disturbed_card_is_warned_of_once_and_recorded(fleet, card, warning, facts):
    done = fleet(*RUN, "--out=run.json", **{"MOCK_GPUS": "A:1", **card})
    assert (done.returncode, done.stderr.count(warning)) == (0, 1), done.stderr
    assert facts.items() <= fleet.result()["context"].items()


@pytest.mark.parametrize("percent", ["0", "3"])
def test_an_idle_card_with_an_idle_desktop_is_not_disturbed(fleet, percent):
    desktop = {"MOCK_GRAPHICS": "2", "MOCK_GRAPHICS_PERCENT": percent}
    done = fleet(*RUN, "--out=run.json", MOCK_GPUS="A:1", MOCK_THROTTLE_BITS="0x3", **desktop)
    context = fleet.result()["context"]
    assert (done.returncode, "Warning" in done.stderr) == (0, False), done.stderr
    assert (context["other_processes"], "throttle_reasons" in context) == (0, False)


@pytest.mark.parametrize(
    ("environment", "bar"),
    [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_a_terminal_gets_a_bar_unless_it_asks_for_none(faulty, environment, bar):
    ours, terminal = pty.openpty()
    subprocess.run(
        [faulty.path, *RUN, "--out=run.json"],
        cwd=faulty.folder,
        env={**faulty.environment, "TERM": "xterm", "NO_COLOR": "", **environment},
        stderr=terminal,
        check=True,
    )
    assert (b"\033[" in os.read(ours, 4096)) == bar
    os.close(ours)
    os.close(terminal)


def test_a_pipe_gets_no_escape_codes(faulty):
    done = faulty(*RUN, "--out=run.json", TERM="xterm")
    assert (done.returncode, "%  " in done.stderr) == (0, True), done.stderr
    assert "\033" not in done.stderr
