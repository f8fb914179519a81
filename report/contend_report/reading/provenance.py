"""How a Contend run was made, as far as that decides what it may be used for."""

from dataclasses import dataclass

from ..model import UNKNOWN_COMMIT
from .fields import Fields


@dataclass(frozen=True)
class Provenance:
    gpu_name: str  # empty for a CPU run
    card: str  # a hash that tells cards of one model apart; empty if the file does not say
    method: int
    peak_clock_mhz: float  # 0 if the file does not say
    device_option: str  # what --device takes to measure there again
    commit: str
    build_digest: str  # of the program itself; empty if the file does not say
    dirty: bool
    build_type: str
    preset: str
    filtered: bool
    shared: bool  # another process was using the card
    throttle_reasons: tuple[str, ...]


def read_provenance(context: Fields) -> Provenance:
    on_gpu = context.text("device", "gpu") == "gpu"
    return Provenance(
        gpu_name=context.text("gpu_name") if on_gpu else "",
        card=context.text("card", ""),
        method=context.optional_count("method") or 1,
        peak_clock_mhz=context.optional_number("peak_sm_clock_mhz") or 0,
        device_option=str(context.optional_count("device_index") or 0) if on_gpu else "cpu",
        commit=context.text("commit", "") or UNKNOWN_COMMIT,
        build_digest=context.text("build_digest", ""),
        dirty=context.flag("dirty"),
        build_type=context.text("build_type", "") or "unknown",
        preset=context.text("preset", ""),
        filtered=context.flag("filtered"),
        shared=bool(context.optional_count("other_processes")),
        throttle_reasons=context.texts("throttle_reasons", required=False),
    )
