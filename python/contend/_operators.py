"""Makes PyTorch operators of functions, and sends each call by the shortest way that is right."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd import Function, forward_ad
from torch.compiler import is_compiling
from torch.jit import is_tracing
from torch.overrides import has_torch_function

from contend._arrays import library_of

PLAIN_TYPES = (Tensor, torch.nn.Parameter)
DENSE = torch.strided

Call = Callable[..., Any]


class Derivatives(NamedTuple):
    """`saved` picks from the inputs and the output what the others find in ctx.saved_tensors."""

    saved: Callable[[tuple[Any, ...], Tensor], tuple[Tensor, ...]]
    backward: Call
    jvp: Call  # ctx.options has the inputs that are not tensors


def transforms() -> set[str]:
    """Those of torch.func that are at work, with forward mode as Jvp."""
    stack = [] if is_compiling() else torch._C._functorch.get_interpreter_stack() or []
    names = {each.key().name for each in stack}
    return names | {"Jvp"} if forward_ad._current_level >= 0 else names


def is_watched() -> bool:
    """Whether PyTorch traces or transforms every call."""
    return bool(
        is_compiling()
        or is_tracing()
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    )


def autograd_steps(name: str, function: Call, registered: Call, rules: Derivatives) -> list[Call]:
    """Registers the derivative. Returns the calls for plain autograd, and for `is_watched`."""

    def save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.save_for_backward(*rules.saved(inputs, output))

    def save_for_both_modes(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        save(ctx, inputs, output)
        ctx.save_for_forward(*rules.saved(inputs, output))
        ctx.options = [each for each in inputs if not isinstance(each, Tensor)]

    def step(**members: object) -> Any:
        return type(name, (Function,), {"backward": rules.backward, **members})

    torch.library.register_autograd(registered, rules.backward, setup_context=save)
    plain = step(forward=function, setup_context=save)
    transformed = step(
        forward=lambda *inputs: registered(*inputs),
        setup_context=save_for_both_modes,
        jvp=rules.jvp,
        generate_vmap_rule=True,
    )

    def watched(*inputs: Any) -> Any:
        # With the operator, torch.func.grad would fail, and forward mode would drop the tangent.
        # torch.compile would drop it too, since it traces only a step's forward pass.
        if transforms() & {"Grad", "Jvp"}:
            return torch.compiler.disable(transformed.apply)(*inputs)
        return registered(*inputs)

    # Function.apply binds default arguments and prepares for torch.func, slowly, then calls this.
    return [super(Function, plain).apply, watched]


def operator(fake: Call, derivatives: Derivatives | None = None) -> Callable[[Call], Call]:
    """Registers `_name`, whose tensors come first, as torch.ops.contend.name.

    The result goes through that operator only if PyTorch watches the call or a tensor is unusual,
    since the dispatcher and its autograd step take the host longer than a small call itself.
    Either way, the function gets only dense tensors.
    """

    def decorate(function: Call) -> Call:
        name = function.__name__.removeprefix("_")
        schema = torch.library.infer_schema(function, mutates_args=())
        parameters = inspect.signature(function).parameters.values()
        tensor_names = [each.name for each in parameters if each.annotation is Tensor]
        tensor_count = len(tensor_names)

        def checked(*inputs: Any) -> Any:
            library_of(**dict(zip(tensor_names, inputs, strict=False)))
            return function(*inputs)

        torch.library.define(f"contend::{name}", schema, tags=[torch.Tag.pt2_compliant_tag])
        torch.library.impl(f"contend::{name}", "default", checked)
        registered = getattr(torch.ops.contend, name).default
        torch.library.register_fake(registered, fake)
        with_gradient, watched = (
            autograd_steps(name, function, registered, derivatives)
            if derivatives
            else (registered, registered)
        )

        def call(*inputs: Any) -> Any:
            tensors = inputs[:tensor_count]
            if is_watched() or has_torch_function(tensors):
                return watched(*inputs)
            way = function
            for tensor in tensors:
                plain = type(tensor) in PLAIN_TYPES and tensor.layout is DENSE
                if not plain or tensor.is_meta or tensor.is_neg():
                    return registered(*inputs)
                if tensor.requires_grad and torch.is_grad_enabled():
                    way = with_gradient
            return way(*inputs)

        return call

    return decorate
