"""Each call of contend.torch and its gradient against PyTorch's own, however it is run."""

import numpy as np
import pytest

from compiling import compiled
from whole_graphs import WAYS, dtypes, expect_pytorchs_results_and_gradients, whole

torch = pytest.importorskip("torch")
ops = pytest.importorskip("contend.torch")


def without_padding(theirs):
    return lambda x, index, s: theirs(x, index[index > 0] - 1, s[index > 0])


def their_weighted_count(x, index, s):
    weights = s if s.dtype == torch.float32 else s.double()
    return x + torch.zeros_like(x, dtype=weights.dtype).index_add(0, index, weights)


# For each, the shape of a row, Contend's call and PyTorch's.
CALLS = {
    "index_add": (
        (),
        lambda x, index, s: ops.index_add(x, 0, index, s),
        lambda x, index, s: x.index_add(0, index, s),
    ),
    "index_add of scaled rows": (
        (3,),
        lambda x, index, s: ops.index_add(x, 0, index.int(), s.t().contiguous().t(), alpha=0.5),
        lambda x, index, s: x.index_add(0, index, s, alpha=0.5),
    ),
    "index_add that drops": (
        (3,),
        lambda x, index, s: ops.index_add(x, 0, index - 1, s, mode="drop"),
        without_padding(lambda x, index, s: x.index_add(0, index, s)),
    ),
    "scatter_min": (
        (),
        lambda x, index, s: ops.scatter_min(x, 0, index, s),
        lambda x, index, s: x.scatter_reduce(0, index, s, "amin"),
    ),
    "scatter_max that drops": (
        (),
        lambda x, index, s: ops.scatter_max(x, 0, index - 1, s, mode="drop"),
        without_padding(lambda x, index, s: x.scatter_reduce(0, index, s, "amax")),
    ),
    "bincount": (
        (),
        lambda x, index, s: x * ops.bincount(index, length=x.shape[0]) + s.sum(),
        lambda x, index, s: x * index.bincount(minlength=len(x)) + s.sum(),
    ),
    "bincount with weights": (
        (),
        lambda x, index, s: x + ops.bincount(index, s, length=x.shape[0]),
        their_weighted_count,
    ),
    "histogram": (
        (),
        lambda x, index, s: ops.histogram(s, 4, (-1, 1))[0] * s[:4] + x[0],
        lambda x, index, s: s.detach().float().histc(4, -1, 1).long() * s[:4] + x[0],
    ),
}


@dtypes
@pytest.mark.parametrize("way", WAYS)
def test_results_and_gradients_are_pytorchs(device, way, dtype):
    expect_pytorchs_results_and_gradients(CALLS, device, way, dtype)


def test_a_compiled_extreme_finds_its_winner_among_rounded_values(device):
    def extremes(s):
        zero, index = s.new_zeros(1), s.new_zeros(2, dtype=torch.int64)
        greatest = ops.scatter_max(zero, 0, index, s[0] * 1.1)
        least = ops.scatter_min(zero, 0, index, s[1] * -1.1)
        return greatest + least + ops.scatter_max(s[2, 1:] * 1.1, 0, index, s[2] * 0.1)

    s = torch.tensor([[1, 3]] * 3, dtype=torch.bfloat16, device=device, requires_grad=True)
    compiled(extremes, "inductor")(s).backward()
    torch.testing.assert_close(s.grad, s.new_tensor([[0, 1.1], [0, -1.1], [0, 1.1]]))


@pytest.fixture
def sizes_from_data():
    """fullgraph=True implies this in later versions of PyTorch."""
    options = {"capture_dynamic_output_shape_ops": True, "capture_scalar_outputs": True}
    with torch._dynamo.config.patch(options):
        yield


