"""A file that Contend did not write is never touched."""

import pytest

RUN = ["run", "--filter=before/fault:none$", "--rounds=1", "--out=b.json"]
CONTENTS = ['{"name": "my-package"}\n', "notes\nand more", '{"context": {}, "benchmarks": []}']


@pytest.mark.parametrize("content", CONTENTS)
@pytest.mark.parametrize("flags", [[], ["--resume"]])
@pytest.mark.parametrize("name", ["b.json", "b.partial.json", "b.json.journal"])
def test_a_run_that_needs_its_name_is_refused_before_measuring(fleet, name, flags, content):
    (fleet.folder / name).write_text(content)
    done = fleet(*RUN, *flags)
    assert (done.returncode, "Measuring" in done.stderr) == (2, False)
    assert f"{name} is not Contend's" in done.stderr
    assert {file.name: file.read_text() for file in fleet.folder.iterdir()} == {name: content}


@pytest.mark.parametrize("name", ["b.json", "b.json.before", "b.json.journal"])
def test_a_paired_run_is_refused_too(fleet, name):
    (fleet.folder / name).write_text("mine")
    assert fleet(*RUN, "--against", fleet.path).returncode == 2
    assert {file.name: file.read_text() for file in fleet.folder.iterdir()} == {name: "mine"}


def test_a_whole_run_under_the_name_of_an_unfinished_one_is_kept(fleet):
    assert fleet(*RUN).returncode == 0
    (fleet.folder / "b.json").rename(fleet.folder / "b.partial.json")
    assert fleet(*RUN).returncode == 2
    assert fleet.result("b.partial.json")["benchmarks"]


def test_a_file_that_appears_during_the_run_is_kept_and_so_are_the_rows(faulty):
    with faulty.held("run", "--filter=fault:held$", "--rounds=1", "--out=b.json") as run:
        (faulty.folder / "b.json").write_text("mine")
        (faulty.folder / "hold").rename(faulty.folder / "held")
        assert run.wait() == 2
        (faulty.folder / "hold").touch()
    assert (faulty.folder / "b.json").read_text() == "mine"
    assert "after/fault:held" in (faulty.folder / "b.json.journal").read_text()


@pytest.mark.parametrize("flags", [[], ["--resume"]])
def test_an_empty_file_and_an_earlier_result_are_replaced_and_no_other_is(fleet, flags):
    (fleet.folder / "b.json").touch()
    (fleet.folder / "b.json.tmp").write_text("mine")
    assert [fleet(*RUN, *flags).returncode for _ in range(2)] == [0, 0]
    assert sorted(file.name for file in fleet.folder.iterdir()) == ["b.json", "b.json.tmp"]
    assert (fleet.folder / "b.json.tmp").read_text() == "mine"
