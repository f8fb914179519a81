"""Takes the samples of each case, and checks every answer."""

import contextlib
import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .calls import POISON, Call
from .family import Family, Strategy
from .inputs import Data, Input, make_data
from .stopwatch import Sample, Stopwatch

SLOW_US = 20_000  # a slower call gets one sample per round, and a warm-up only in the first
HOPELESS_US = 250_000  # a slower one is timed only in the first round
BUDGET_US = 10_000
LEAST_SAMPLES, MOST_SAMPLES = 3, 12

Plan = Sequence[tuple[Input, Sequence[Strategy]]]


class WrongAnswerError(Exception):
    pass


@dataclass(frozen=True)
class Timing:
    microseconds: float
    samples: int
    times_host: bool
    key_type: torch.dtype

    @property
    def is_hopeless(self) -> bool:
        return self.microseconds > HOPELESS_US


@dataclass(frozen=True)
class Problem:
    message: str
    skipped: bool = False


@dataclass(frozen=True)
class Outcome:
    input: Input
    strategy: str
    round: int
    result: Timing | Problem


def plan_of(families: Sequence[Family], pattern: re.Pattern[str]) -> Plan:
    def chosen(family: Family, input: Input) -> list[Strategy]:
        fitting = (each for each in family.strategies if each.applies(input))
        return [each for each in fitting if pattern.search(input.case(each.name))]

    every = ((input, chosen(family, input)) for family in families for input in family.inputs)
    return [(input, strategies) for input, strategies in every if strategies]


@contextlib.contextmanager
def deterministic_mode() -> Iterator[None]:
    """Without the filling of new tensors, which costs time and which a right program can omit."""
    settings = torch.utils.deterministic
    was_on, filled = (
        torch.are_deterministic_algorithms_enabled(),
        settings.fill_uninitialized_memory,
    )
    torch.use_deterministic_algorithms(True)
    settings.fill_uninitialized_memory = False
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_on)
        settings.fill_uninitialized_memory = filled


def check(result: Tensor, expected: Tensor) -> None:
    if result.shape != expected.shape:
        raise WrongAnswerError(f"the shape is {tuple(result.shape)}, not {tuple(expected.shape)}")
    if (differs := result != expected).any():
        raise WrongAnswerError(f"{int(differs.sum()):,} of {expected.numel():,} cells are wrong")


def checked_sample(call: Call, expected: Tensor, stopwatch: Stopwatch) -> Sample:
    call.reset()
    result, sample = stopwatch(call.run)
    check(result, expected)
    for found, answer in call.others():
        check(found, answer)
    result.fill_(POISON)  # the allocator may give the next call this memory, answer and all
    return sample


def trimmed_mean(times: Sequence[float]) -> float:
    dropped = math.ceil(len(times) / 8) if len(times) >= LEAST_SAMPLES else 0
    return statistics.fmean(sorted(times)[dropped : len(times) - dropped])


def time_call(
    strategy: Strategy, data: Data, key_type: torch.dtype, stopwatch: Stopwatch, *, warm_up: bool
) -> Timing:
    call = strategy.prepare(data, data.keys.to(key_type))
    expected = data.sums + call.start
    with deterministic_mode() if strategy.deterministic_mode else contextlib.nullcontext():
        if warm_up:
            checked_sample(call, expected, stopwatch)
        samples = [checked_sample(call, expected, stopwatch)]
        if (first := samples[0].microseconds) <= SLOW_US:
            count = min(max(int(BUDGET_US / first), LEAST_SAMPLES), MOST_SAMPLES)
            samples += [checked_sample(call, expected, stopwatch) for _ in range(count - 1)]
    time = trimmed_mean([sample.microseconds for sample in samples])
    times_host = 2 * sum(sample.times_host for sample in samples) > len(samples)
    return Timing(time, len(samples), times_host, key_type)


def problem_of(error: Exception) -> Problem:
    if isinstance(error, torch.cuda.OutOfMemoryError):
        return Problem("needs more memory than the GPU has free", skipped=True)
    # The first line says what is wrong. Paths are cut, since the result file names none.
    return Problem(re.sub(r"(?<!\w)/\S*/", "", str(error).partition("\n")[0]) or repr(error))


def measure_case(
    strategy: Strategy, data: Data, stopwatch: Stopwatch, before: Timing | None
) -> Timing | Problem:
    """Tries each type of key, unless an earlier round has found the fastest."""
    warm_up = not before or before.microseconds <= SLOW_US
    timings, problems = [], []
    for key_type in [before.key_type] if before else strategy.key_types:
        try:
            timings.append(time_call(strategy, data, key_type, stopwatch, warm_up=warm_up))
        except WrongAnswerError as error:
            return Problem(str(error))
        except (RuntimeError, TypeError, ValueError, IndexError) as error:
            problems.append(problem_of(error))  # some versions refuse 32-bit keys in some calls
    return min(timings, key=lambda timing: timing.microseconds) if timings else problems[-1]


def measure(
    plan: Plan, rounds: int, device: str, stopwatch: Stopwatch, wall_clock: Stopwatch
) -> Iterator[Outcome]:
    """Finishes each round before the next. Strategies on one input run back to back."""
    earlier: dict[str, Timing] = {}
    once: set[str] = set()
    for round in range(rounds):
        for input, strategies in plan:
            try:
                data = make_data(input, device)
            except RuntimeError as error:
                problem = problem_of(error)
                yield from (Outcome(input, each.name, round, problem) for each in strategies)
                continue
            clock = wall_clock if input.by_wall_time else stopwatch
            for strategy in strategies:
                case = input.case(strategy.name)
                if case in once:
                    continue
                result = measure_case(strategy, data, clock, earlier.get(case))
                if isinstance(result, Timing):
                    earlier[case] = result
                    if round == 0 and result.is_hopeless:
                        once.add(case)
                yield Outcome(input, strategy.name, round, result)
            del data  # before the next input is made
