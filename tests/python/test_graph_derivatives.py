"""The derivatives of source_index and weights, index_reduce, index_select and histogram."""

import re

import pytest

import contend
from compiling import compiled
from derivatives import TRANSFORMS, real

torch = pytest.importorskip("torch")
ops = pytest.importorskip("contend.torch")
proxy_tensor = pytest.importorskip("torch.fx.experimental.proxy_tensor")


@pytest.fixture
def edges(device):
    """Targets below 4 and sources below 3, with padding in each."""
    return torch.tensor([[2, 0, 2, -100, 1, 2], [1, 1, 0, 2, 7, 2]], device=device)


def check_derivatives(function, *arguments):
    options = {"nondet_tol": 1e-12, "fast_mode": True}
    assert torch.autograd.gradcheck(function, arguments, check_forward_ad=True, **options)
    assert torch.autograd.gradgradcheck(function, arguments, check_fwd_over_rev=True, **options)


@pytest.mark.parametrize("row", [(), (2,), (2, 2)])
@pytest.mark.parametrize("mode", ["raise", "drop"])
def test_a_gathers_gradients_agree_with_differences(device, edges, mode, row):
    index, sources = edges if mode == "drop" else edges.clamp(0, 2).int()

    def adding(source_index):
        return lambda x, s, w=None: ops.index_add(
            x, 0, index, s, source_index=source_index, weights=w, alpha=0.5, mode=mode
        )

    table, weights = real(device, 4, *row), real(device, 6)
    check_derivatives(adding(sources), table, real(device, 3, *row))
    check_derivatives(adding(sources), table, real(device, 3, *row), weights)
    check_derivatives(adding(None), table, real(device, 6, *row), weights)


@pytest.mark.parametrize("include_self", [False, True])
@pytest.mark.parametrize("reduce", ["mean", "amin", "amax"])
def test_a_reductions_gradients_agree_with_differences(device, edges, reduce, include_self):
    def function(x, s):
        return ops.index_reduce(x, 0, edges[0], s, reduce, include_self=include_self, mode="drop")

    for row in [(), (2,)]:
        check_derivatives(function, real(device, 4, *row), real(device, 6, *row))


def test_the_gradients_of_index_select_and_histogram_agree_with_differences(device, edges):
    check_derivatives(lambda x: ops.index_select(x, 0, edges[1]) ** 2, real(device, 8, 2, 2))
    for bounds in (None, (0, 2), (edges[0, 1], 2)):
        check_derivatives(
            lambda w, bounds=bounds: ops.histogram(edges, 3, bounds, weights=w)[0] ** 2,
            real(device, 2, 6),
        )


# Each takes four cells, an index, five values and five weights.
PAIRS = {
    "gather": (
        lambda x, i, s, w: ops.index_add(x, 0, i, s, source_index=i.flip(0), weights=w),
        lambda x, i, s, w: x.index_add(0, i, s[i.flip(0)] * w),
    ),
    "mean": (
        lambda x, i, s, w: ops.index_reduce(x, 0, i, s * w, "mean", include_self=False),
        lambda x, i, s, w: x.scatter_reduce(0, i, s * w, "mean", include_self=False),
    ),
    "amax": (
        lambda x, i, s, w: ops.index_reduce(x, 0, i, s * w, "amax", include_self=False),
        lambda x, i, s, w: x.scatter_reduce(0, i, s * w, "amax", include_self=False),
    ),
    "index_select": (lambda x, i, s, w: ops.index_select(x, 0, i), lambda x, i, s, w: x[i]),
}


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("name", PAIRS)
def test_torch_func_gives_pytorchs_derivatives(device, transform, name):
    index = torch.tensor([2, 0, 2, 1, 2], device=device)
    x = real(device, 14).detach()

    def transformed(call):
        return TRANSFORMS[transform](
            lambda x: call(x[:4].sin(), index, x[4:9].sin(), x[9:].sin()) ** 2
        )

    ours, theirs = map(transformed, PAIRS[name])
    torch.testing.assert_close(ours(x), theirs(x))


