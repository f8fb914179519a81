"""The code on the front page is real."""

import ast
import inspect
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from contend_report.site.answers.snippets import snippets_of

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "report/contend_report/site"
ATOMIC = "cuda::atomic_ref<int, cuda::thread_scope_device>"
OTHER_VARIABLES = {"store_then_load": f"{ATOMIC} mine, {ATOMIC} theirs"}
SHADER = """#version 460
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Lock { uint word; };
layout(binding = 1) coherent buffer Data { uint counter; };
"""


def cuda_program():
    """Each snippet, with what snippet_context.cuh declares."""
    parts = [f'#include "{Path(__file__).with_name("snippet_context.cuh")}"']
    for name, snippet in snippets_of("cuda").items():
        if snippet.code.startswith(("struct", "using Queue")):
            parts.append(snippet.code)
        elif "stream" in snippet.code:
            parts.append(f"namespace host {{ void call_{name}() {{\n{snippet.code}\n}} }}")
        else:
            variables = OTHER_VARIABLES.get(name, "")
            body = f"\n{snippet.code}\n"
            parts.append(f"namespace gpu {{ __global__ void call_{name}({variables}) {{{body}}} }}")
    return "\n".join(parts)


def test_the_cuda_code_compiles_against_the_library(tmp_path):
    if not (nvcc := shutil.which(os.environ.get("CUDACXX", "nvcc"))):
        pytest.skip("nvcc is not installed")
    source = tmp_path / "snippets.cu"
    source.write_text(cuda_program(), "utf-8")
    flags = ["-std=c++17", "-Werror=all-warnings", f"-I{ROOT / 'kernels'}", "-arch=sm_90", "-ptx"]
    done = subprocess.run([nvcc, *flags, source, "-o", tmp_path / "out.ptx"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_glsl_code_compiles(build_folder, tmp_path):
    unpacked = build_folder.glob("unpacked/glslang*/usr/bin/glslangValidator")
    if not (compiler := next(unpacked, shutil.which("glslangValidator"))):
        pytest.skip("glslangValidator is not installed")
    source = tmp_path / "snippets.comp"
    blocks = "".join(f"{{\n{each.code}\n}}" for each in snippets_of("vulkan").values())
    assert blocks
    source.write_text(f"{SHADER}void main() {{{blocks}}}", "utf-8")
    command = [compiler, "--target-env", "vulkan1.2", "-o", tmp_path / "out.spv", source]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_the_python_code_fits_the_packages_signatures():
    functions = {}
    for file in (ROOT / "python/contend").glob("_*.py"):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.FunctionDef):
                functions[node.name] = f"def call({ast.unparse(node.args)}): ..."
    code = "\n".join(each.code for each in snippets_of("pytorch").values())
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    assert calls
    for call in calls:
        # The package itself cannot be imported without its compiled module.
        defined = {}
        exec(f"from __future__ import annotations\n{functions[call.func.attr]}", defined)
        inspect.signature(defined["call"]).bind(*call.args, **{k.arg: k for k in call.keywords})


@pytest.mark.parametrize("backend", ["cuda", "vulkan", "pytorch"])
def test_every_snippet_is_named_by_an_answer(backend):
    rules = "".join(file.read_text("utf-8") for file in (PACKAGE / "answers").glob("*.py"))
    assert set(snippets_of(backend)) <= set(re.findall(r'"(\w+)"', rules))


def test_every_snippet_that_a_way_names_exists():
    rules = (ast.parse(file.read_bytes()) for file in (PACKAGE / "answers").glob("*.py"))
    calls = (node for tree in rules for node in ast.walk(tree) if isinstance(node, ast.Call))
    named = {c.args[1].value for c in calls if ast.unparse(c.func) == "Way" and len(c.args) > 1}
    assert "histogram" in named
    assert named <= {*snippets_of("cuda"), *snippets_of("pytorch")}
