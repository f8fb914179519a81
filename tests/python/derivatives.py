"""What the tests of derivatives share."""

import pytest

from compiling import compiled

torch = pytest.importorskip("torch")


def real(device, *shape):
    return torch.randn(shape, dtype=torch.float64, device=device, requires_grad=True)


TRANSFORMS = {
    "jacrev": torch.func.jacrev,
    "jacfwd": torch.func.jacfwd,
    "vjp": lambda f: lambda x: torch.func.vjp(f, x)[1](f(x)),
    "batched": lambda f: lambda x: torch.autograd.functional.jacobian(f, x, vectorize=True),
    "hessian": torch.func.hessian,
    "forward twice": lambda f: torch.func.jacfwd(torch.func.jacfwd(f)),
    "reverse of forward": lambda f: torch.func.jacrev(torch.func.jacfwd(f)),
    "vmap of vjp": lambda f: lambda x: torch.vmap(TRANSFORMS["vjp"](f))(torch.stack([x, x + 1])),
    "functionalize": torch.func.functionalize,
    "compiled vmap": lambda f: lambda x: compiled(torch.vmap(f))(x[None]),
    "compiled jvp": lambda f: compiled(lambda x: torch.func.jvp(f, (x,), (x,))),
    "compiled grad": lambda f: compiled(torch.func.grad(lambda x: f(x).sum())),
}