@pytest.mark.parametrize("gathers", [False, True])
def test_nan_in_padding_reaches_no_gradient(device, gathers):
    index = torch.tensor([0, -100], device=device)
    source, weights = (torch.tensor([2, torch.nan], device=device).requires_grad_() for _ in "sw")
    options = {"source_index": index.abs().clamp(max=1) if gathers else None, "mode": "drop"}
    ops.index_add(
        torch.zeros(1, device=device), 0, index, source, weights=weights, **options
    ).backward()
    assert source.grad.tolist() == weights.grad.tolist() == [2, 0]


def test_the_gradient_of_a_gathered_source_is_one_call(device, edges):
    def gradient(table, rows, weights):
        options = {"source_index": edges[1], "weights": weights, "mode": "drop"}
        return torch.autograd.grad(ops.index_add(table, 0, edges[0], rows, **options), rows, table)

    arguments = real(device, 4, 2), real(device, 3, 2), real(device, 6).detach()
    calls = re.findall(r"torch\.ops\.\w+\.(\w+)", proxy_tensor.make_fx(gradient)(*arguments).code)
    assert [each for each in calls if each not in ("detach", "alias", "select")] == [
        "gather_add"
    ] * 2


def test_the_source_is_not_kept_for_weights_without_a_gradient(device, edges):
    leaf, weights = real(device, 6), real(device, 6).detach()
    source = leaf.clone()
    sums = ops.index_add(real(device, 4), 0, edges[0], source, weights=weights, mode="drop")
    source.add_(1)  # a tensor that was kept must not change
    sums.sum().backward()
    torch.testing.assert_close(leaf.grad, weights * (edges[0] >= 0))


@pytest.mark.parametrize("compiles", [False, True])
def test_the_backward_pass_of_index_select_uses_contend(device, edges, monkeypatch, compiles):
    calls, add = [], contend._native.index_add
    monkeypatch.setattr(contend._native, "index_add", lambda *given: calls.append(add(*given)))
    table = real(device, 8, 2)
    select = compiled(ops.index_select) if compiles else ops.index_select
    select(table, 0, edges[1]).sum().backward()
    assert (len(calls), table.grad[:, 0].tolist()) == (1, [1, 2, 2, 0, 0, 0, 0, 1])


def test_a_mean_of_more_items_than_float16_can_count_has_a_gradient(device):
    source = torch.ones(2**17, dtype=torch.float16, device=device, requires_grad=True)
    index, zero = torch.zeros_like(source, dtype=torch.int64), source.new_zeros(1)
    (ops.index_reduce(zero, 0, index, source, "mean", include_self=False) * 1024).backward()
    assert source.grad.unique().tolist() == [2**-7]


def test_an_input_of_none_is_refused(device, edges):
    with pytest.raises(TypeError, match=r"^input must be a PyTorch or CuPy array"):
        ops.index_add(None, 0, edges[0], real(device, 6), weights=real(device, 6), mode="drop")


def test_a_tensor_that_a_transform_left_behind_can_be_added(device, edges):
    left = []
    torch.func.grad(lambda x: left.append(x * 2) or x.sum())(torch.ones(6, device=device))
    table = torch.zeros(4, device=device, requires_grad=True)
    assert ops.index_add(table, 0, edges[0], left[0], mode="drop").tolist() == [2, 2, 6, 0]


def test_the_operators_pass_opcheck(device, edges):
    table, rows, samples = real(device, 4, 3), real(device, 6, 3), real(device, 2, 3).detach()
    for name, arguments in [
        ("gather_add", (table, edges[0], rows, edges[1], real(device, 6), 0, 2, "drop", None)),
        ("gather_add", (None, edges[0], rows, edges[1], None, 5, 1, "drop", True)),
        ("index_reduce", (table, edges[0], rows, "drop", "mean", False, None)),
        ("index_reduce", (table, edges[0], rows, "drop", "amax", False, None)),
        ("histogram", (samples, 4, -1, 1.0, True)),
        ("histogram_waiting", (samples.float(), 4, None, samples.min(), 9, None, True)),
    ]:
        results = torch.library.opcheck(getattr(torch.ops.contend, name).default, arguments)
        assert set(results.values()) == {"SUCCESS"}
