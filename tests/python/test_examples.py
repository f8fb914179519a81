"""examples/python: on the CPU at tiny sizes with stand-ins for the kernels, and on a GPU."""

import importlib
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
contend = pytest.importorskip("contend")

EXAMPLES = Path(__file__).parents[2] / "examples/python"
TINY = {
    "embedding_step": {"VOCABULARY": 500, "WIDTH": 32, "TEXTS": 64},
    "graph_step": {"NODES": 300, "EDGES": 6000},
}
MODELS = {"embedding_step": 2, "graph_step": 5}


@pytest.fixture(params=TINY)
def example(request, monkeypatch, kernels_on_cpu):
    monkeypatch.syspath_prepend(EXAMPLES)
    module = importlib.import_module(request.param)
    for name, value in (TINY[request.param] | {"DEVICE": "cpu"}).items():
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(torch.cuda, "synchronize", lambda: None)
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="aot_eager"))
    return module


def test_the_losses_agree_with_a_right_kernel(example, capsys):
    example.main()
    assert capsys.readouterr().out.count("ms per step") == MODELS[example.__name__]


def test_a_kernel_that_loses_rows_fails_the_example(example, monkeypatch):
    add = contend._native.index_add

    def add_every_second_row(*arguments):
        given = list(arguments)
        for place in (4, 6) if given[11] is None else (4, 11, 12):  # what has an entry per item
            given[place] = torch.from_dlpack(given[place])[::2]
        add(*given)

    monkeypatch.setattr(contend._native, "index_add", add_every_second_row)
    with pytest.raises(AssertionError, match="not close"):
        example.main()


@pytest.mark.usefixtures("torch_with_gpu")
@pytest.mark.parametrize("name", TINY)
def test_the_losses_agree_on_the_gpu(name):
    command = [sys.executable, EXAMPLES / f"{name}.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "The losses agree." in done.stdout
