"""Builders of small result files, and a reader of the page's tables."""

import csv
import io
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from contend_report.reading.load import load_run
from contend_report.site.contents import page_of
from contend_report.site.markdown import to_markdown
from contend_report.site.outline import walk
from contend_report.site.summary import summary
from contend_report.tables.records import run_records
from contend_report.tables.spreadsheet import to_csv


def rows(case, *microseconds, family="sum", **extra):
    """A row for each time. A launch handles 10^6 items of 4 bytes, so 100 µs is 40 GB/s."""
    return [
        {
            "name": f"{family}/{case}",
            "run_type": "iteration",
            "repetition_index": index,
            "real_time": time,
            "time_unit": "us",
            "items_per_second": time and 1e12 / time,
            "bytes_per_second": time and 4e12 / time,
            "verified": 1,
            "processor": "gpu",
            "cache": "cold",
            "timing": "gated",
            **extra,
        }
        for index, time in enumerate(microseconds)
    ]


def failed(case, message="Wrong sum."):
    return rows(case, 0, error_occurred=True, error_message=message)


def skipped(case, message="Too big."):
    return rows(case, 0, skipped=True, skip_message=message)


def sweep(title="Sizes", strategies=("global", "cub", "tuned", "ceiling"), along=None, **axes):
    return {
        "title": title,
        "axes": [
            {"name": name, "values": list(map(str, values))}
            for name, values in (axes or {"n": [1, 2]}).items()
        ],
        "along": along,
        "strategies": list(strategies),
    }


def merged_run(first, *others):
    """Adds the families and rows of the other documents to the first."""
    for other in others:
        first["context"]["families"] += other["context"]["families"]
        first["benchmarks"] += other["benchmarks"]
    return first


def document(*cases, context=(), caveat=None, **family):
    return {
        "context": {
            "contend_schema": 1,
            "date": "2026-01-31T12:00:00Z",
            "device": "gpu",
            "gpu_name": "Test GPU",
            "cpu_name": "Test CPU",
            "commit": "0123abc",
            "build_type": "Release",
            "preset": "default",
            "label": "0",
            "rounds": 1,
            "families": [
                {
                    "name": "sum",
                    "question": "How fast is a sum?",
                    "processor": "gpu",
                    "unit": "GB/s",
                    "item": "key",
                    "peer": "cub",
                    "strategies": [{"name": "tuned", "about": "The best.", "caveat": caveat}],
                    "sweeps": [sweep()],
                    **family,
                }
            ],
            **dict(context),
        },
        "benchmarks": [row for case in cases for row in case],
    }


def simple(**settings):
    return document(rows("cub/n:1", 100), rows("tuned/n:1", 50), **settings)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def load(content):
    with TemporaryDirectory() as folder:
        return load_run(write(Path(folder, "run.json"), content))


def pages(page):
    """Each Markdown file by its path, the front page first."""
    return {each.place.file: to_markdown(each) for each in page.documents}


def all_markdown(page):
    return "\n".join(pages(page).values())


def blocks(kind, *within):
    """All of one kind in the given sections, at any depth."""
    return [each for each in walk(within) if isinstance(each, kind)]


def markdown(content):
    return all_markdown(page_of([load(content)], []))


def table(page, title):
    """The first table after a title, as a dictionary for each row."""
    after = re.split(rf"(?:# |<summary>){re.escape(title)}[\n<]", page)[1]
    lines = re.search(r"(^\|.*\n)+", after, re.MULTILINE)[0].splitlines()
    header, _, *body = (line[2:-2].split(" | ") for line in lines)
    return [dict(zip(header, cells, strict=True)) for cells in body]


def records(*runs):
    """The rows of results.csv."""
    return list(csv.DictReader(io.StringIO(to_csv(run_records(runs)))))


def screen(*contents):
    """What `render` prints."""
    return summary(page_of([load(each) for each in contents], []), Path("out/README.md"))


def printed(content):
    """What `render` prints before the paths, with each line split into its columns."""
    return [re.split(" {2,}", line.strip()) for line in screen(content)[:-2]]


def placed(spread, method=2):
    """The fields of a row that was measured at several addresses."""
    return {"placements": 16, "placement_spread": spread, "method": method}
