import os
from pathlib import Path

import pytest

# A machine's own Vulkan GPU would be picked where a test hides CUDA's.
os.environ |= dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], "/absent.json")


@pytest.fixture(scope="session")
def build_folder():
    return Path(os.environ.get("CONTEND_BUILD_DIR", Path(__file__).parents[1] / "build")).resolve()
