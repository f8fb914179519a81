"""The commands that show runs: their arguments, and what each does."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from .analysis.chosen.entries import Selection
from .analysis.chosen.pivot import check_dimension
from .analysis.chosen.ratios import PEER
from .analysis.chosen.selection import Request, select
from .analysis.newest import split_newest
from .arguments import CASE_FAILED, FINE, Commands, Parser
from .model import Run, Status
from .plots.chosen import chosen_charts
from .plots.output import picture_format, save
from .reading.files import UNPUBLISHED_FOLDER, load_runs
from .reading.filters import matching
from .reading.load import read_profile
from .tables.chosen import chosen_table
from .tables.latex import to_latex
from .tables.markdown import to_markdown
from .tables.records import chosen_records
from .tables.spreadsheet import to_csv
from .terminal import complain
from .text import counted, distinct, one_line

TABLE_FORMATS = {"markdown": to_markdown, "latex": to_latex, "csv": to_csv}
RUNS = (
    "a result file, or a folder to search for *.json files "
    f"(sub-folders named {UNPUBLISHED_FOLDER} are left out)"
)


def register(commands: Commands) -> None:
    render = commands.add(
        "render",
        _render,
        about="write a page of tables and plots",
        description="Writes result pages and their plots into DIR. Start reading at README.md or "
        "index.html. The input is Google Benchmark files, from Contend or from any other project. "
        "The newest run of each device, back end and label is shown in full, and older runs are "
        "shown as history. DIR/results.csv has every run. Only files from an earlier render are "
        "replaced or removed. It also makes a page of one file from `contend profile --out`.",
        examples=["results/local --out report", "profile.json --out profile"],
    )
    render.path("paths", "FILE_OR_DIR", RUNS, nargs="+")
    render.path("--out", "DIR", "the folder to write into", required=True)
    table = commands.add(
        "table",
        _table,
        about="print chosen cases as a Markdown, LaTeX or CSV table",
        description="Prints the chosen cases of the given runs, as one table per benchmark "
        "family. The caption gives the hardware, the software versions and the commit.",
        examples=[
            "run.json --filter '^histogram/.*/bins:2048/keys:zipf/' --ratio-to-strategy peer",
            "h100.json h200.json --filter '^barrier/' --ratio-to-run H100 --format latex",
        ],
    )
    _add_selection_arguments(table)
    _add_table_arguments(table)
    plot = commands.add(
        "plot",
        _plot,
        about="draw chosen cases as an SVG, PDF or PNG file",
        description="Draws the chosen cases of the given runs, which must be from one benchmark "
        "family. The plot has curves if the inputs differ only along one numeric axis, a map for "
        "two, and otherwise bars. The caption gives the hardware, the versions and the commit.",
        examples=["run.json --filter '^barrier/' --out barrier.pdf"],
    )
    _add_selection_arguments(plot)
    _add_plot_arguments(plot)


def _add_selection_arguments(parser: Parser) -> None:
    parser.path("paths", "FILE_OR_DIR", RUNS, nargs="+")
    parser.case_filter()
    parser.flag("--all-runs", "use every run in a folder, not only the newest of each device")
    ratio = parser.add_mutually_exclusive_group()
    ratio.add_argument(
        "--ratio-to-strategy",
        metavar="NAME",
        help="give speedups over this strategy, such as global or atomicAdd; "
        f"'{PEER}' means the fastest call of the library or kernel that the family compares with",
    )
    ratio.add_argument(
        "--ratio-to-run",
        "--ratio-to-gpu",
        metavar="RUN",
        help="give speedups over this run: its file, GPU (such as H100), back end, label or commit",
    )
    parser.flag("--raw-names", "show strategies as in case names: global instead of atomicAdd")


def _add_table_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--format", choices=TABLE_FORMATS, default="markdown", help="(default: markdown)"
    )
    columns = "what the columns stand for: run, strategy, or an axis such as keys"
    parser.add_argument("--columns", metavar="WHAT", help=columns)
    parser.flag("--no-spread", "leave out the spread columns; the caption gives the largest spread")


def _add_plot_arguments(parser: Parser) -> None:
    parser.path("--out", "FILE", "the file to write, ending in .svg, .pdf or .png", required=True)
    bars = "draw bars, with one colour per run, strategy, or value of an axis such as keys"
    parser.add_argument("--bars-by", metavar="WHAT", help=bars)
    parser.flag("--no-caption", "print the title and caption instead of drawing them")


def _render(options: argparse.Namespace) -> int:
    # Imported here, so that the other commands do not wait for matplotlib.
    from .profile_page import profile_page
    from .site.contents import page_of
    from .site.output import path_to_sources, write_page
    from .site.summary import summary

    if len(options.paths) == 1 and (profile := read_profile(options.paths[0])):
        print(f"Wrote {one_line(str(write_page(profile_page(profile), options.out)))}")
        return FINE
    shown, older = split_newest(load_runs(options.paths))
    contents = page_of(shown, older, path_to_sources(options.out))
    print(*summary(contents, write_page(contents, options.out)), sep="\n")
    return CASE_FAILED if any(run.failures for run in shown) else FINE


def _table(options: argparse.Namespace) -> int:
    selections = _select(load_runs(options.paths), options)
    check_dimension(selections, "--columns", options.columns)
    if options.format == "csv":
        tables = [chosen_records(selections)]
    else:
        tables = [chosen_table(each, options.columns, not options.no_spread) for each in selections]
    print(TABLE_FORMATS[options.format](tables), end="")
    return _report_failures(selections)


def _plot(options: argparse.Namespace) -> int:
    form = picture_format(options.out)
    runs = load_runs(options.paths)
    selections = _select(runs, options)
    charts = chosen_charts(selections, options.bars_by)
    from .plots.drawing.pictures import print_picture  # it loads matplotlib

    # Several charts keep their titles, which tell them apart.
    bare = [replace(each, title=each.title if charts[1:] else "", caption="") for each in charts]
    picture = print_picture(bare if options.no_caption else charts, form)
    save(picture, options.out, [run.path for run in runs])
    words = f"{distinct((each.title for each in charts), '. ')}. {charts[-1].caption}"
    print(words if options.no_caption else f"Wrote {one_line(str(options.out))}")
    return _report_failures(selections)


def _select(runs: Sequence[Run], options: argparse.Namespace) -> list[Selection]:
    paths, bases = options.paths, (options.ratio_to_strategy, options.ratio_to_run)
    request = Request(options.filter, *bases, options.raw_names, () if options.all_runs else paths)
    selections = select(runs, request)
    shown = {entry.case.name for each in selections for entry in each.entries}
    if older := matching({case.name for run in runs for case in run.cases} - shown, options.filter):
        complain(
            f"left out {counted(len(older), 'case')} that only older runs have, such as "
            f"{min(older)}. Give a narrower --filter, a run's file, or --all-runs"
        )
    return selections


def _report_failures(selections: Sequence[Selection]) -> int:
    failed = sum(e.case.status is Status.FAILED for each in selections for e in each.entries)
    if failed:
        complain(f"{counted(failed, 'chosen case')} failed; the output has no figure for these")
    return CASE_FAILED if failed else FINE
