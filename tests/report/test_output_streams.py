"""Output that cannot be written, and text that must not control the terminal."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import contend_report
from comparisons import dated
from contend_report.cli import main
from result_files import document, failed, write

ESCAPE = "\x1b]0;title\x07\x9b2J"
COMPARE = "compare base.json slow.json"


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(contend_report.__file__).parents[1]))
    write(Path("base.json"), dated(1, 100))
    write(Path("slow.json"), dated(2, 120))
    write(Path("empty.json"), document())


def shell(command, **streams):
    words = ["sh", "-c", f'exec "$0" -m contend_report {command}', sys.executable]
    done = subprocess.run(words, stderr=subprocess.PIPE, text=True, check=False, **streams)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
@pytest.mark.parametrize(
    "command",
    [
        COMPARE,
        "render empty.json --out page",
        "publish base.json --into results",
        "check-baseline base.json",
        "--help",
    ],
)
def test_output_that_cannot_be_written_is_one_line_and_exit_2(command, redirection, cause):
    message = f"contend-report: cannot write to standard output: {cause}\n"
    assert shell(f"{command} {redirection}") == (2, message)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
@pytest.mark.parametrize("command", ["compare missing.json base.json", "compare"])
def test_an_error_that_cannot_be_shown_is_still_exit_2(command, redirection):
    assert shell(f"{command} {redirection}") == (2, "")


def test_a_reader_that_stops_early_leaves_the_verdict_as_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert shell(COMPARE, stdout=pipe) == (1, "")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        *(
            (["compare", "fit", "bad", "--format", form], 1)
            for form in ["table", "markdown", "json"]
        ),
        (["render", "bad", "--out", ESCAPE], 1),
        (["check-baseline", "fit"], 0),
        (["publish", f"fit/{ESCAPE}.json", "--into", "results"], 0),
        (["publish", f"bad/{ESCAPE}.json", "--into", "results"], 2),
        (["compare", f"{ESCAPE}.json", "fit"], 2),
        (["check-baseline", "fit", ESCAPE], 2),
    ],
)
def test_escape_characters_in_names_and_content_are_shown_as_text(capsys, arguments, status):
    context = {"gpu_name": ESCAPE, "label": ESCAPE, "driver": ESCAPE}
    write(Path(f"fit/{ESCAPE}.json"), dated(1, 100, **context))
    write(Path(f"bad/{ESCAPE}.json"), document(failed("tuned/n:1", ESCAPE), context=context))
    try:
        found = main(arguments)
    except SystemExit as stop:
        found = stop.code
    text = "".join(capsys.readouterr())
    assert (found, "0;title" in text, text.replace("\n", "").isprintable()) == (status, True, True)
