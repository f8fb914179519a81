"""The strategies' titles, such as `atomicAdd` for `global`, for old files that do not give them.

They match the declarations, so that old and new runs can share a table. Do not add a new strategy.
"""

from collections.abc import Mapping

Names = Mapping[str, Mapping[str, str]]  # by family and strategy

_SAFE_LOCKS = {
    "try_in_loop": "work inside the loop",
    "lanes_in_turn": "lanes in turn",
    "warp_cohort": "one lock per warp",
}
_ADDS = {"global": "atomicAdd", "cas_loop": "compare-and-swap loop", "ceiling": "streaming only"}
_CUDA: Names = {
    "atomics": {
        "global": "atomic, result unused",
        "global_returning": "atomic, result used",
        "store": "plain store",
        "load": "plain load",
        "ordered": "atomic with an order",
        "warp_merged": "contend::warp_add",
        "libcudacxx": "cuda::atomic_ref",
        "bulk": "cp.reduce.async.bulk",
    },
    "barrier": {
        "central": "one counter",
        "tree": "tree of counters",
        "cooperative_groups": "grid_group::sync",
        "relaunch": "launch per step",
        "graph": "CUDA graph",
        "tuned": "contend::grid_barrier",
    },
    "claim": {
        "optimistic": "compute, then claim",
        "optimistic_counter": "compute, then count",
        "claim_first": "claim, then compute",
        "lock": "lock per target",
        "in_block": "claim per block",
        "two_kernels": "two kernels",
        "cas_loop": "compare-and-swap loop",
        "packed_min": "64-bit atomicMin",
        "look_then_min": "load, then atomicMin",
    },
    "histogram": {
        "global": "atomicAdd",
        "warp_merged": "contend::warp_add",
        "run_merged": "merged runs",
        "shared": "shared-memory copy",
        "shared_wide": "shared copy, wide loads",
        "ceiling": "streaming only",
        "sort_runs": "CUB's sort and count",
        "lane_private": "copy per lane",
        "packed": "16-bit counters",
        "packed_runs": "16-bit counters, merged runs",
        "packed_halves": "16-bit counters, two blocks",
        "hot_cache": "cache of hot keys",
        "partitioned": "partition, then count",
        "cluster": "copy per cluster",
        "cub": "CUB with int levels",
        "cub_float": "CUB with float levels",
        "tuned": "contend::histogram",
    },
    "latency": {
        "chain": "dependent operations",
        "fence": "store and fence",
        "ping_pong": "round trip",
        "host_ping_pong": "round trip to the CPU",
    },
    "mutex": {
        **_SAFE_LOCKS,
        "cas": "atomicCAS spinlock",
        "exchange": "exchange spinlock",
        "ticket": "ticket lock",
        "relaxed": "lock without fences",
        "mcs": "MCS lock",
        "block_cohort": "one lock per block",
        "global": "atomicAdd, no lock",
        "test_first": "test-and-test-and-set",
        "back_off": "spinlock with back-off",
        "libcudacxx": "cuda::binary_semaphore",
        "libcudacxx_try": "semaphore's try_acquire",
        "tuned": "contend::mutex::with_lock",
        "tuned_plain": "contend::mutex::lock",
        "tuned_block": "with_lock(whole_block)",
        "tuned_delegated": "contend::delegated_mutex",
        "tuned_fair": "contend::fair_mutex",
    },
    "ordering": {
        "relaxed": "no fence",
        "block_fence": "block-scope fence",
        "acq_rel": "release and acquire",
        "acq_rel_fence": "acquire-release fence",
        "read_modify_write": "read-modify-writes",
        "seq_cst_fence": "__threadfence",
    },
    "progress": {
        **_SAFE_LOCKS,
        "no_lock": "no lock",
        "spin_then_work": "spin, then work",
        "no_fences": "lock without fences",
        "hand_made_barrier": "hand-written barrier",
        "census": "count of resident blocks",
        "one_waits_for_last": "one block waits",
        "all_wait_for_last": "all blocks wait",
    },
    "queue": {
        "own_flag": "thread per task",
        "persistent": "persistent threads",
        "persistent_warp": "persistent warps",
        "stealing": "work stealing",
        "relaunch": "launch per level",
        "grid_sync": "grid_group::sync",
        "tuned": "contend::work_queue",
    },
    "reduce": {
        **_ADDS,
        "warp_sum": "atomicAdd per warp",
        "block_sum": "atomicAdd per block",
        "libcudacxx": "cuda::binary_semaphore",
        "cub": "CUB",
        "cub_vector": "CUB on float4",
    },
    "rows": {
        "global": "atomicAdd",
        "global_vector": "16-byte atomicAdd",
        "global_vector_long": "16-byte atomicAdd, 64 rows",
        "bulk_reduce": "cp.reduce.async.bulk",
        "tuned": "contend::scatter_add_rows",
        "tuned_deterministic": "scatter_add_rows<summation::deterministic>",
        "ceiling": "streaming only",
    },
    "scatter": {
        **_ADDS,
        "global_paired": "atomicAdd on pairs",
        "lock": "lock per cell",
        "warp_merged": "contend::warp_add",
        "sort_reduce": "CUB's sort and reduce",
        "fixed_point": "fixed-point atomicAdd",
        "tuned": "contend::scatter_add",
        "tuned_deterministic": "scatter_add<summation::deterministic>",
    },
    "select": {
        "global": "atomicAdd append",
        "warp_merged": "contend::warp_append",
        "block_merged": "append per block",
        "scan": "three-pass scan",
        "ceiling": "streaming only",
        "cub": "CUB",
        "tuned": "contend::select_if",
        "tuned_ordered": "contend::select_if, stable",
    },
    "semaphore": {
        "cas": "compare-and-swap semaphore",
        "ticket": "ticket semaphore",
        "libcudacxx": "cuda::counting_semaphore",
    },
    "spinners": {"alone": "worker alone", "spin": "others spin", "sleep": "others sleep"},
    "token": {
        "plain": "spin on a plain load",
        "volatile": "spin on a volatile load",
        "cas": "spin on atomicCAS",
        "acquire": "spin on an acquire load",
        "acquire_sleep": "acquire load and sleep",
        "libcudacxx": "cuda::atomic_ref::wait",
        "relaunch": "launch per column",
        "pipeline": "pipeline of blocks",
        "scan": "scan per row",
    },
}

