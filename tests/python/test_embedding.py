"""contend.torch.Embedding can replace torch.nn.Embedding anywhere."""

import copy
import pickle

import pytest

import contend
from compiling import compiled

torch = pytest.importorskip("torch")
ops = pytest.importorskip("contend.torch")
make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx
checkpoint = pytest.importorskip("torch.utils.checkpoint").checkpoint
forward_ad = torch.autograd.forward_ad


@pytest.fixture
def kernel_calls(device, monkeypatch):
    """Whether each call of the kernel asked for a fixed order."""
    calls, index_add = [], contend._native.index_add

    def recorded(*arguments):
        calls.append(arguments[7])
        index_add(*arguments)

    monkeypatch.setattr(contend._native, "index_add", recorded)
    return calls


def expect_the_same(device, use, **options):
    """`use(module, tokens)` returns what to compare. The tokens include every row."""
    tokens = torch.arange(24, device=device).view(2, 12) % 7
    found = []
    for kind in (ops.Embedding, torch.nn.Embedding):
        module = kind(7, 4, **{"padding_idx": 0} | options, device=device)
        with torch.no_grad():
            module.weight.copy_(torch.arange(28).view(7, 4) % 5 - 1)  # exact sums, in any type
        found.append(use(module, tokens))
    torch.testing.assert_close(*found)


def loss(output):
    return (output.abs() + 1).square().sum()


def trained(module, tokens):
    output = module(tokens)
    loss(output).backward()
    return output, [each.grad.to_dense() for each in module.parameters()]


def loss_of_weight(module, tokens):
    return lambda weight: loss(torch.func.functional_call(module, {"weight": weight}, tokens))


def with_dynamic_shapes(module, tokens):
    module = compiled(module, dynamic=True)
    return [trained(module, each)[0] for each in (tokens, tokens[:, :5])], module.weight.grad


def under_autocast(module, tokens):
    with torch.autocast(tokens.device.type, torch.bfloat16):
        return trained(module, tokens)


def with_a_default_device(module, tokens):
    with tokens.device:
        return trained(module, tokens)


def changed_in_place(module, tokens):
    return torch.autograd.grad(loss(module(tokens).mul_(2)), module.weight)


def checkpointed(module, tokens):
    return torch.autograd.grad(loss(checkpoint(module, tokens, use_reentrant=False)), module.weight)


def differentiated_twice(module, tokens):
    (gradient,) = torch.autograd.grad(loss(module(tokens)), module.weight, create_graph=True)
    return torch.autograd.grad(loss(gradient + 1), module.weight)


def with_a_tangent_in_the_backward_pass(module, tokens):
    output = module(tokens)
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(output.detach(), output.detach() + 1)
        return forward_ad.unpack_dual(torch.autograd.grad(output, module.weight, dual)[0]).tangent


def with_batched_gradients(module, tokens):
    output = module(tokens)
    batch = torch.stack([output, output + 1]).detach()
    return torch.autograd.grad(output, module.weight, batch, is_grads_batched=True)


def with_a_negative_padding_index(module, tokens):
    module.padding_idx = -2
    return trained(module, tokens)


def parametrized(module, tokens):
    runs = []

    class Twice(torch.nn.Module):
        def forward(self, weight):
            runs.append(None)
            return 2 * weight

    torch.nn.utils.parametrize.register_parametrization(module, "weight", Twice())
    return trained(module, tokens), len(runs)


WITH_CONTEND = {
    "eager": trained,
    "compiled": with_dynamic_shapes,
    "int32": lambda module, tokens: trained(module, tokens.int().t()),
    "one token": lambda module, tokens: trained(module, tokens[0, 3]),
    "no token": lambda module, tokens: trained(module, tokens[:0]),
    "copied": lambda module, tokens: trained(pickle.loads(pickle.dumps(module)), tokens),
} | {
    use.__name__: use
    for use in (
        under_autocast,
        with_a_default_device,
        changed_in_place,
        checkpointed,
        differentiated_twice,
        with_a_tangent_in_the_backward_pass,
        with_batched_gradients,
        with_a_negative_padding_index,
        parametrized,
    )
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=["f32", "bf16"])
@pytest.mark.parametrize("use", WITH_CONTEND)
def test_contend_adds_the_rows_in_a_fixed_order(device, kernel_calls, use, dtype):
    expect_the_same(device, WITH_CONTEND[use], dtype=dtype)
    assert set(kernel_calls) == {True}


@pytest.mark.parametrize("padding_idx", [None, 3, -1])
@pytest.mark.parametrize("dtype", [torch.float16, torch.float64])
def test_other_types_and_padding(device, kernel_calls, dtype, padding_idx):
    expect_the_same(device, trained, dtype=dtype, padding_idx=padding_idx)
    assert kernel_calls


def exported(strict):
    def use(module, tokens):
        program = torch.export.export(module, (tokens,), strict=strict)
        return trained(program.module(), tokens)

    return use


