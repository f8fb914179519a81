"""The tracer patches only kernels in which it finds atomics, so it must agree with nvdisasm."""

import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "profile/instructions.cu"


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def first_of_each_generation():
    known = sorted(map(int, re.findall(r"sm_(\d+)", output_of("nvcc", "--list-gpu-code"))))
    return sorted({sm // 10: sm for sm in reversed(known) if sm >= 75}.values())


@pytest.mark.parametrize("sm", first_of_each_generation())
def test_the_tracer_finds_the_functions_in_which_nvdisasm_shows_atomics(build_folder, tmp_path, sm):
    cubin = tmp_path / "code.cubin"
    output_of("nvcc", "-cubin", "-rdc=true", f"-arch=sm_{sm}", SOURCE, "-o", cubin)
    shown = {}
    for part in output_of("nvdisasm", "-c", cubin).split("//--------------------- .text.")[1:]:
        opcodes = " ".join(re.findall(r"\*/\s+(?:@\S+ )?([\w.]+)", part))
        patterns = r"\b(ATOM[GS]?|REDG?)\b", r"\b(SURED|UBLKRED|UTMAREDG|REDAS)\b"
        patterns += (r"\b(ATOMG?|MEMBAR|CCTL|LDG?\.\S*STRONG)\b",)
        facts = ["STO_CUDA_ENTRY" in part, *(re.search(each, opcodes) for each in patterns)]
        shown[part.split()[0]] = [str(int(bool(fact))) for fact in facts]
    lines = map(str.split, output_of(build_folder / "tests/list_atomics", cubin).splitlines())
    assert {name: facts for name, _, *facts in lines} == shown
    kinds = {"".join(facts) for facts in shown.values()}
    assert kinds >= {"1100", "1101", "1000", "1001", "1010", "0101"}


def test_a_cubin_that_is_cut_short_has_no_functions(build_folder, tmp_path):
    cubin = tmp_path / "code.cubin"
    output_of("nvcc", "-cubin", SOURCE, "-o", cubin)
    cubin.write_bytes(cubin.read_bytes()[:1000])
    assert output_of(build_folder / "tests/list_atomics", cubin) == ""
