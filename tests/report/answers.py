"""Builders of runs that have the cases of a question, and of the page's answer to it."""

from contend_report.site.answers.entries import entries_of
from result_files import document, load, rows

FASTEST = "Over the fastest alternative"
FAILED = {"error_occurred": True, "error_message": "Wrong."}
GAVE_UP = {"demonstration": 1, "gave_up": 1, "lost_updates": 255, "verified": None}
STORED = f"type:f32/bins:{2**20}/keys:{{}}/work:0/n:{2**24}"


def result(family, inputs, peer="global", **settings):
    """`inputs` gives each input's strategies their microseconds, or those and further fields."""
    made = []
    for axes, times in inputs.items():
        for strategy, value in times.items():
            time, extra = value if isinstance(value, tuple) else (value, {})
            made.append(rows(f"{strategy}/{axes}", time, family=family, **extra))
    return document(*made, name=family, peer=peer, **{"unit": "us", "sweeps": [], **settings})


def scatter(uniform, zipf=None, **settings):
    inputs = {STORED.format("uniform"): uniform, STORED.format("zipf"): zipf or uniform}
    return result("scatter", inputs, **settings)


def answered(**settings):
    return scatter({"global": 100, "tuned": 50}, **settings)


def entry(topic, *contents):
    """None if the page has no such answer."""
    entries = entries_of([load(content) for content in contents])
    return next((each for each in entries if each.question.topic == topic), None)


def row(found):
    """The only row of the answer's table, by heading."""
    (cells,) = found.table.rows
    return dict(zip(found.table.header, (cell.marked for cell in cells), strict=True))


def code(found):
    return "\n".join(snippet.code for snippet in found.snippets)
