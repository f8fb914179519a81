"""Disassembles the built kernels: each must issue what its name claims, as often as written."""

import re
import subprocess
from collections import Counter, defaultdict

import pytest

UPDATES_PER_THREAD = 16
CELLS_PER_THREAD = 4
CHAIN_LINKS = 16
OPCODES = {
    "Add": "ADD",
    "Sub": "ADD",
    "Min": "MIN",
    "Max": "MAX",
    "And": "AND",
    "Or": "OR",
    "Xor": "XOR",
    "Inc": "INC",
    "Exchange": "EXCH",
    "Cas": "CAS",
    "FailingCas": "CAS",
    "CasLoop": "CAS",
}
INTEGERS = {"int", "unsigned int", "unsigned long long"}
NEEDS_SM = {"float2": 90, "float4": 90, "u128": 90, "__nv_bfloat16": 80, "__nv_bfloat162": 80}
NEEDS_SM["AddToFour"] = 90


class Kernel:
    def __init__(self, sm, name, text):
        self.sm = sm
        self.name = name
        self.template, _, arguments = name.partition("<")
        self.arguments = [argument.strip() for argument in arguments.rstrip(">").split(",")]
        self.code = [
            (int(at, 16), rest) for at, rest in re.findall(r"/\*([0-9a-f]{4,})\*/\s+([^;]+);", text)
        ]

    def __repr__(self):
        return f"{self.name} for sm_{self.sm}"

    def places(self, opcode):
        return [at for at, rest in self.code if re.search(rf"(^|\s){opcode}", rest)]

    def loops(self):
        jumps = [(at, re.search(r"BRA.* (0x[0-9a-f]+)", rest)) for at, rest in self.code]
        return [(int(to[1], 16), at) for at, to in jumps if to and int(to[1], 16) < at]

    def most_in_a_loop(self, opcode):
        places = self.places(opcode)
        return max((sum(a <= at <= b for at in places) for a, b in self.loops()), default=0)


def disassemble(build_folder, source):
    (path,) = build_folder.glob(f"benchmarks/**/contend_families_objects.dir/**/{source}.cu.o")
    listing = subprocess.check_output(["cuobjdump", "-sass", path], text=True)
    listing = subprocess.check_output(["c++filt"], input=listing, text=True)
    listing = re.sub(r"contend::bench::|\(cuda::[\w:]+\)|void ", "", listing)
    kernels = defaultdict(list)
    for sm, code in re.findall(r"code for sm_(\d+)(.*?)(?=code for sm_|\Z)", listing, re.DOTALL):
        for function in code.split("Function : ")[1:]:
            kernel = Kernel(int(sm), function.partition("(")[0].strip(), function)
            kernels[kernel.template].append(kernel)
    return kernels


@pytest.fixture(scope="module")
def kernels(build_folder):
    """Finds the kernels of one template that the architectures built for can have."""
    found = disassemble(build_folder, "atomics") | disassemble(build_folder, "latency")

    def of(template):
        chosen = [
            kernel
            for kernel in found[template]
            if all(kernel.sm >= NEEDS_SM.get(argument, 0) for argument in kernel.arguments)
        ]
        assert chosen, template
        return chosen

    return of


def test_shared_cells_get_every_update_as_the_instruction_named(kernels):
    claims = {
        "AddAndForget": r"REDG?\.E\.ADD",
        "AddByHand": r"REDG?\.E\.ADD",
        "AddAndRead": r"ATOMG\.E\.ADD",
        "AddToFour": r"REDG\.E\.ADD\.F32x4",
        "AddOneByRetrying": r"ATOMG\.E\.CAS",
        "PlainStore": r"STG\.",
        "PlainLoad": r"LDG\.",
    }
    for kernel in kernels("update_cells"):
        operation = kernel.arguments[0]
        # warp_add has three paths that merge, and three that add directly.
        paths = 6 if operation == "AddByHand" else 1
        assert len(kernel.places(claims[operation])) == paths * UPDATES_PER_THREAD, kernel


def test_the_compiler_merges_only_integer_adds_to_a_visible_address(kernels):
    for kernel in kernels("update_cells"):
        operation, value, address = kernel.arguments
        if operation == "AddAndForget":
            merged = bool(kernel.places(r"VOTEU?\."))
            assert merged == (value in INTEGERS and address == "VisiblyUniform"), kernel


def test_owned_cells_keep_the_instruction_named_inside_their_loop(kernels):
    seen = Counter()
    for kernel in kernels("passes_in_global"):
        operation, value, used = kernel.arguments[0], *kernel.arguments[-2:]
        seen[operation] += 1
        if operation not in OPCODES:
            claim = r"(ATOM|RED)G?\.E\.ADD"  # cuda::atomic_ref's
        elif value.startswith("__"):
            claim = r"(ATOM|RED)G?\.E\.(ADD|CAS)"  # 16-bit floats: it depends on the toolkit
        elif operation in {"Min", "Max"} and value not in INTEGERS:
            claim = r"ATOMG?\.E\.CAS"
        elif used == "true" or OPCODES[operation] in {"EXCH", "CAS"}:
            claim = rf"ATOMG\.E\.{OPCODES[operation]}"
        else:
            claim = rf"REDG?\.E\.{OPCODES[operation]}"
        assert kernel.most_in_a_loop(claim) >= 4 * CELLS_PER_THREAD, kernel
    assert set(OPCODES) <= set(seen)


def test_shared_memory_adds_are_native_for_32_bit_integers_and_else_loops(kernels):
    for kernel in kernels("passes_in_shared"):
        native = kernel.arguments[1] in {"int", "unsigned int"}
        claim = r"ATOMS\.(ADD|POPC\.INC)" if native else r"ATOM(S|\.E)\.(CAS|ADD\.F16)"
        assert kernel.most_in_a_loop(claim) >= 4 * CELLS_PER_THREAD, kernel


def test_only_an_order_above_relaxed_brings_a_fence(kernels):
    for kernel in kernels("passes_in_global"):
        ordered = re.match(r"passes_in_global<(DefaultAdd|OrderedAdd<[1-9])", kernel.name)
        assert bool(kernel.places("MEMBAR")) == bool(ordered), kernel


@pytest.mark.parametrize(
    ("template", "load", "atomic"),
    [("chain_in_global", r"LDG\.", r"ATOMG\.E\."), ("chain_in_shared", "LDS", r"ATOMS\.")],
)
def test_a_chain_keeps_every_link(kernels, template, load, atomic):
    for kernel in kernels(template):
        operation = kernel.arguments[0].removeprefix("LinkBy")
        claim = load if operation == "Load" else atomic + OPCODES[operation]
        assert kernel.most_in_a_loop(claim) >= CHAIN_LINKS, kernel


def test_each_store_keeps_its_fence(kernels):
    for kernel in kernels("store_and_fence"):
        assert kernel.most_in_a_loop("MEMBAR") == kernel.most_in_a_loop(r"STG\.") > 0, kernel


def test_a_delegate_loads_and_stores_for_each_section(build_folder):
    found = disassemble(build_folder, "joined_waiting")["run_sections"]
    delegates = [kernel for kernel in found if kernel.arguments == ["false", "DelegatedLock"]]
    assert delegates
    for kernel in delegates:
        # The delegate runs its sections in unrolled groups of 16.
        assert kernel.most_in_a_loop(r"LDG\.E\.64") >= 16, kernel
        assert kernel.most_in_a_loop(r"STG\.E\.64") >= 16, kernel
