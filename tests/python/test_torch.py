"""contend.torch. On the CPU, PyTorch's own calls stand in for the kernels."""

import gc
import re

import pytest

import contend
from derivatives import TRANSFORMS, real

torch = pytest.importorskip("torch")
ops = pytest.importorskip("contend.torch")
proxy_tensor = pytest.importorskip("torch.fx.experimental.proxy_tensor")


@pytest.fixture
def index(device):
    return torch.tensor([2, 0, 2, -100, 3, 2], device=device)


@pytest.mark.parametrize("mode", ["raise", "drop"])
def test_gradients_agree_with_differences(device, index, mode):
    index = index if mode == "drop" else index.clamp(min=0).int()
    for function, row in [
        (lambda x, s: ops.index_add(x, 0, index, s, alpha=0.5, mode=mode), (2,)),
        (lambda x, s: ops.index_add(x, 0, index, s, mode=mode), ()),
        (lambda x, s: ops.scatter_min(x, 0, index, s, mode=mode), ()),
        (lambda x, s: ops.scatter_max(x, 0, index, s, mode=mode), ()),
        (lambda x, s: x + ops.bincount(index, s, length=4 if mode == "drop" else None), ()),
    ]:
        arguments = real(device, 4, *row), real(device, 6, *row)
        assert torch.autograd.gradcheck(function, arguments, check_forward_ad=True)
        assert torch.autograd.gradgradcheck(function, arguments, check_fwd_over_rev=True)
    longer = real(device, 9, 2), real(device, 6, 2)  # than the index
    assert torch.autograd.gradcheck(lambda x, s: ops.index_add(x, 0, index, s, mode=mode), longer)


def test_the_default_modes_gradient_is_one_gather(device):
    index = torch.tensor([2, 0, 2], device=device)

    def gradient(table, rows):
        return torch.autograd.grad(ops.index_add(table, 0, index, rows), rows, table)

    code = proxy_tensor.make_fx(gradient)(real(device, 4, 2), real(device, 3, 2)).code
    assert set(re.findall(r"ops\.aten\.(\w+)", code)) - {"detach", "alias"} == {"index_select"}


def test_a_gradient_passes_through_vmap(device, index):
    table, batch = real(device, 4, 3).detach(), real(device, 2, 6, 3)
    torch.vmap(lambda rows: ops.index_add(table, 0, index, rows, mode="drop"))(
        batch
    ).sum().backward()
    torch.testing.assert_close(batch.grad, (index >= 0).double()[:, None].expand(2, 6, 3))


@pytest.fixture(params=["index_add", "scatter_min", "scatter_max"])
def scatter(request):
    function = getattr(ops, request.param)
    return lambda input, index, source: function(input, 0, index, source, mode="drop")


@pytest.fixture
def no_gradient(device, index):
    """Arguments with which `scatter` may leave out the operator."""
    return real(device, 4).detach(), index, real(device, 6).detach()


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize(
    ("name", "reduce"), [("index_add", "sum"), ("scatter_min", "amin"), ("scatter_max", "amax")]
)
def test_torch_func_gives_pytorchs_derivatives(device, transform, name, reduce):
    index = torch.tensor([2, 0, 2, 1, 2], device=device)
    x = real(device, 9).detach()

    def ours(x):
        return getattr(ops, name)(x[:4].sin(), 0, index, x[4:].sin()) ** 2

    def theirs(x):
        return x[:4].sin().scatter_reduce(0, index, x[4:].sin(), reduce) ** 2

    torch.testing.assert_close(TRANSFORMS[transform](ours)(x), TRANSFORMS[transform](theirs)(x))


