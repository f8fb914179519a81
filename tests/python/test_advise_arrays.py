import numpy as np
import pytest

import contend
from contend._advise import python_line


@pytest.fixture
def program(build_folder):
    return build_folder / "contend"


@pytest.mark.parametrize(
    "keys",
    [
        [3, 3, 1, 7],
        np.array([3, 3, 1, 7], ">u2"),
        np.array([[3, 1], [3, 7]]).T,
        np.array([3, 0, 3, 0, 1, 0, 7])[::2],
        np.array([3.0, 3, 1, 7]),
    ],
)
def test_any_array_gives_the_same_profile(program, keys):
    advice = contend.advise(keys, profile_only=True, program=program)
    found = [advice.answer[field] for field in ("count", "distinct", "max", "mean_run_length")]
    assert found == [4, 3, 7, pytest.approx(4 / 3)]
    assert str(advice).startswith("4 keys, of which 3 are distinct. The hottest is 50.00% of all.")
    assert advice.python is None


@pytest.mark.parametrize("ignore", [-100, [-100, 99]])
def test_padding_is_ignored(program, monkeypatch, ignore):
    monkeypatch.setenv("CONTEND_PROGRAM", str(program))
    advice = contend.advise([5, -100, 2], "rows", width=8, ignore=ignore, profile_only=True)
    assert (advice.answer["count"], advice.answer["ignored"]) == (2, 1)


def test_bad_input_raises_the_programs_message(program):
    with pytest.raises(ValueError, match="--width"):
        contend.advise([1], "rows", program=program)
    with pytest.raises(ValueError, match=r"0\.5"):
        contend.advise([0.5], program=program)
    with pytest.raises(TypeError, match="keys must be whole numbers"):
        contend.advise(["a"], program=program)


def test_a_missing_program_says_how_to_get_it(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"run_all\.sh"):
        contend.advise([1], program=tmp_path / "contend")


@pytest.mark.parametrize(
    ("answer", "start"),
    [
        ({"job": "histogram", "call": "cub", "bins": 9}, "contend.bincount(keys, length=9)"),
        ({"job": "scatter", "call": "global"}, "output.index_add_("),
        ({"job": "rows", "call": "tuned"}, "contend.index_add("),
    ],
)
def test_the_python_line_follows_the_advice(answer, start):
    assert python_line(answer).startswith(start)


@pytest.mark.parametrize(
    ("ignored", "note"), [([-100, 9], ""), ([-100, 0], "  # first replace each key 0 by -1")]
)
def test_the_python_line_drops_ignored_keys(ignored, note):
    line = python_line({"job": "rows", "call": "global", "bins": 9, "ignored_keys": ignored})
    assert line == f'contend.index_add(output, 0, keys, values, out=output, mode="drop"){note}'


def test_the_advised_line_runs(program, gpu):
    keys = gpu.to_gpu(np.arange(5000) % 100)
    advice = contend.advise(keys, program=program)
    counts = eval(advice.python, {"contend": contend, "keys": keys})
    assert gpu.to_host(counts).tolist() == [50] * 100
