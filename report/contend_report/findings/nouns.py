"""How a sentence names a strategy. Text in backticks is code."""

import re

from ..model import Family

# Only for the strategies whose name in a table does not read well in a sentence.
_NOUNS = {
    "claim": {
        "optimistic": "computing before the claim",
        "optimistic_counter": "computing before an `atomicAdd`",
        "claim_first": "claiming first",
        "in_block": "claiming once per block",
        "two_kernels": "a pair of kernels",
        "lock": "a lock",
        "cas_loop": "a compare-and-swap loop",
        "packed_min": "`atomicMin` alone",
        "look_then_min": "a load before `atomicMin`",
    },
    "histogram": {
        "cub": "CUB with integer levels",
        "cub_float": "CUB with float levels",
        "shared": "a copy in shared memory",
        "warp_merged": "merging per warp",
        "run_merged": "merging runs",
    },
    "mutex": {
        "ticket": "a ticket lock",
        "libcudacxx_try": "the semaphore's `try_acquire`",
        "try_in_loop": "working inside the retry loop",
        "fenced_in_loop": "the portable lock",
        "lanes_in_turn": "one contender per warp",
        "warp_cohort": "locking once per warp",
        "block_cohort": "locking once per block",
    },
    "progress": {
        "spin_then_work": "spinning and then working",
        "try_in_loop": "working inside the loop",
        "lanes_in_turn": "one contender per warp",
        "warp_cohort": "locking once per warp",
    },
    "queue": {"relaunch": "one launch per level", "own_flag": "one thread per task"},
    "reduce": {
        "libcudacxx": "a lock (`cuda::binary_semaphore`)",
        "cas_loop": "a compare-and-swap loop",
        "warp_sum": "summing per warp",
        "block_sum": "summing per block",
    },
    "rows": {
        "tuned_deterministic": "its deterministic form",
        "torch_index_add_deterministic": "PyTorch's deterministic `index_add_`",
    },
    "scatter": {"cas_loop": "a compare-and-swap loop"},
    "select": {
        "global": "a plain atomic append",
        "warp_merged": "appending per warp",
        "block_merged": "appending per block",
        "scan": "a three-pass scan",
        "cub": "CUB's scan",
        "tuned_ordered": "`select_if<order::stable>`",
    },
    "token": {
        "scan": "a scan",
        "pipeline": "a pipeline",
        "relaunch": "one launch per column",
        "acquire": "waiting for a token",
    },
}
_CODE = re.compile(r"\S*(::|_|\.|[a-z][A-Z])\S*")


def noun(family: Family, strategy: str) -> str:
    if known := _NOUNS.get(family.name, {}).get(strategy):
        return known
    title = family.strategy(strategy).title
    if _CODE.fullmatch(title):
        return f"`{title}`"
    return title if title[0].isupper() else f"“{title}”"
