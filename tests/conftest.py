import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build_folder():
    return Path(os.environ.get("CONTEND_BUILD_DIR", Path(__file__).parents[1] / "build")).resolve()