TRACERS = {
    "make_fx": lambda call, arguments: proxy_tensor.make_fx(call)(*arguments),
    "pre_dispatch": lambda call, given: proxy_tensor.make_fx(call, pre_dispatch=True)(*given),
    "jit": lambda call, arguments: torch.jit.trace(call, arguments),
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("tracer", TRACERS)
def test_a_trace_records_the_operator_where_no_gradient_is_wanted(scatter, no_gradient, tracer):
    if tracer == "jit" and not hasattr(torch.jit, "trace"):
        pytest.skip("this PyTorch has no TorchScript")
    traced = TRACERS[tracer](scatter, no_gradient)
    assert "ops.contend." in traced.code
    input, index, source = no_gradient
    found = traced(input, index, (-source).requires_grad_())
    assert found.requires_grad
    torch.testing.assert_close(found, scatter(input, index, -source))


def test_a_dispatch_mode_sees_the_operator(scatter, no_gradient):
    seen = []

    class Records(torch.utils._python_dispatch.TorchDispatchMode):
        def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
            seen.append(function.namespace)
            return function(*arguments, **keywords or {})

    with Records():
        scatter(*no_gradient)
    assert seen == ["contend"]


def test_unusual_tensors_go_through_the_operator(scatter, no_gradient):
    two_tensor = pytest.importorskip("torch.testing._internal.two_tensor")
    input, index, source = no_gradient
    assert scatter(*(each.to("meta") for each in no_gradient)).shape == input.shape
    expected, opposite = scatter(*no_gradient), scatter(input, index, -source)
    pair = scatter(input, index, two_tensor.TwoTensor(source, -source))
    torch.testing.assert_close((pair.a, pair.b), (expected, opposite))
    torch.testing.assert_close(scatter(input, index, torch._neg_view(source)), opposite)


def test_the_result_is_the_same_with_and_without_a_gradient(scatter, no_gradient):
    input, index, source = no_gradient
    wanted = scatter(input, index, torch.nn.Parameter(source))
    with torch.inference_mode():
        unwanted = scatter(input, index, torch.nn.Parameter(source))
    assert (wanted.requires_grad, unwanted.requires_grad) == (True, False)
    torch.testing.assert_close(unwanted, wanted.detach())


def test_a_histogram_is_the_same_with_and_without_its_operator(device):
    def count(a):
        return ops.histogram(a, 2, (0, 4))

    samples = torch.tensor([0.5, 1, 3, 4, 9], dtype=torch.float64, device=device)
    traced = proxy_tensor.make_fx(count)(samples)
    assert "ops.contend.histogram" in traced.code
    learned = torch.nn.Parameter(samples)
    batched = [each[0] for each in torch.vmap(count)(learned[None])]
    for counts, edges in (count(samples), count(learned), traced(learned), batched):
        assert (counts.tolist(), counts.dtype) == ([2, 2], torch.int64)
        assert (edges.tolist(), edges.dtype) == ([0, 2, 4], torch.float64)
        assert not edges.requires_grad


def test_ties_share_a_gradient_as_in_pytorch(device):
    index = torch.tensor([0, 0, 1, 1], device=device)
    input = torch.tensor([5.0, 0, 7], device=device, requires_grad=True)
    src = torch.tensor([5.0, 5, 2, 1], device=device, requires_grad=True)
    found = torch.autograd.grad(ops.scatter_max(input, 0, index, src).sum(), (input, src))
    expected = torch.autograd.grad(input.scatter_reduce(0, index, src, "amax").sum(), (input, src))
    torch.testing.assert_close(found, expected)


def test_the_operators_pass_opcheck(device, index):
    cells, values = real(device, 4).detach(), real(device, 6).detach()
    for name, arguments in {
        "index_add": (real(device, 4, 3), index, real(device, 6, 3), 2, "drop", False),
        "sum_rows": (real(device, 6, 3), index, 0, 4, True),
        "scatter_extreme": (real(device, 4), index, real(device, 6), "drop", True),
        "winners": (cells, index, values, cells, "drop"),
        "bincount": (index, 0, 5),
        "histogram": (values.half(), 4, -1, 1.0),
        "histogram_waiting": (values.float(), 4, -9, None, None, values[0]),
    }.items():
        results = torch.library.opcheck(getattr(torch.ops.contend, name).default, arguments)
        assert set(results.values()) == {"SUCCESS"}


def everything(table, index, values):
    added = ops.index_add(table, 0, index, values)
    greatest = ops.scatter_max(added, 0, index, values)
    return greatest + ops.bincount(index, length=4) + ops.histogram(values, 4, (-9, 9))[0]


@pytest.mark.parametrize("deterministic", [False, True])
def test_a_cuda_graph_captures_rows_that_need_storage(torch_with_gpu, deterministic):
    index = torch.randint(900, (50_000,), device="cuda")
    table, rows = real("cuda", 900, 24).detach(), real("cuda", 50_000, 24).detach()
    ops.index_add(table, 0, index, rows, deterministic=deterministic)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        found = ops.index_add(table, 0, index, rows, deterministic=deterministic)
    index.copy_(index.flip(0))
    graph.replay()
    torch.testing.assert_close(found, table.index_add(0, index, rows))


def test_temporary_storage_comes_from_pytorch_and_goes_back(torch_with_gpu):
    index = torch.randint(900, (50_000,), device="cuda")
    table, rows = torch.zeros(900, 64, device="cuda"), torch.ones(50_000, 64, device="cuda")
    gc.collect()  # or an earlier test's tensors might be freed during the call
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    contend.index_add(table, 0, index, rows, out=table, deterministic=True)  # which sorts
    assert torch.cuda.max_memory_allocated() > before == torch.cuda.memory_allocated()


def test_a_cuda_graph_captures_it(torch_with_gpu):
    index = torch.randint(4, (50_000,), device="cuda")
    table, values = real("cuda", 4).detach(), real("cuda", 50_000).detach()
    everything(table, index, values)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        found = everything(table, index, values)
    index.copy_(index.flip(0))
    graph.replay()
    torch.testing.assert_close(found, everything(table, index, values))


def test_a_call_that_must_wait_says_why_it_cannot_be_captured(torch_with_gpu, monkeypatch):
    keys = torch.arange(4, device="cuda")
    monkeypatch.setattr(torch.cuda, "is_current_stream_capturing", lambda: True)
    for call in (ops.bincount, ops.histogram, contend.bincount, contend.histogram):
        with pytest.raises(RuntimeError, match="Give bincount a length, and histogram a range"):
            call(keys)


def test_it_follows_use_deterministic_algorithms(torch_with_gpu):
    index = torch.randint(100, (1 << 20,), device="cuda")
    table, values = torch.zeros(100, device="cuda"), torch.rand(1 << 20, device="cuda")
    expected = contend.index_add(table, 0, index, values, deterministic=True)
    torch.use_deterministic_algorithms(True)
    try:
        assert torch.equal(ops.index_add(table, 0, index, values), expected)
    finally:
        torch.use_deterministic_algorithms(False)


def test_a_cpu_tensor_is_refused():
    index, values = torch.tensor([0]), real("cpu", 1)
    for name, call in [
        ("x", lambda: ops.bincount(index)),
        ("x", lambda: ops.bincount(index, values)),
        ("a", lambda: ops.histogram(values)),
        ("input", lambda: ops.index_add(values, 0, index, values)),
        ("input", lambda: ops.scatter_min(values.detach(), 0, index, values.detach())),
    ]:
        with pytest.raises(ValueError, match=f"^{name} must be on a CUDA device"):
            call()


def test_a_sparse_tensor_is_refused(device):
    index, values = torch.tensor([0], device=device), torch.ones(1, device=device)
    with pytest.raises(ValueError, match=r"^source must be a plain dense tensor"):
        ops.index_add(values, 0, index, values.to_sparse())


def test_the_plain_functions_do_not_drop_a_gradient(device):
    index = torch.tensor([0], device=device)
    with pytest.raises(ValueError, match=r"source requires a gradient: use contend\.torch"):
        contend.index_add(real(device, 1).detach(), 0, index, real(device, 1))


def test_no_call_drops_a_tangent(device):
    index, one = torch.tensor([0], device=device), torch.ones(1, device=device)
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(one.clone(), one)
        with pytest.raises(ValueError, match=r"source has a tangent: use contend\.torch"):
            contend.index_add(one, 0, index, dual)
        with pytest.raises(ValueError, match=r"source has a tangent: use contend\.torch"):
            torch.ops.contend.index_add(one, index, dual, 1, "raise", None)


def test_alpha_cannot_have_a_gradient(device):
    index, one = torch.tensor([0], device=device), real(device, 1)
    with pytest.raises(TypeError, match="alpha cannot have a gradient"):
        ops.index_add(one, 0, index, one, alpha=one[0])
