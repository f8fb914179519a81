"""The drivers and the tools that scripts/get_vulkan_tools.sh has downloaded."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

LIBRARIES = {
    "swiftshader": "chromium-common/usr/lib/chromium/libvk_swiftshader.so",
    "mock": "chromium-common/usr/lib/chromium/libVkICD_mock_icd.so",  # says that it is a GPU
    "lavapipe": "lavapipe/lib/libvulkan_lvp.so",
    "distribution": "mesa-vulkan-drivers/usr/lib/*/libvulkan_lvp.so",
    "radv": "mesa-vulkan-drivers/usr/lib/*/libvulkan_radeon.so",
}


def lacking(what):
    required = os.environ.get("CONTEND_REQUIRE_VULKAN") == "1"
    (pytest.fail if required else pytest.skip)(f"there is no {what}")


@pytest.fixture(autouse=True)
def tools(build_folder, monkeypatch):
    folder = build_folder / "tools/vulkan"
    if not (build_folder / "tests/vulkan_test").exists():
        lacking("Vulkan in this build")
    programs = [
        folder / "newer/bin",
        *folder.glob("spirv-*/usr/bin"),
        *build_folder.glob("unpacked/glslang*/usr/bin"),
    ]
    monkeypatch.setenv("PATH", ":".join([*map(str, programs), os.environ["PATH"]]))
    for name in ["spirv-val", "spirv-cross", "glslangValidator"]:
        if not shutil.which(name):
            lacking(name)
    return folder


class Driver:
    def __init__(self, build, folder, environment):
        self.build, self.folder, self.environment = build, folder, environment

    def __call__(self, *arguments, program="contend", **environment):
        return subprocess.run(
            [self.build / program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.environment | environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def result(self, name="run.json"):
        return json.loads(Path(self.folder, name).read_text())


@pytest.fixture
def driver(build_folder, tools, tmp_path):
    """Runs `contend` where the named driver is the only device."""

    def named(name):
        library = next(tools.glob(LIBRARIES[name]), None)
        if not library:
            if name == "swiftshader":
                lacking(f"{name} driver")
            pytest.skip(f"there is no {name} driver")
        manifest = tmp_path / "driver.json"
        description = {"library_path": str(library), "api_version": "1.3.0"}
        manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": description}))
        folders = [*tools.glob("libvulkan1/usr/lib/*"), *tools.glob("vulkan-valid*/usr/lib/*")]
        environment = {
            **dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], str(manifest)),
            "VK_LAYER_PATH": ":".join(map(str, tools.glob("*/usr/share/vulkan/explicit_layer.d"))),
            "LD_LIBRARY_PATH": ":".join(
                [*map(str, folders), os.getenv("LD_LIBRARY_PATH", "/absent")]
            ),
            "CUDA_VISIBLE_DEVICES": "",
        }
        return Driver(build_folder, tmp_path, environment)

    return named