@pytest.mark.usefixtures("sizes_from_data")
def test_sizes_that_depend_on_the_data_compile(device):
    def step(x, s):
        chosen = (s > 0).nonzero()[:, 0]
        index, values = chosen % 5, s[chosen]
        return (
            ops.index_add(x, 0, index, values, alpha=2),
            ops.index_add(x, 0, index - 1, values, mode="drop"),
            ops.index_add(values, 0, chosen, values, mode="drop"),
            ops.scatter_max(x, 0, index, values),
            ops.scatter_min(x, 0, index - 1, values, mode="drop"),
            ops.bincount(index, values, length=4),
            ops.bincount(index, values) * ops.bincount(index, minlength=2).sum(),
            ops.bincount(index, length=chosen.shape[0]),
            *ops.histogram(values, 3, (0, 2)),
            *ops.histogram(values, 3),
        )

    x, s = whole(device, torch.float32, 5), whole(device, torch.float32, 40)
    ours = compiled(step)
    for source in (s, s - 9):  # then nothing is chosen
        outputs = [function(x, source) for function in (ours, step)]
        torch.testing.assert_close(*outputs)
        sums = [sum(each.sum() for each in output) for output in outputs]
        torch.testing.assert_close(*(torch.autograd.grad(each, (x, s)) for each in sums))


@pytest.mark.usefixtures("sizes_from_data")
@dtypes
def test_a_compiled_call_takes_any_number_of_alphas(device, dtype):
    x, s = whole(device, dtype, 3), whole(device, dtype, 4)
    index = torch.tensor([0, 2, 0, 1], device=device)
    ours = compiled(lambda alpha: ops.index_add(x, 0, index, s, alpha=alpha))
    for alpha in [*(k / 4 for k in range(12)), 3, np.float64(2), torch.tensor(0.5)]:
        outputs = ours(alpha), x.index_add(0, index, s, alpha=alpha)
        torch.testing.assert_close(*outputs)
        torch.testing.assert_close(*(torch.autograd.grad(y.sum(), (x, s)) for y in outputs))


@pytest.mark.skipif(np.__version__ < "2", reason="NumPy 1 chooses other types")
@pytest.mark.parametrize("dynamic", [None, True])
def test_a_compiled_histogram_takes_other_ranges_and_bins(device, dynamic):
    samples = (np.arange(-99, 99) / 100).astype("f4")
    a, ours = torch.from_numpy(samples).to(device), compiled(ops.histogram, dynamic=dynamic)
    for bins, bounds in [
        (6, (-0.3, 0.3)),
        (7, (-0.1, 0.6)),
        (9, (0, 1)),
        (9, (2, 2)),
        (7, (0, np.float64(0.7))),
        (5, None),
    ]:
        expected = tuple(map(torch.from_numpy, np.histogram(samples, bins, bounds)))
        for found in (ours(a, bins, bounds), ops.histogram(a, bins, bounds)):
            torch.testing.assert_close(found, expected, rtol=0, atol=0, check_device=False)


def test_a_histogram_takes_bfloat16_as_float32(device):
    a = torch.randn(5000, device=device).bfloat16()
    for bounds, same in [(None, None), ((-0.3, 0.3), (-0.3, 0.3)), (a.aminmax(), None)]:
        found, expected = ops.histogram(a, 300, bounds), ops.histogram(a.float(), 300, same)
        torch.testing.assert_close(found, expected, rtol=0, atol=0)


@pytest.mark.parametrize("dtype", [torch.uint16, torch.uint32, torch.uint64])
def test_unsigned_types_need_no_length_or_range(device, dtype):
    keys = torch.tensor([40_000, 1, 1, 7], device=device)
    weights = whole(device, torch.float32, 4)
    torch.testing.assert_close(ops.bincount(keys.to(dtype)), keys.bincount())
    assert ops.histogram(keys.to(dtype), 2)[0].tolist() == [3, 1]
    sums = ops.bincount(keys.to(dtype), weights)
    torch.testing.assert_close(sums, keys.bincount(weights.detach()))
    assert torch.autograd.grad(sums.sum(), weights)[0].tolist() == [1] * 4