# Only where a title differs from CUDA's.
_VULKAN: Names = {
    "histogram": {"tuned": "Contend's shader", "warp_merged": "merged per warp"},
    "mutex": {"cas": "compare-and-swap spinlock", "fenced_in_loop": "portable lock"},
    "select": {"warp_merged": "append per warp"},
}

_TORCH_ADDS = {
    "tuned": "contend.index_add",
    "tuned_deterministic": "contend.index_add, deterministic",
    "torch_index_add": "index_add_",
    "torch_index_add_deterministic": "index_add_, deterministic",
    "torch_scatter_add": "scatter_add_",
    "torch_index_put": "index_put_",
    "torch_embedding_backward": "Embedding's backward",
    "torch_bincount": "torch.bincount",
}
_PYTORCH: Names = {
    "histogram": {
        **_TORCH_ADDS,
        "tuned": "contend.bincount",
        "torch_histc": "torch.histc",
        "torch_histc_float": "torch.histc on floats",
        "torch_unique": "torch.unique",
    },
    "scatter": _TORCH_ADDS,
    "rows": _TORCH_ADDS,
}

_CPU: Names = {
    "host": {
        "atomic": "std::atomic_ref",
        "mutex": "std::mutex",
        "false_sharing": "counters in one cache line",
        "padded": "padded counters",
        "private": "copy per thread",
    }
}

# The first table that has a strategy names it.
_BY_BACKEND = {"cuda": (_CUDA,), "vulkan": (_VULKAN, _CUDA), "pytorch": (_PYTORCH,)}


def known_title(backend: str, family: str, strategy: str) -> str:
    """Empty if the strategy had none."""
    tables = (names.get(family, {}) for names in (*_BY_BACKEND.get(backend, ()), _CPU))
    return next((table[strategy] for table in tables if strategy in table), "")


# What a peer with several calls is called as a whole, by back end and peer.
_PEERS = {
    ("cuda", "cub"): "CUB's best call",
    ("cuda", "global"): "the best atomic kernel",
    ("cuda", "libcudacxx"): "the semaphore's best call",
}


def peer_title(backend: str, peer: str) -> str:
    """For the fastest of a peer's calls. Empty if there is no better name than the peer's own."""
    return "PyTorch's best call" if backend == "pytorch" else _PEERS.get((backend, peer), "")
