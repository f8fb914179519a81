"""Which runs the page shows in full."""

from collections.abc import Iterable

from ..model import Run


def split_newest(runs: Iterable[Run]) -> tuple[list[Run], list[Run]]:
    """The newest run of each device and label, GPUs first; and the others, newest first.

    A filtered or partial run never displaces a whole one: it is shown beside it while it is the
    newer. Advice is about one user's data, so the newest for each data set is shown.
    """
    newest: dict[tuple[str, str, str, frozenset[str]], Run] = {}
    older = []
    for run in sorted(runs, key=lambda run: (run.date, run.file_name), reverse=True):
        card = run.device_name, run.label
        outdated = not run.advice and (*card, "", frozenset()) in newest
        if outdated or newest.setdefault((*card, run.excerpt, _data_sets(run)), run) is not run:
            older.append(run)
    shown = sorted(
        newest.values(), key=lambda run: (run.gpu is None, run.device_name, run.label, run.excerpt)
    )
    return shown, older


def _data_sets(run: Run) -> frozenset[str]:
    cases = run.cases if run.advice else ()
    return frozenset(f"{case.family}/{dict(case.axes).get('data')}" for case in cases)
