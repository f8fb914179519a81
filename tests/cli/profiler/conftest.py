"""With no GPU, the profiled "program" puts a constructed or recorded trace in place."""

import os

import pytest
from subjects import COPY, SUBJECTS, compiled, run_of_costs
from traces import Process


@pytest.fixture(autouse=True)
def _needs_the_tracer(build_folder):
    if not (build_folder / "libcontend_tracer.so").exists():
        required = os.environ.get("CONTEND_REQUIRE_NETWORK") == "1"
        (pytest.fail if required else pytest.skip)("the build has no Compute Sanitizer API")


@pytest.fixture(scope="session")
def cubin(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("cubin"), "-lineinfo")


@pytest.fixture(scope="session")
def lookalikes(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("cubin"), source=SUBJECTS.with_name("lookalikes.cu"))


@pytest.fixture
def process(cubin, tmp_path):
    runs = tmp_path / "results/local"
    runs.mkdir(parents=True)
    (runs / "run.json").write_text(run_of_costs())
    return Process(tmp_path / "trace/process", cubin, "Test GPU")


@pytest.fixture
def profile(contend):
    """The file's fields, and the report as `screen`."""

    def run(*options, script=COPY):
        done = contend("profile", "--out", "profile.json", *options, "--", "sh", "-c", script)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        return contend.result("profile.json") | {"screen": done.stderr}

    return run


@pytest.fixture
def only(profile):
    """The one kernel, with the fields of its first site."""

    def run():
        found = profile()
        (kernel,) = found["kernels"]
        return kernel["sites"][0] | kernel | {"screen": found["screen"]}

    return run
