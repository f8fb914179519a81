"""The LaTeX of `table`. The tests that compile it are skipped without pdflatex and booktabs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from command_line import AWKWARD, pair, run_of
from command_line import report as report
from contend_report.tables.latex import escape
from result_files import failed, rows

FOREIGN = "Zoë Ðą «Ωλ» 日本 Ж 🚀"


def output_of(*command):
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


@pytest.fixture
def compiled():
    """Gives the log. The PDF is paper.pdf in the current folder."""
    if not (shutil.which("pdflatex") and output_of("kpsewhich", "booktabs.sty")):
        pytest.skip("needs pdflatex and the package booktabs")

    def compile_twice(tables, preamble=""):
        start = rf"\documentclass{{article}}\usepackage{{booktabs}}{preamble}\begin{{document}}"
        Path("paper.tex").write_text(f"{start}\\listoftables\n{tables}\\end{{document}}\n", "utf-8")
        for _ in range(2):  # the second pass reads the list of tables
            log = output_of("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
            assert "Output written on paper.pdf" in log, log
        return log

    return compile_twice


def text_of_paper():
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext to read the compiled table")
    return " ".join(output_of("pdftotext", "-layout", "paper.pdf", "-").split())


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("a_b%&#${}", r"a\_b\%\&\#\$\{\}"),
        ("\\~^", r"\textbackslash{}\textasciitilde{}\textasciicircum{}"),
        ("<|>", r"\textless{}\textbar{}\textgreater{}"),
        ("[1]*", "{[}1{]}{*}"),
        ("a---b", "a-{}-{}-b"),
        ("2²⁶", r"2\textsuperscript{26}"),
        ("Zoe\u0308", "Zoë"),
    ],
)
def test_special_characters_are_escaped(text, source):
    assert escape(text) == source


def test_the_table_uses_booktabs_and_has_a_caption(report):
    source = report("table", pair(), "--format=latex", "--ratio-to-strategy=cub").out
    rules = [source.index(rule) for rule in (r"\caption", r"\toprule", r"\midrule", r"\bottomrule")]
    assert rules == sorted(rules)
    assert r"tuned & 80.0 & 2.00\ensuremath{\times} \\" in source


def test_a_compiled_table_shows_its_figures_and_caption(report, compiled):
    compiled(report("table", pair(), "--format=latex", "--ratio-to-strategy=cub").out)
    text = text_of_paper()
    assert "tuned 80.0 2.00× cub 40.0 1.00×" in text
    assert "0123abc" in text


@pytest.mark.parametrize("name", [AWKWARD, FOREIGN, '[1] "q" `r\' --', "*", "(l)", r"\end{table}"])
def test_any_name_compiles_in_every_place(report, compiled, name):
    cases = rows(f"{name}/k:{name}", 50), failed(f"cub/k:{name}", name), rows(f"{name}/k:2", 9, 8)
    runs = run_of(*cases, gpu_name=name), run_of(*cases, label=name, driver=name)
    layouts = [[], ["--columns=strategy"], ["--columns=k"], ["--filter=^(?!.*k:2)"]]
    tables = (report("table", *runs, "--format=latex", *flags).out for flags in layouts)
    assert "Missing character" not in compiled("".join(tables), r"\tracingonline1")


def test_compiled_names_read_as_they_were_given(report, compiled):
    name = "=a %c &d #e |g *h* <i> \\j {k} -- 日"
    compiled(report("table", run_of(rows(f"{name}/n:1", 50)), "--format=latex").out)
    assert f"{name.replace('日', '[U+65E5]')} 80.0" in text_of_paper()


def test_a_long_table_loses_no_row(report, compiled):
    run = run_of(*(rows(f"tuned/k:row{n}x", 50) for n in range(2000)))
    assert "too large" not in compiled(report("table", run, "--format=latex").out)
    text = text_of_paper()
    assert all(f"row{n}x 80.0" in text for n in range(2000))


def test_a_wide_table_shrinks_to_the_line_with_graphicx(report, compiled):
    source = report("table", *(pair(label=f"rack{n}") for n in range(9)), "--format=latex").out
    assert r"Overfull \hbox" in compiled(source)
    assert r"Overfull \hbox" not in compiled(source, r"\usepackage{graphicx}")


def widths_of(word):
    """Of each time that the word is in the paper."""
    text_of_paper()
    boxes = output_of("pdftotext", "-bbox", "paper.pdf", "-")
    found = re.findall(rf'xMin="([\d.]+)".*xMax="([\d.]+)".*>{word}<', boxes)
    return [float(right) - float(left) for left, right in found]


@pytest.mark.parametrize("preamble", ["", r"\AtBeginDocument{\hsize4cm\columnwidth4cm}"])
def test_a_very_wide_table_is_split_and_never_shrinks_below_seven_tenths(
    report, compiled, preamble
):
    source = report("table", *(pair(label=f"rack{n}") for n in range(30)), "--format=latex").out
    compiled(source)
    natural = min(widths_of("80.0"))
    log = compiled(source, r"\usepackage{graphicx}" + preamble)
    assert len(widths_of("80.0")) == 30
    assert min(widths_of("80.0")) > 0.69 * natural
    assert preamble or r"Overfull \hbox" not in log


def test_long_names_are_wrapped_but_not_inside_a_number(report, compiled):
    name = "Insert<" + "std::vector<LongElement_1048576>," * 5 + ">"
    axes = "".join(f"/setting_number_{n}:{{0}}" for n in range(8))
    run = run_of(*(rows(f"{name}{n}{axes.format(123456 + n)}", 50) for n in range(12)))
    log = compiled(report("table", run, "--format=latex").out, r"\usepackage{graphicx}")
    assert r"Overfull \hbox" not in log
    assert "too large" not in log
    assert (text_of_paper().count("1048576"), text_of_paper().count("123,456")) == (60, 8)
