import csv

import pytest

from contend_report.site.contents import page_of
from contend_report.site.output import write_page
from result_files import document, failed, load, records, rows, simple, skipped


@pytest.mark.parametrize(
    "label",
    [
        "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{MICROSCOPE}",
        "\u0645\u06cc\N{ZERO WIDTH NON-JOINER}\u0631\u0648\u062f",
        "\N{WAVING BLACK FLAG}\U000e0067\U000e0062\U000e007f",
        "\U0001faea",  # newer than Python's own tables
    ],
)
def test_a_label_keeps_its_invisible_characters(label):
    assert {row["label"] for row in records(load(simple(context={"label": label})))} == {label}


def test_a_case_is_one_row_with_the_median_of_its_rounds():
    (row,) = records(load(document(rows("tuned/n:1", 100, 80, 130), caveat="Unordered.")))
    expected = {
        "name": "sum/tuned/n:1",
        "device": "Test GPU",
        "rounds": "3",
        "seconds": "0.0001",
        "min_seconds": "8e-05",
        "max_seconds": "0.00013",
        "spread": "0.5",
        "figure": "40",
        "unit": "GB/s",
        "throttled": "0",
        "caveat": "Unordered.",
        "axis_n": "1",
    }
    assert {column: row[column] for column in expected} == expected


def test_a_case_that_did_not_do_the_job_has_a_row_but_no_time():
    hung = rows("global/n:1", 20_000, demonstration=1, gave_up=1)
    found = records(load(document(failed("cub/n:1"), skipped("tuned/n:1"), hung)))
    assert [(row["status"], row["seconds"], row["gave_up"], row["reason"]) for row in found] == [
        ("failed", "", "", "Wrong sum."),
        ("skipped", "", "", "Too big."),
        ("measured", "", "1", ""),
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@A1", "'@A1"),
        ("\t=1", "'=1"),
        ("a;=1", "a;'=1"),
        ('a,"b"\n=1', 'a,"b" =1'),
    ],
)
def test_text_is_never_a_formula(text, cell):
    (row,) = records(load(document(failed("cub/n:1", text))))
    assert row["reason"] == cell


def test_the_order_of_the_runs_does_not_change_the_rows():
    runs = [load(simple(context={"label": label})) for label in "01"]
    assert records(*runs) == records(*reversed(runs))


def test_the_written_file_has_older_runs_too(tmp_path):
    older = load(simple(context={"date": "2025-01-31T12:00:00Z"}))
    write_page(page_of([load(simple())], [older]), tmp_path)
    with (tmp_path / "results.csv").open(encoding="utf-8") as file:
        assert [row["date"][:4] for row in csv.DictReader(file)] == ["2025"] * 2 + ["2026"] * 2
