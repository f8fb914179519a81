"""The headers work in shared libraries, and with the flags of PyTorch's extensions."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "two_libraries"
KERNELS = Path(__file__).parents[2] / "kernels"
NVCC = [os.environ.get("CUDACXX", "nvcc"), "-std=c++17", "-Werror=all-warnings", f"-I{KERNELS}"]
NO_GPU = 77
# The loader prefers the first library's symbols, and -O0 inlines none of them away.
LIBRARIES = {"first": "-O0", "second": "-O3"}
# CUDA 13 hides kernels by itself. These turn that off, as it is in CUDA 12.
HIDING_OPTIONS = ["--static-global-template-stub", "--device-entity-has-hidden-visibility"]

PRIVATE_FUNCTOR = """
#include <contend/select.cuh>

namespace {
struct IsZero {
  __device__ bool operator()(int item) const { return item == 0; }
};
}

cudaError_t zeros(std::size_t& bytes, int* items, std::int64_t* count) {
  return contend::select_if(nullptr, bytes, items, 1, items + 1, count, IsZero{});
}
"""

SUMS_OF_16_BITS = """
template <class T>
__global__ void add_in_a_kernel(T* sum, T value) { contend::warp_add(sum, value); }

template <class T>
cudaError_t add(std::size_t& bytes, const int* keys, const T* values, T* sums) {
  add_in_a_kernel<<<1, 1>>>(sums, *values);
  const cudaError_t status = contend::scatter_add(nullptr, bytes, keys, values, 1, sums, 1);
  if (status != cudaSuccess) return status;
  return contend::scatter_add_rows(nullptr, bytes, keys, values, 1, sums, 1, 8);
}

template cudaError_t add(std::size_t&, const int*, const __half*, __half*);
template cudaError_t add(std::size_t&, const int*, const __nv_bfloat16*, __nv_bfloat16*);
"""

# Both kernels may have fewer registers than the library's rare paths would take by themselves.
FEW_REGISTERS = """
#include <contend/mutex.cuh>
#include <contend/delegated_mutex.cuh>
#include <contend/histogram.cuh>

__global__ void __launch_bounds__(1024, 2) count(contend::mutex* guard, int* sum) {
  guard->with_lock([&] { ++*sum; });
}

cudaError_t count(std::size_t& bytes, const float* samples, unsigned* counts) {
  return contend::histogram(nullptr, bytes, samples, 1, counts, contend::even_bins{100, 0, 1});
}

int main() {}
"""


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    """Holds both libraries, and a program that links them."""
    folder = tmp_path_factory.mktemp("two_libraries")
    known = run(NVCC[0], "--help").stdout
    options = ["-arch=compute_75", "-shared", "-Xcompiler=-fPIC"]
    options += [f"{option}=false" for option in HIDING_OPTIONS if option in known]

    def build(name):
        library = folder / f"lib{name}.so"
        own = [LIBRARIES[name], f"-DENTRY={name}", "-o", library]
        run(*NVCC, *options, *own, SOURCES / "library.cu")
        return library

    with ThreadPoolExecutor() as pool:
        libraries = list(pool.map(build, LIBRARIES))
    run(os.environ.get("CXX", "c++"), SOURCES / "main.cpp", *libraries, "-o", folder / "program")
    return folder


def names_to_hide():
    """Kernels, functions that return cudaError_t, and whatever else is marked as hidden.

    They come from the headers, because a symbol tells its return type only if it is a template's.
    """
    text = "".join(header.read_text() for header in KERNELS.glob("contend/**/*.cuh"))
    text = re.sub(r"//.*|#define.*|__launch_bounds__\((?:[^()]|\([^()]*\))*\)", "", text)
    before_name = r"\bcudaError_t|__global__\s+void|CONTEND_HIDDEN\b[^(;{]*?"
    return set(re.findall(rf"(?:{before_name})\s+(\w+)\(", text))


def names_in(listing):
    """Those of Contend's names to hide that are among the symbols that nm has listed."""
    lines = "\n".join(line for line in listing.splitlines() if "contend::" in line)
    return names_to_hide() & set(re.findall(r"(?:contend|detail|>)::(\w+)[<(]", lines))


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_exports_no_kernel_and_nothing_that_calls_the_runtime(run, folder, name):
    exported = run("nm", "-DC", "--defined-only", folder / f"lib{name}.so").stdout
    assert f" T {name}\n" in exported
    assert names_in(exported) == set()
    assert re.findall(r"cudaError contend::.*", exported) == []


def test_the_search_for_exports_finds_the_same_symbols_where_they_are_hidden(run, folder):
    found = names_in(run("nm", "-C", folder / "libfirst.so").stdout)
    assert found >= {"histogram", "scatter_add", "select_if", "run", "launch_resident"}
    assert found >= {"launch", "current_device", "usable_sms", "work_off", "select_tiles"}


def test_two_libraries_in_one_program_both_get_right_answers(run, folder):
    done = run(folder / "program", status=None)
    if done.returncode == NO_GPU and os.environ.get("CONTEND_REQUIRE_GPU") != "1":
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines() == ["first is right", "second is right"]


def test_a_functor_in_an_unnamed_namespace_brings_no_warning(run, tmp_path):
    (tmp_path / "select.cu").write_text(PRIVATE_FUNCTOR)
    assert run(*NVCC, "-arch=compute_75", "-c", "select.cu", cwd=tmp_path).stderr == ""


def test_separate_compilation_keeps_to_a_kernels_registers(run, tmp_path):
    (tmp_path / "count.cu").write_text(FEW_REGISTERS)
    run(*NVCC, "-arch=sm_80", "-rdc=true", "count.cu", cwd=tmp_path)


def test_16_bit_sums_compile_without_their_operators_and_conversions(run, tmp_path):
    headers = sorted(KERNELS.glob("contend/*.cuh"))
    includes = "".join(f"#include <contend/{header.name}>\n" for header in headers)
    (tmp_path / "sums.cu").write_text(includes + SUMS_OF_16_BITS)
    absent = ["HALF_OPERATORS", "HALF_CONVERSIONS", "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"]
    options = [f"-D__CUDA_NO_{what}__" for what in absent]
    # The oldest and the newest path. PTX is enough, and compiles sooner.
    options += [f"-gencode=arch=compute_{sm},code=compute_{sm}" for sm in (75, 90)]
    run(*NVCC, *options, "-c", "sums.cu", cwd=tmp_path)
    assert "add_in_a_kernel<__nv_bfloat16>" in run("nm", "-C", tmp_path / "sums.o").stdout
