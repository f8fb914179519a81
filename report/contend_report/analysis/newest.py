"""Which runs the page shows in full."""

from collections.abc import Iterable

from ..model import UNKNOWN_COMMIT, Run

FULLNESS = {"quick": 0, "default": 1, "full": 2}
JOB_AXES = "data", "type", "bins", "width"


def split_newest(runs: Iterable[Run]) -> tuple[list[Run], list[Run]]:
    """The newest run of each device, back end and label, GPUs first; and the rest, newest first.

    Of the newest commit's whole runs, that of the largest preset is taken. A filtered or partial
    run never displaces a whole one: it is shown beside it while it is the newer. Advice is about
    one user's data, so the newest for each data set and job is shown.
    """
    ordered = sorted(runs, key=lambda run: (run.date, run.file_name), reverse=True)
    chosen: dict[tuple[str, str, str, frozenset[object]], Run] = {}
    for run in ordered:
        card = run.platform, run.label
        outdated = run.excerpt and not run.advice and (*card, "", frozenset()) in chosen
        jobs = ((case.family, *map(dict(case.axes).get, JOB_AXES)) for case in run.cases)
        key = *card, run.excerpt, frozenset(jobs if run.advice else ())
        if not outdated and _is_fuller(run, chosen.setdefault(key, run)):
            chosen[key] = run
    shown = sorted(
        chosen.values(), key=lambda run: (run.gpu is None, run.platform, run.label, run.excerpt)
    )
    return shown, [run for run in ordered if not any(run is each for each in shown)]


def _is_fuller(older: Run, newer: Run) -> bool:
    same_code = older.revision == newer.revision != UNKNOWN_COMMIT
    same_code &= not (older.uncommitted or newer.uncommitted)
    larger = FULLNESS.get(older.preset, 0) > FULLNESS.get(newer.preset, 0)
    return same_code and larger and not older.excerpt
