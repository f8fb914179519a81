"""Reads the machine code that RADV, Mesa's driver for AMD, makes of the shaders without a GPU."""

import re
import subprocess
from pathlib import Path

import pytest

SHADERS = sorted(
    f"{source.stem}.{variant}"
    for source in Path(__file__).parents[2].glob("kernels/*/*.comp")
    for line in re.findall(r"^// Variants:(.*)", source.read_text(), re.MULTILINE)
    for variant in line.split()
)

# Per chip: the flags of a load that bypasses the caches of a compute unit, and the wait for stores.
CHIPS = {
    "vega10": ("glc", "s_waitcnt vmcnt(0)"),
    "navi21": ("glc dlc", "s_waitcnt_vscnt null, 0x0"),
}

# AMD's names for a SPIR-V atomic on a buffer, and on shared memory up to the width.
MNEMONICS = {
    "IAdd": ("add", "add_u"),
    "FAddEXT": ("add_f32", "add_f"),
    "And": ("and", "and_b"),
    "Or": ("or", "or_b"),
    "Xor": ("xor", "xor_b"),
    "UMin": ("umin", "min_u"),
    "UMax": ("umax", "max_u"),
    "SMin": ("smin", "min_i"),
    "SMax": ("smax", "max_i"),
    "Exchange": ("swap", "wrxchg_b"),
    "CompareExchange": ("cmpswap", "cmpst_b"),
}

pytestmark = pytest.mark.parametrize("chip", CHIPS)


@pytest.fixture
def spirv(build_folder):
    def disassembled(name):
        command = ["spirv-dis", build_folder / f"shaders/{name}.spv"]
        return subprocess.check_output(command, text=True)

    return disassembled


@pytest.fixture
def isa(build_folder, driver, chip):
    """Compiles the named shaders, and gives each one's instructions."""

    def compiled(names, choices=1):
        done = driver("radv")(
            choices,
            *(build_folder / f"shaders/{name}.spv" for name in names),
            program="tests/print_isa",
            RADV_FORCE_FAMILY=chip,
            MESA_SHADER_CACHE_DISABLE="true",
            VK_LOADER_DEBUG="error",  # names a missing library
        )
        if done.returncode == 77:
            pytest.skip(f"RADV does not start here: {done.stderr}")
        started = re.findall(r"^== (.*)", done.stdout, re.MULTILINE)
        assert done.returncode == 0, f"{started[-1:]}: {done.stderr}"
        texts = re.split(r"^== .*", done.stdout, flags=re.MULTILINE)[1:]
        return {
            name: [line.split(";")[0].strip() for line in text.splitlines()]
            for name, text in zip(names, texts, strict=True)
        }

    return compiled


def atomics_in_spirv(text):
    """The instructions that its read-modify-write atomics should become."""
    pointers = dict(re.findall(r"(%\w+) = Op\w+ %_ptr_(StorageBuffer|Workgroup)_", text))
    for operation, kind, pointer in re.findall(r"= OpAtomic(?!Load)(\w+) (%\w+) (%\w+)", text):
        on_buffer, on_shared = MNEMONICS[operation]
        wide = kind in ("%ulong", "%long")
        if pointers[pointer] == "Workgroup":
            yield f"ds_{on_shared}{64 if wide else 32}"
        else:
            yield f"atomic_{on_buffer}{'_x2' * wide}"


def needs_a_newer_chip(text):
    """These chips add only 32-bit floats, and only in shared memory. RADV aborts on other adds."""
    capabilities = re.findall(r"OpCapability (\w+)", text)
    return "AtomicFloat64AddEXT" in capabilities or (
        "AtomicFloat32AddEXT" in capabilities and "atomic_add_f32" in atomics_in_spirv(text)
    )


def atomics_in_isa(lines):
    for line in lines:
        if found := re.match(r"(?:buffer|global)_(atomic_\w+)", line):
            yield found[1]
        elif found := re.match(r"ds_(?!read|write|swizzle|b?permute)\w+", line):
            yield found[0].replace("_rtn", "")


def lock_steps(lines, chip):
    """Its loads, stores, exchanges, and waits for stores, in the order of the code."""
    bypass, wait = CHIPS[chip]
    steps = []
    for line in lines:
        if re.match(r"(buffer|s_buffer|global)_load", line):
            steps.append("bypassing_load" if line.endswith(bypass) else "cached_load")
        elif found := re.match(r"(?:buffer|global)_(?:atomic_)?(store|swap)", line):
            steps.append(found[1])
        elif line.startswith(wait):
            steps.append("wait")
    return " ".join(steps)


def test_every_shader_compiles_and_keeps_its_atomics(isa, spirv):
    texts = {name: spirv(name) for name in SHADERS}
    expected = {
        name: set(atomics_in_spirv(text))
        for name, text in texts.items()
        if not needs_a_newer_chip(text)
    }
    # A specialization constant chooses among up to ten operations in these.
    choosing = [name for name in expected if "SpecId 2" in texts[name]]
    found = isa(expected) | isa(choosing, choices=10)
    assert {name: set(atomics_in_isa(lines)) for name, lines in found.items()} == expected


def test_a_lock_bypasses_the_cache_and_waits_for_its_stores_before_it_unlocks(isa, spirv, chip):
    names = {"locks.try_in_loop", "locks.fenced_in_loop", "locks.ticket"}
    names |= {"claims.lock", "depth_test.lock"}
    names |= {
        name
        for name in SHADERS
        if name.startswith("locks.") and re.search("OpMemoryBarrier|NonPrivate", spirv(name))
    }
    for name, lines in isa(sorted(names)).items():
        steps = lock_steps(lines, chip)
        assert set(re.findall(r"\w+_load", steps)) == {"bypassing_load"}, name
        # The last write is the unlock.
        assert re.search(r"store wait (store|swap)(?!.*(store|swap))", steps), name


def test_the_relaxed_lock_does_neither(isa, chip):
    steps = lock_steps(isa(["locks.relaxed"])["locks.relaxed"], chip)
    assert set(re.findall(r"\w+_load", steps)) == {"cached_load"}
    assert "store swap" in steps


def test_the_add_that_measures_throughput_is_not_merged_across_lanes(isa):
    lines = isa(["throughput.add"])["throughput.add"]
    # To merge adds, the compiler counts or sums the lanes, and then picks one of them.
    across_lanes = re.compile(r"bcnt|s_ff1|v_read\w*lane|_dpp|permlane|ds_swizzle")
    assert list(filter(across_lanes.search, lines)) == []
