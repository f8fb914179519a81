"""The Vulkan back end and its families, on drivers that need no GPU."""

import json

import pytest

from contend_report.cli import main

RUN = ["run", "--device=vulkan:0", "--rounds=1", "--out=run.json"]
SMALL = [*RUN, "--small", "--filter=^(?!host)"]
TOO_LONG = {"so many workgroups in one dispatch would take too long on this device"}
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}


def strategy(name):
    return "/".join(name.split("/")[:2])


def rows_of(result, field):
    return [row for row in result["benchmarks"] if row.get(field)]


def test_small_passes_the_validation_layers_and_skips_what_the_device_lacks(driver):
    contend = driver("swiftshader")
    done = contend(*SMALL, **VALIDATION)
    assert done.returncode == 0, done.stderr[-3000:]
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in done.stderr
    assert "Validation Error" not in done.stderr
    assert {row["skip_message"] for row in rows_of(contend.result(), "skipped")} - TOO_LONG == {
        "needs atomic adds of 32-bit floats, which this device lacks",
        "needs 64-bit integers, which this device lacks",
        "needs 64-bit floats, which this device lacks",
        "needs 1024 invocations per workgroup, and this device has 256",
    }


@pytest.mark.parametrize(("width", "subgroup_size"), [("128", 4), ("256", 8)])
def test_every_strategy_is_right_and_spin_then_work_hangs(driver, width, subgroup_size):
    contend = driver("lavapipe")
    done = contend(*SMALL, LP_NATIVE_VECTOR_WIDTH=width)
    assert done.returncode == 0, done.stderr
    result = contend.result()
    assert result["context"]["subgroup_size"] == subgroup_size
    every = contend("list", "--device=vulkan:0", "--full", "--filter=^(?!host)").stdout.split()
    assert {strategy(row["name"]) for row in rows_of(result, "real_time")} == set(
        map(strategy, every)
    )
    hung = {row["name"] for row in rows_of(result, "gave_up")}
    assert "progress/spin_then_work/contenders:threads/scheduling:independent/n:256" in hung
    assert "progress/all_wait_for_last/blocks:16384/block_threads:32" in hung
    assert all("contenders:threads" in name or "all_wait_for_last" in name for name in hung)
    assert all(row["resident_blocks"] < 1000 for row in rows_of(result, "resident_blocks"))


def test_every_operation_is_right_on_every_type_and_memory_that_the_device_has(driver):
    contend = driver("lavapipe")
    assert contend(*RUN, "--filter=^atomics/.*/passes:", "--set=footprint=16384").returncode == 0
    rows = contend.result()["benchmarks"]
    assert len(rows) > 50
    assert all(bool(row.get("verified")) != ("type:f64" in row["name"]) for row in rows)


def test_sizes_that_are_no_power_of_two_and_a_layout_are_right(driver):
    contend = driver("swiftshader")
    odd = ["--filter=^(histogram|select)/.*(zipf|:500000)/", "--set=n=20011"]
    beyond_shared_memory = ["--filter=^histogram/tuned/", "--set=bins=50257,100003"]
    for flags in [
        [*odd, "--set=bins=1000"],
        [*beyond_shared_memory, "--set=n=200003"],
        ["--filter=collide:warp/addresses:32/stride:128"],
    ]:
        assert contend(*RUN, *flags).returncode == 0
        assert rows_of(contend.result(), "verified") == contend.result()["benchmarks"]


@pytest.mark.parametrize("name", ["swiftshader", "lavapipe"])
def test_every_declared_fault_is_rejected(driver, name):
    done = driver(name)(program="tests/vulkan_test")
    assert (done.returncode, "[  PASSED  ]" in done.stdout) == (0, True), done.stdout


def test_a_faulty_driver_is_reported_and_does_not_pass(driver):
    contend = driver("distribution")
    if "Mesa 22.3" not in contend("devices", "--json").stdout:
        pytest.skip("this is not the lavapipe of Debian 12, or it lacks its LLVM")
    done = contend(*RUN, "--filter=^progress/try_in_loop/contenders:threads/")
    assert (done.returncode, "wrong answer: " in done.stderr) == (1, True)


def test_a_case_has_an_input_that_cuda_has_too(driver):
    def inputs(*flags):
        names = driver("swiftshader")("list", "--full", *flags).stdout.split()
        return {(family, *axes) for family, _, *axes in (name.split("/") for name in names)}

    assert len(inputs("--device=vulkan:0")) > 100
    assert inputs("--device=vulkan:0") <= inputs()


def test_software_is_used_only_when_asked_for_and_is_labelled_everywhere(driver, capsys):
    contend = driver("swiftshader")
    _, vulkan, _ = json.loads(contend("devices", "--json").stdout)
    assert (vulkan["device"], vulkan["name"].endswith(" (software)")) == ("vulkan:0", True)
    contend("run", "--filter=^host/atomic/bins:1/cpu_threads:1/", "--out=run.json")
    assert contend.result()["context"]["backend"] == "cpu"
    assert contend("run", "--device=all", "--out=runs").returncode == 2

    assert contend(*RUN, "--small", "--filter=^progress/").returncode == 0
    context = contend.result()["context"]
    assert (context["backend"], context["preset"]) == ("vulkan", "small")
    run, page = str(contend.folder / "run.json"), contend.folder / "page"
    assert main(["render", run, "--out", str(page)]) == 0
    assert "(software) (Vulkan)" in (page / "README.md").read_text()
    assert "The device is software" in capsys.readouterr().out
    assert main(["publish", run, "--into", str(page)]) == 2
    assert "its device is a software driver" in capsys.readouterr().err


def test_with_no_cuda_gpu_a_vulkan_gpu_is_taken_and_its_limits_are_skips(driver):
    contend = driver("mock")
    done = contend("run", "--filter=^progress/try_in_loop/", "--rounds=1", "--out=run.json")
    assert "Using vulkan:0." in done.stderr
    assert (done.returncode, contend.result()["context"]["backend"]) == (0, "vulkan")
    assert all(row["skip_message"].startswith("needs ") for row in contend.result()["benchmarks"])


@pytest.mark.parametrize(
    ("device", "environment", "cause"),
    [
        ("vulkan:1", {}, "Vulkan has 1 device"),
        ("vulkan:", {}, "A Vulkan device is vulkan:N"),
        ("vulkan:0", {"VK_DRIVER_FILES": "/absent.json"}, "no Vulkan driver could be started"),
    ],
)
def test_a_device_that_cannot_be_used_is_status_2(driver, device, environment, cause):
    done = driver("swiftshader")("run", f"--device={device}", "--out=run.json", **environment)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
