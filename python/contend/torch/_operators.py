# mypy: allow-untyped-decorators
"""Makes PyTorch operators of functions, and sends each call by the shortest way that is right."""

import inspect
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, is_grad_enabled
from torch.autograd import Function
from torch.compiler import assume_constant_result, is_compiling
from torch.jit import is_tracing
from torch.overrides import has_torch_function

from contend._arrays import Torch, library_of

TORCH = Torch()
# Before 2.8, traced code can tell neither a symbol from a number, nor an export from a compilation.
IS_RECENT = torch.__version__ >= "2.8"
PLAIN_TYPES = (Tensor, torch.nn.Parameter)
DENSE = torch.strided
NUMBERS = (int, float, torch.SymInt, torch.SymFloat)

# Private names. No public call says whether a TorchDispatchMode is at work, or shows a `grad` that
# lies outside a `vmap`.
dispatch_modes = torch._C._len_torch_dispatch_stack
transform_stack = torch._C._functorch.get_interpreter_stack

Call = Callable[..., Any]
Result = TypeVar("Result")


class Derivatives(NamedTuple):
    """`saved(ctx, inputs, output)` picks what the others find in ctx.saved_tensors.

    All find the inputs that follow the tensors in ctx.options. Unless ctx has the attribute
    `is_for_both_modes`, only `backward` runs, and only for inputs that require a gradient.
    """

    saved: Callable[[Any, tuple[Any, ...], Tensor], tuple[Tensor | None, ...]]
    backward: Call
    jvp: Call


def is_plain(tensor: Any) -> bool:
    """Whether it is an ordinary dense tensor, and no subclass or proxy."""
    return type(tensor) in PLAIN_TYPES and tensor.layout is DENSE and not tensor.is_nested


def from_numpy(value: Any) -> Any:
    """NumPy's values as tensors, which torch.compile can follow. Other values stay as they are."""
    is_numpy = isinstance(value, (np.generic, np.ndarray))
    return torch.as_tensor(value, device="cpu") if is_numpy else value


def called_while_tracing(function: Callable[[], Result]) -> Callable[[], Result]:
    """torch.compile does not trace the function, but calls it and keeps the result."""

    # It keeps the result under this name among the globals of the compiled code.
    def contend_constant() -> Result:
        return function()

    marked: Callable[[], Result] = assume_constant_result(contend_constant)
    return marked


@called_while_tracing
def transforms() -> tuple[str, ...]:
    """The kinds of torch.func's transforms that are at work."""
    stack = transform_stack()
    return tuple(each.key().name for each in stack) if stack else ()


def is_watched() -> object:
    """True as a condition if PyTorch traces or transforms every call."""
    return (
        is_compiling()
        or is_tracing()
        or dispatch_modes()
        or transform_stack()
        or TORCH.in_forward_mode()
    )


def register_no_derivative(registered: Call) -> None:
    def mark(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        ctx.mark_non_differentiable(*(output if isinstance(output, tuple) else [output]))

    torch.library.register_autograd(registered, lambda ctx, *_: None, setup_context=mark)


def autograd_steps(
    name: str, function: Call, registered: Call, rules: Derivatives, tensor_count: int
) -> list[Call]:
    """Registers the derivative. Returns the calls for plain autograd, and for `is_watched`."""

    saved = rules.saved

    def save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.options = inputs[tensor_count:]
        ctx.save_for_backward(*saved(ctx, inputs, output))

    def save_for_both_modes(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.is_for_both_modes = True
        save(ctx, inputs, output)
        ctx.save_for_forward(*saved(ctx, inputs, output))

    def run_and_save(ctx: Any, *inputs: Any) -> Any:
        output = function(*inputs)
        save(ctx, inputs, output)
        return output

    def step(**members: object) -> Any:
        return type(name, (Function,), {"backward": rules.backward, **members})

    torch.library.register_autograd(registered, rules.backward, setup_context=save)
    plain = step(forward=run_and_save)  # with a setup_context, `apply` takes much longer
    transformed = step(
        forward=lambda *inputs: registered(*inputs),
        setup_context=save_for_both_modes,
        jvp=rules.jvp,
        generate_vmap_rule=True,
    )

    @torch.compiler.allow_in_graph  # or torch.compile would trace only the step's forward pass
    def differentiated(*inputs: Any) -> Any:
        return transformed.apply(*inputs)

    def watched(*inputs: Any) -> Any:
        # With the operator, torch.func.grad would fail, and forward mode would drop the tangent.
        if TORCH.in_forward_mode() or "Grad" in transforms():
            return differentiated(*inputs)
        return registered(*inputs)

    # Function.apply adds only what torch.func needs, and that takes longer than the rest of it.
    return [super(Function, plain).apply, watched]


class Operator(NamedTuple):
    """Two ways to call one function, which gets only dense tensors either way.

    `call` goes through the operator only if PyTorch watches the call or a tensor is unusual, since
    the dispatcher and its autograd step take the host longer than a small call itself.

    `dispatch` always does. It is for a call with tensors besides the leading ones.
    """

    call: Call
    dispatch: Call


def is_tensor(parameter: inspect.Parameter) -> bool:
    return parameter.annotation in (Tensor, Tensor | None)


def operator(
    fake: Call, derivatives: Derivatives | None = None, *, name: str = "", waits: bool = False
) -> Callable[[Call], Operator]:
    """Registers a function whose tensors come first in torch.ops.contend, by default under its own
    name without a leading underscore.

    If it `waits` for the GPU, torch.compile keeps it out of its CUDA graphs.
    """

    def decorate(function: Call) -> Operator:
        own_name = name or function.__name__.removeprefix("_")
        schema = torch.library.infer_schema(function, mutates_args=())
        parameters = inspect.signature(function).parameters.values()
        leading = list(takewhile(is_tensor, parameters))
        tensor_names = [each.name for each in leading]
        may_omit = any(each.annotation is not Tensor for each in leading)
        tensor_count = len(tensor_names)

        def checked(*inputs: Any) -> Any:
            named = zip(tensor_names, inputs, strict=False)
            library_of(**{key: tensor for key, tensor in named if tensor is not None})
            return function(*inputs)

        tags = [torch.Tag.pt2_compliant_tag]
        if waits and IS_RECENT:
            tags.append(torch.Tag.cudagraph_unsafe)
        torch.library.define(f"contend::{own_name}", schema, tags=tags)
        torch.library.impl(f"contend::{own_name}", "default", checked)
        registered = getattr(torch.ops.contend, own_name).default
        torch.library.register_fake(registered, fake)
        if derivatives:
            with_gradient, watched = autograd_steps(
                own_name, function, registered, derivatives, tensor_count
            )
        else:
            register_no_derivative(registered)
            with_gradient = watched = registered

        def call(*inputs: Any) -> Any:
            tensors = inputs[:tensor_count]
            if is_watched() or has_torch_function(tensors):
                return watched(*inputs)
            way = function
            for tensor in tensors:
                # A tensor of the plain type may have no values in its memory: a sparse or meta one,
                # a batch of gradients, autograd's zeros, or what a transform has left behind. Only
                # the dispatcher resolves those.
                try:
                    is_stored = type(tensor) in PLAIN_TYPES and tensor.data_ptr()
                except RuntimeError:
                    is_stored = False
                if is_stored and not (tensor.is_nested or tensor.is_neg()):
                    if tensor.requires_grad and is_grad_enabled():
                        way = with_gradient
                elif tensor is not None or not may_omit:
                    return registered(*inputs)
            return way(*inputs)

        return Operator(call, watched)

    return decorate
