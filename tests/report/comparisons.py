"""Small runs to compare, and a reader of one case's outcome."""

from result_files import document, rows

STEADY, SLOW = (99.5, 100, 100.5), (119.5, 120, 120.5)
OTHERS = [rows(f"other/n:{n}", *STEADY) for n in range(20)]


def run_of(*cases, **context):
    return document(*cases, *OTHERS, context=context)


def case(*times, **extra):
    return rows("tuned/n:1", *times, **extra)


def dated(day, time, **context):
    return run_of(case(time - 0.5, time, time + 0.5), date=f"2026-01-{day:02}T00:00:00Z", **context)


def outcome(result, name="sum/tuned/n:1"):
    status, report = result
    found = next(each for each in report["cases"] if each["name"] == name)
    return status, found["verdict"], found["ratio"] and round(found["ratio"], 2)