def traced_by_make_fx(**options):
    def use(module, tokens):
        function = loss_of_weight(module, tokens)
        traced = make_fx(lambda weight: function(weight), **options)(module.weight)
        return torch.autograd.grad(traced(module.weight), module.weight)

    return use


def with_torchscript(name):
    def use(module, tokens):
        if not hasattr(torch.jit, name):
            pytest.skip("this PyTorch has no TorchScript")
        scripted = torch.jit.script(module) if name == "script" else torch.jit.trace(module, tokens)
        return trained(scripted, tokens)

    return use


def transformed(transform):
    return lambda module, tokens: transform(loss_of_weight(module, tokens))(module.weight.detach())


def with_a_dual_weight(module, tokens):
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(module.weight, torch.ones_like(module.weight))
        return forward_ad.unpack_dual(loss_of_weight(module, tokens)(dual)).tangent


def jagged(module, tokens):
    offsets = torch.tensor([0, 5, 24], device=tokens.device)
    output = module(torch.nested.nested_tensor_from_jagged(tokens.flatten(), offsets)).values()
    return output, torch.autograd.grad(loss(output), module.weight)


WITH_PYTORCH = {
    "export": exported(strict=False),
    "strict export": exported(strict=True),
    "make_fx": traced_by_make_fx(),
    "make_fx before dispatch": traced_by_make_fx(pre_dispatch=True),
    "symbolic_trace": lambda module, tokens: trained(
        torch.fx.symbolic_trace(torch.nn.Sequential(module)), tokens
    ),
    "jit.script": with_torchscript("script"),
    "jit.trace": with_torchscript("trace"),
    "grad": transformed(torch.func.grad),
    "jacfwd": transformed(torch.func.jacfwd),
    "compiled grad": transformed(lambda f: compiled(torch.func.grad(f))),
    "compiled jacrev": transformed(lambda f: compiled(torch.func.jacrev(f))),
    "vmap": lambda module, tokens: torch.autograd.grad(
        loss(torch.vmap(module)(tokens)), module.weight
    ),
    "forward mode": with_a_dual_weight,
    "jagged": jagged,
    "compiled jagged": lambda module, tokens: jagged(compiled(module), tokens),
    "meta": lambda module, tokens: copy.deepcopy(module).to("meta")(tokens.to("meta")).shape,
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("use", WITH_PYTORCH)
def test_pytorchs_own_code_runs_everywhere_else(device, kernel_calls, use):
    expect_the_same(device, WITH_PYTORCH[use])
    assert not kernel_calls


@pytest.mark.parametrize(
    "options", [{"sparse": True}, {"max_norm": 1.0}, {"scale_grad_by_freq": True}], ids=str
)
def test_pytorchs_own_code_runs_for_options_that_contend_lacks(device, kernel_calls, options):
    expect_the_same(device, trained, **options)
    assert not kernel_calls


def test_pytorchs_own_code_runs_for_types_that_contend_lacks(device, kernel_calls):
    tokens = torch.tensor([1, 1], device=device)
    for dtype in (torch.complex64, torch.int8):
        weight = torch.arange(6, device=device).view(3, 2).to(dtype)
        module = ops.Embedding.from_pretrained(weight, freeze=not dtype.is_complex)
        try:
            expected = torch.nn.functional.embedding(tokens, module.weight)
        except RuntimeError:  # PyTorch has no derivative for complex weights
            with pytest.raises(RuntimeError, match="complex"):
                module(tokens)
        else:
            torch.testing.assert_close(module(tokens), expected)
    assert not kernel_calls


@pytest.fixture
def mesh(device):
    """One rank, whose process group sends nothing."""
    store = pytest.importorskip("torch.testing._internal.distributed.fake_pg").FakeStore()
    torch.distributed.init_process_group("fake", store=store, rank=0, world_size=1)
    yield pytest.importorskip("torch.distributed.device_mesh").init_device_mesh(device, (1,))
    torch.distributed.destroy_process_group()


def test_tensor_parallelism_runs_pytorchs_own_code(device, kernel_calls, mesh):
    parallel = pytest.importorskip("torch.distributed.tensor.parallel")
    replicated = pytest.importorskip("torch.distributed.tensor").Replicate()
    for style in (parallel.ColwiseParallel(), parallel.RowwiseParallel(input_layouts=replicated)):

        def use(module, tokens, style=style):
            output = parallel.parallelize_module(module, mesh, style, src_data_rank=None)(tokens)
            torch.testing.assert_close(output + 0, module.weight.to_local()[tokens])
            loss(output).backward()
            return output + 0, module.weight.grad.to_local()

        expect_the_same(device, use)
    assert not kernel_calls


def test_the_gradient_has_the_same_bits_each_time(torch_with_gpu):
    module = ops.Embedding(100, 768, device="cuda")
    tokens, grad = torch.randint(100, (2048,), device="cuda"), torch.randn(2048, 768, device="cuda")
    first, *others = (torch.autograd.grad(module(tokens), module.weight, grad)[0] for _ in range(4))
    assert all(torch.equal(first, each) for each in others)
