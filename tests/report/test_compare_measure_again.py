"""compare --measure-again, with a shell script in place of the program."""

import signal

import pytest

from comparisons import SLOW, STEADY, case, outcome, run_of
from result_files import document, write

BASE = run_of(case(*STEADY))
WRITES = 'for flag; do out=${flag#--out=}; done; echo "$out"; cp second "$out"'


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Gives the flag that names a script. The script notes its flags in `calls`."""
    monkeypatch.chdir(tmp_path)
    # The fixture `compare` would take this message of progress for an error.
    monkeypatch.setattr("contend_report.compare.suspects.complain", lambda _: None)
    write(tmp_path / "second", document(case(*STEADY * 4)))

    def flag(text):
        path = tmp_path / "my program"
        path.write_text(f'#!/bin/sh\necho "$@" >>calls\n{text}\n')
        path.chmod(0o755)
        return f"--measure-again={path}"

    return flag


@pytest.mark.parametrize(("rounds", "again"), [(3, 10), (12, 12)])
def test_suspects_get_ten_rounds_or_the_runs_own_and_its_sizes(
    compare, program, tmp_path, rounds, again
):
    flags = [f"--run-flag={each}" for each in ("--quick", "--set=n=1", "--resume", "--timeout=9")]
    result = compare(BASE, run_of(case(*SLOW), rounds=rounds), program(WRITES), *flags)
    assert outcome(result) == (0, "same", 1.0)
    assert (tmp_path / "calls").read_text().split()[:-1] == [
        *("run", f"--cases={tmp_path}/new.json.suspects", "--device=0"),
        *(f"--rounds={again}", "--set=n=1", "--timeout=9"),
    ]
    assert (tmp_path / "new.json.remeasured").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize(
    ("new", "flags", "status"),
    [
        (BASE, [], 0),
        (run_of(case(*SLOW), partial=True), [], 1),
        (run_of(case(*SLOW)), ["--remeasured=second"], 0),
        (run_of(case(*SLOW)), ["--across-devices"], 0),
    ],
)
def test_a_run_with_nothing_to_settle_is_left_alone(compare, program, tmp_path, new, flags, status):
    (tmp_path / "new.json.suspects").write_text("# --device=0\nsum/of an earlier comparison\n")
    assert compare(BASE, new, program(WRITES), *flags)[0] == status
    assert not (tmp_path / "calls").exists()


@pytest.mark.parametrize(
    ("ending", "status"), [("exit 2", 2), ("kill -KILL $$", 1), ("kill -INT $PPID; exit 1", 1)]
)
def test_the_first_verdict_stands_if_the_program_stops(compare, program, tmp_path, ending, status):
    write(tmp_path / "new.json.remeasured", document(case(*STEADY * 4)))  # from an earlier time
    on_interrupt = signal.getsignal(signal.SIGINT)
    result = compare(BASE, run_of(case(80, 100, 120)), program(ending))
    assert outcome(result) == (status, "noisy", 1.0)
    assert signal.getsignal(signal.SIGINT) is on_interrupt


def test_a_program_that_cannot_start_is_status_2(compare):
    status, error = compare(BASE, run_of(case(*SLOW)), "--measure-again=absent/contend")
    assert (status, "cannot measure again: absent/contend: No such file" in error) == (2, True)
