import errno
from pathlib import Path

import pytest

from contend_report.cli import main
from result_files import document, failed, rows, simple, write


def publish(tmp_path, *runs):
    files = [write(tmp_path / f"{index}" / "run.json", run) for index, run in enumerate(runs)]
    return main(["publish", *map(str, files), "--into", str(tmp_path / "results")])


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (simple(context={"partial": True}), "it is partial"),
        (document(failed("cub/n:1")), "1 case failed"),
        (simple(context={"device": "cpu"}), "a CPU run"),
        (simple(context={"filtered": True}), "--filter or --cases"),
        (simple(context={"other_processes": 1}), "another process"),
        (document(rows("cub/n:1", 100, throttled=1)), "1 of 1 case ran at a low clock"),
        (simple(context={"build_type": "Debug"}), "build type is Debug"),
        (simple(context={"dirty": True}), "uncommitted changes"),
        (simple(context={"commit": "unknown"}), "CONTEND_COMMIT"),
        (simple(context={"preset": "advise"}), "it is advice"),
        ({"benchmarks": []}, "not a Contend result file"),
    ],
)
def test_one_unfit_run_is_refused_with_the_cause_and_nothing_is_copied(
    tmp_path, capsys, run, cause
):
    assert publish(tmp_path, simple(), run) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "results").exists()
    assert (tmp_path / "1" / "run.json").exists()


def test_nothing_stays_published_if_the_disk_fills(tmp_path, capsys, monkeypatch):
    assert publish(tmp_path, simple()) == 0
    before = sorted((tmp_path / "results").rglob("*"))
    write_bytes = Path.write_bytes

    def until_full(path, content):
        write_bytes(path, content[:10] if path.parent.name == "c" else content)
        if path.parent.name == "c":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", until_full)
    runs = [simple(context={"gpu_name": name}) for name in ("Test GPU", "B", "C")]
    assert publish(tmp_path, simple(context={"label": "1"}), *runs) == 2
    assert "nothing was published: cannot copy" in capsys.readouterr().err
    assert sorted((tmp_path / "results").rglob("*")) == before


def test_a_power_cap_that_left_the_clock_alone_is_no_flaw(tmp_path):
    assert publish(tmp_path, simple(context={"throttle_reasons": ["power cap"]})) == 0


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("NVIDIA H100 80GB HBM3", "nvidia-h100-80gb-hbm3"),
        ("_GRID A100_4C (MIG)", "grid-a100-4c-mig"),
        ("x" * 70, "x" * 64),
        ("é" * 30 + "abcdef", "abcd"),  # the limit is in bytes
        ("\u212a80", "80"),  # the Kelvin sign, whose lower case is an ASCII letter
        ("显卡", "unnamed"),
    ],
)
def test_a_devices_folder_is_the_one_that_the_program_makes(tmp_path, name, folder):
    assert publish(tmp_path, simple(context={"gpu_name": name})) == 0
    assert [each.name for each in (tmp_path / "results").iterdir()] == [folder]


def test_a_fit_plan_passes_silently(capsys):
    assert main(["check-publish", "--commit=0123abc", "--run-flag=--label=--set=a b"]) == 0
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("flags", "context"),
    [
        (["--commit=a", "--cpu"], {"device": "cpu"}),
        (["--commit=a", "--filtered"], {"filtered": True}),
        (["--commit=a", "--run-flag=--device=cpu"], {"device": "cpu"}),
        (["--commit=a", "--run-flag=--quick", "--run-flag=--cases=names"], {"filtered": True}),
        (["--commit=a", "--dirty"], {"dirty": True}),
        (["--commit=unknown"], {"commit": "unknown"}),
        (["--commit="], {"commit": ""}),
        (["--dirty", "--filtered"], {"commit": None, "dirty": True, "filtered": True}),
    ],
)
def test_a_plan_is_refused_for_the_causes_that_its_run_would_be(tmp_path, capsys, flags, context):
    assert publish(tmp_path, simple(context=context)) == 2
    causes = capsys.readouterr().err.partition("run.json: ")[2]
    assert main(["check-publish", *flags]) == 2
    assert capsys.readouterr() == ("", f"contend-report: this run cannot be published: {causes}")


def test_no_run_is_overwritten_or_added_twice(tmp_path):
    assert publish(tmp_path, simple(), simple(context={"other_processes": 0}), simple()) == 0
    copies = {path.name: path.read_bytes() for path in tmp_path.glob("results/test-gpu/*")}
    assert copies == {
        "run.json": (tmp_path / "0" / "run.json").read_bytes(),
        "run.2.json": (tmp_path / "1" / "run.json").read_bytes(),
    }
