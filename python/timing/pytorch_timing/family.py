"""A family says which calls run on which inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from . import calls
from .inputs import Input

NARROW, WIDE = (torch.int32,), (torch.int64,)


@dataclass(frozen=True)
class Strategy:
    name: str
    title: str
    about: str
    prepare: calls.Prepare
    key_types: Sequence[torch.dtype] = NARROW + WIDE  # the fastest of them counts
    note: str = ""
    applies: Callable[[Input], bool] = lambda _: True
    deterministic_mode: bool = False

    @property
    def is_peer_call(self) -> bool:
        return self.name.startswith("torch_") and not self.deterministic_mode


@dataclass(frozen=True)
class Family:
    name: str
    question: str
    unit: str
    item: str
    peer: str
    title: str
    inputs: Sequence[Input]
    strategies: Sequence[Strategy]
    peer_title: str = "PyTorch's best call"
