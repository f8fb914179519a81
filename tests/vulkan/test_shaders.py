"""Reads the shaders' SPIR-V, because a run on a CPU driver does not notice a missing fence."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHADERS = sorted(
    f"{source.stem}.{variant}"
    for source in ROOT.glob("kernels/*/*.comp")
    for line in re.findall(r"^// Variants:(.*)", source.read_text(), re.MULTILINE)
    for variant in line.split()
)
PAGE = (ROOT / "docs/why-does-my-lock-hang.md").read_text()
DECLARATIONS, *EXAMPLES = re.findall(r"```glsl\n(.*?)```", PAGE, re.DOTALL)

SCOPES = {0: "cross_device", 1: "device", 2: "workgroup", 3: "subgroup", 4: "own", 5: "queue"}
SEMANTICS = {
    0x2: "acquire",
    0x4: "release",
    0x8: "acq_rel",
    0x10: "seq_cst",
    0x40: "buffer",
    0x100: "shared",
    0x2000: "available",
    0x4000: "visible",
}

# Each shader's atomics, fences and barriers as they come in its source, written as
# operation:block+order@scope. No order means relaxed, and no scope means device scope. `read` and
# `write` are plain accesses to the blocks in WATCHED. Relaxed uses of the abort word are left out.
WATCHED = {"Cells", "Pixels"}
FENCE = "fence+acq_rel+buffer"
BARRIER = "barrier+acq_rel+shared@workgroup"
LANES = "barrier+acq_rel+buffer+shared@subgroup"
ACQUIRE = "Locks+acquire+buffer+visible@queue"
RELEASE = "Locks+release+buffer+available@queue"
ORDERED = f"read:Cells+nonprivate write:Cells+nonprivate Store:{RELEASE}"
LOCK = f"CompareExchange:Locks {FENCE}"
SECTION = "read:Cells+coherent write:Cells+coherent"
UNLOCK = f"{FENCE} Exchange:Locks"
ACT = "IAdd:Computed IAdd:Effects"
CLAIM = f"Load:Flags CompareExchange:Flags {ACT}"
CACHED = "Load:shared@workgroup CompareExchange:shared IAdd:shared IAdd:Counts "
INTEGERS = "And Or Xor Exchange CompareExchange CompareExchange Load CompareExchange IAdd"
TALLY = "IAdd:Tally IAdd:Tally"
BOTH = "+acq_rel+buffer+available+visible"


def on(block, operations):
    return " ".join(f"{operation}:{block}" for operation in operations.split())


def litmus(store="Store:Words", load="Load:Words", between="", scope=""):
    """Store buffering, load buffering, and the two parties of message passing."""
    parties = [(store, load), (load, store), (store, store), (load, load)]
    start = f"IAdd:Arrived{scope} Load:Arrived{scope} {BARRIER} IAdd:Stressed{scope}"
    return " ".join([start, *(f"{first} {between} {second}" for first, second in parties)])


EXPECTED = {
    "chain.block_fence": f"Store:Chain {FENCE}@workgroup",
    "chain.device_fence": f"Store:Chain {FENCE}",
    "chain.in_global": on("Chain", "Load IAdd Exchange CompareExchange"),
    "chain.in_shared": (
        f"{BARRIER} {on('shared@workgroup', 'Load IAdd Exchange')} CompareExchange:shared {BARRIER}"
    ),
    "check.equal": f"read:Cells {TALLY}",
    "check.every": f"read:Cells {TALLY}",
    "check.fill": "write:Cells",
    "claims.act_if_named": ACT,
    "claims.claim_first": CLAIM,
    "claims.in_block": f"{BARRIER} Exchange:shared {CLAIM}",
    "claims.lock": f"Load:Flags Exchange:Locks {FENCE} Load:Flags {ACT} Store:Flags {UNLOCK}",
    "claims.optimistic": "Load:Flags IAdd:Computed CompareExchange:Flags IAdd:Effects",
    "claims.optimistic_counter": "Load:Flags IAdd:Computed IAdd:Flags IAdd:Effects",
    "claims.write_names": "Store:Flags",
    "depth_test.cas_loop": "Load:Pixels CompareExchange:Pixels",
    "depth_test.colour_if_nearest": "read:Pixels+coherent write:Pixels+coherent",
    "depth_test.least_depth": "UMin:Pixels",
    "depth_test.lock": (
        f"Load:Pixels Exchange:Locks {FENCE} "
        f"Load:Pixels write:Pixels+coherent Store:Pixels {UNLOCK}"
    ),
    "depth_test.look_then_min": "Load:Pixels UMin:Pixels",
    "depth_test.packed_min": "UMin:Pixels",
    "evict.by_reading": "",
    "histogram.global": "IAdd:Counts",
    "histogram.hot_cache": f"{BARRIER} {CACHED * 5} {BARRIER} IAdd:Counts",
    "histogram.shared": f"{BARRIER} IAdd:shared {BARRIER} IAdd:Counts",
    "histogram.shared_wide": f"{BARRIER} {'IAdd:shared ' * 3} {BARRIER} IAdd:Counts",
    "histogram.shared_windows": f"{BARRIER} {'IAdd:shared ' * 3} {BARRIER} IAdd:Counts",
    "histogram.warp_merged": "IAdd:Counts",
    "litmus.acq_rel": litmus(
        "Store:Words+release+buffer+available@queue",
        "Load:Words+acquire+buffer+visible@queue",
        scope="@queue",
    ),
    "litmus.acq_rel_fence": litmus(between=FENCE),
    "litmus.block_fence": litmus(between=f"{FENCE}@workgroup"),
    "litmus.read_modify_write": litmus(
        f"Exchange:Words{BOTH}@queue", f"Or:Words{BOTH}@queue", scope="@queue"
    ),
    "litmus.relaxed": litmus(),
    "locks.cas": f"{LOCK} {SECTION} {UNLOCK}",
    "locks.exchange": f"Exchange:{ACQUIRE} {ORDERED}",
    "locks.fenced_in_loop": f"{LOCK} {SECTION} {UNLOCK}",
    "locks.global": "IAdd:Cells",
    "locks.lanes_in_turn": f"{LOCK} {SECTION} {UNLOCK} {LANES}",
    "locks.no_lock": "read:Cells write:Cells",
    "locks.relaxed": "CompareExchange:Locks read:Cells write:Cells Exchange:Locks",
    "locks.ticket": f"IAdd:Locks@queue Load:{ACQUIRE} {ORDERED}",
    "locks.try_in_loop": f"Exchange:{ACQUIRE} {ORDERED}",
    "locks.warp_cohort": f"{LOCK} {SECTION} {UNLOCK}",
    "passes.acq_rel_block": f"IAdd:Owned{BOTH}@workgroup",
    "passes.acq_rel_device": f"IAdd:Owned{BOTH}@queue",
    "passes.global_f32": "FAddEXT:Owned",
    "passes.global_f64": "FAddEXT:Owned",
    "passes.global_i32": on("Owned", f"SMin SMax {INTEGERS}"),
    "passes.global_u32": on("Owned", f"UMin UMax {INTEGERS}"),
    "passes.global_u64": on("Owned", f"UMin UMax {INTEGERS}"),
    "passes.relaxed_block": "IAdd:Owned@workgroup",
    "passes.relaxed_device": "IAdd:Owned@queue",
    "passes.shared_f32": f"{BARRIER} FAddEXT:shared {BARRIER}",
    "passes.shared_f64": f"{BARRIER} FAddEXT:shared {BARRIER}",
    "passes.shared_u32": f"{BARRIER} IAdd:shared {BARRIER}",
    "passes.shared_u64": f"{BARRIER} IAdd:shared {BARRIER}",
    "probe.clock": "",
    "residency.count_resident": f"IAdd:Count Or:Count {BARRIER}",
    "residency.wait_for_last": f"Store:Mark Load:Mark IAdd:Count {BARRIER}",
    "scatter.cas_loop": "Load:Bits CompareExchange:Bits",
    "scatter.global": "FAddEXT:Floats",
    "select.block_merged": f"{BARRIER} IAdd:shared {BARRIER} IAdd:Count {BARRIER}",
    "select.count_tiles": f"{BARRIER} IAdd:shared {BARRIER}",
    "select.global": "IAdd:Count",
    "select.scan_tiles": f"{BARRIER} {BARRIER}",
    "select.warp_merged": "IAdd:Count",
    "select.write_tiles": f"{BARRIER} {BARRIER}",
    "select_input.check": f"Or:Seen {TALLY}",
    "select_input.fill": TALLY,
    "stream.tiles": "IAdd:Sums",
    "sums.cas_loop": f"{BARRIER} {on('Bits', 'Load CompareExchange Load CompareExchange IAdd')}",
    "sums.native": f"{BARRIER} FAddEXT:Sums FAddEXT:Sums IAdd:Bits",
    "throughput.add": "IAdd:Cells",
    "throughput.add_float": "FAddEXT:Cells",
    "throughput.add_float_returning": "FAddEXT:Cells IAdd:Sums",
    "throughput.add_returning": "IAdd:Cells IAdd:Sums",
    "throughput.load": "read:Cells+coherent IAdd:Sums",
    "throughput.store": "write:Cells",
}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compiled(glsl, folder):
    source, binary = folder / "example.comp", folder / "example.spv"
    source.write_text(glsl)
    output_of("glslangValidator", "--target-env", "vulkan1.2", "-o", binary, source)
    return binary


def in_metal(binary):
    return output_of("spirv-cross", "--msl", "--msl-version", "30200", binary)


def synchronisation(binary):
    """What `main` and the functions that it calls do, in the notation of EXPECTED."""
    text = output_of("spirv-dis", binary)
    constants = dict(re.findall(r"(%\w+) = OpConstant %u?int (\d+)", text))
    coherent = re.findall(r"OpMemberDecorate %(\w+) \d+ Coherent", text)
    functions = dict(re.findall(r"(%\w+) = OpFunction (.*?)OpFunctionEnd", text, re.DOTALL))
    blocks = dict(re.findall(r"(%\w+) = OpVariable %_ptr_StorageBuffer_(\w+)", text))
    blocks |= dict.fromkeys(re.findall(r"(%\w+) = OpVariable \S+ Workgroup", text), "shared")
    for pointer, base in re.findall(r"(%\w+) = OpAccessChain \S+ (%\w+)", text):
        blocks[pointer] = blocks.get(base)

    def order(scope, semantics):
        bits, scope = int(constants[semantics]), SCOPES[int(constants[scope])]
        names = "".join(f"+{name}" for bit, name in SEMANTICS.items() if bits & bit)
        return names if scope == "device" else f"{names}@{scope}"

    def walk(function):
        for result, op, rest in re.findall(r"(= )?\bOp(\w+)(.*)", functions[function]):
            operands = rest.split()[bool(result) :]  # without the result's type
            if op == "FunctionCall":
                yield from walk(operands[0])
            elif op == "MemoryBarrier":
                yield "fence" + order(*operands)
            elif op == "ControlBarrier":
                yield "barrier" + order(*operands[1:])
            elif op.startswith("Atomic"):
                yield f"{op.removeprefix('Atomic')}:{blocks[operands[0]]}{order(*operands[1:3])}"
            elif op in ("Load", "Store") and (block := blocks.get(operands[0])) in WATCHED:
                kind = "+coherent" * (block in coherent) + "+nonprivate" * ("NonPrivate" in rest)
                yield f"{'read' if op == 'Load' else 'write'}:{block}{kind}"

    return [step for step in walk("%main") if not re.fullmatch(r"\w+:Abort(@queue)?", step)]


@pytest.fixture(scope="module")
def shaders(build_folder):
    if not (build_folder / "shaders").is_dir():
        pytest.skip("this build has no Vulkan back end")
    return build_folder / "shaders"


def test_the_table_names_every_shader():
    assert sorted(EXPECTED) == SHADERS


@pytest.mark.parametrize("name", SHADERS)
def test_a_shader_is_valid_for_vulkan_1_2(shaders, name):
    assert output_of("spirv-val", "--target-env", "vulkan1.2", shaders / f"{name}.spv") == ""


@pytest.mark.parametrize("name", EXPECTED)
def test_a_shader_has_the_scope_and_order_that_its_name_claims(shaders, name):
    assert synchronisation(shaders / f"{name}.spv") == EXPECTED[name].split()


def test_the_portable_lock_keeps_its_coherent_data_and_fences_in_metal(shaders, tmp_path):
    # An old SPIRV-Cross accepts any Metal version, so ask it for the two features themselves.
    probe = """#version 460
        layout(binding = 0) coherent buffer Probe { uint word; };
        void main() { word = 1; memoryBarrierBuffer(); }"""
    known = in_metal(compiled(probe, tmp_path))
    if "coherent" not in known or "atomic_thread_fence" not in known:
        pytest.skip("this spirv-cross is too old to write Metal 3.2's coherent buffers and fences")

    metal = in_metal(shaders / "locks.fenced_in_loop.spv")
    assert set(re.findall(r"(coherent )?device Cells&", metal)) == {"coherent "}
    fence = "atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device)"
    steps = re.findall(r"atomic_thread_fence\(.*\)|atomic_\w*exchange|\w+_barrier", metal)
    assert steps == ["atomic_compare_exchange", fence, fence, "atomic_exchange"]


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_a_glsl_example_of_the_lock_page_compiles(number, tmp_path):
    example = EXAMPLES[number]
    binary = compiled(example if "#version" in example else DECLARATIONS + example, tmp_path)
    assert output_of("spirv-val", "--target-env", "vulkan1.2", binary) == ""
