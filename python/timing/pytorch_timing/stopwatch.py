"""Times one call on the GPU, or by wall time."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

GATE_CYCLES = 2_000_000  # about a millisecond, in which the host queues the whole call
CALLS_PER_WALL_SAMPLE = 20


@dataclass(frozen=True)
class Sample:
    microseconds: float
    times_host: bool  # the timing began before the host had queued all of the call


Stopwatch = Callable[[Callable[[], Tensor]], tuple[Tensor, Sample]]


class GpuStopwatch:
    """The gate opens by itself. One that waited for the host would deadlock with a call that
    waits for the GPU, such as torch.bincount."""

    def __init__(self) -> None:
        l2_bytes = torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size
        self._flush = torch.zeros(3 * l2_bytes // 4, dtype=torch.float32, device="cuda")
        self._start, self._stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def __call__(self, run: Callable[[], Tensor]) -> tuple[Tensor, Sample]:
        self._flush.sum()  # a write would leave dirty lines for the call to write back
        torch.cuda._sleep(GATE_CYCLES)
        self._start.record()
        result = run()
        self._stop.record()
        late = self._start.query()
        self._stop.synchronize()
        return result, Sample(self._start.elapsed_time(self._stop) * 1000, late)


def wall_clock(synchronize: Callable[[], object]) -> Stopwatch:
    """Calls follow each other, as in a training loop, so the slower of host and GPU counts."""

    def time_calls(run: Callable[[], Tensor]) -> tuple[Tensor, Sample]:
        synchronize()
        start = time.perf_counter()
        for _ in range(CALLS_PER_WALL_SAMPLE):
            result = run()
        synchronize()
        return result, Sample((time.perf_counter() - start) * 1e6 / CALLS_PER_WALL_SAMPLE, True)

    return time_calls
