import pytest


def test_it_measures_and_renders_from_any_folder(run_all):
    done = run_all("--filter", "^host/.*cpu_threads:1/", "--out", "my results")
    assert done.returncode == 0, done.stderr
    assert "No GPU" in done.stderr
    assert done.stdout.strip().endswith("my results/README.md")
    out = run_all.folder / "my results"
    assert "CPU figures" in (out / "README.md").read_text()
    assert len(list(out.glob("cpu/*.json"))) == 1
    assert list(out.glob("plots/*/host.png"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fast"], "unknown option '--fast'"),
        (["--\033[2J"], "unknown option '--?[2J'"),
        (["--filter"], "--filter needs a value"),
        (["--publish", "--out=x"], "takes no --out"),
        (["--publish", "--filter=host"], "--filter or --cases"),
        (["--publish", "--device", "cpu"], "CPU run"),
        (["--strict"], "--strict needs --baseline"),
        (["--across-devices"], "--across-devices needs --baseline"),
        (["--with=absent.cu"], "--with absent.cu: no such file"),
        (["--with=a folder/run all.sh"], "it must be a .cu or a .cpp file"),
        (["--publish", "--set=n=5"], "by --set"),
        (["--publish", "--against=HEAD"], "takes no --with or --against"),
        (["--against=HEAD", "--baseline=."], "not both"),
        (["--against=HEAD", "--resume"], "cannot be resumed"),
        (["--against=HEAD", "--threshold=much"], "must be a number"),
        (["--against=--no-such"], "--against --no-such: th"),
        (["--set=colour=3", "--out=x"], "no selected case has the axis 'colour'"),
        (["--baseline", "nowhere"], "nowhere: no such file or folder"),
        (["--baseline", "a folder"], "no *.json file"),
        (["--baseline=.", "--threshold=much"], "must be a number"),
        (["--filter=no such case", "--out=x"], "matches no case"),
    ],
)
def test_a_wrong_command_is_status_2_with_the_cause(run_all, arguments, cause):
    done = run_all(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr


def test_build_only_prints_the_program_and_measures_nothing(run_all):
    done = run_all("--build-only")
    assert (done.returncode, done.stdout) == (0, f"{run_all.folder}/build/contend\n")
    assert "--build" in (run_all.folder / "cmake-calls").read_text()
    assert "takes no other option" in run_all("--build-only", "--quick").stderr
