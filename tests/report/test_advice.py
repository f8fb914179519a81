"""The result files of `contend advise`."""

import pytest

from contend_report.analysis.newest import split_newest
from contend_report.cli import main
from result_files import document, load, rows, skipped, sweep, table, write

ORDERS = ["file", "file_shuffled", "file_sorted"]


def advice(data="12345678", kind="f32", plain_count=9000):
    """With very hot keys, the plain atomic gets a sweep of its own at a smaller count."""
    cases, sweeps = [], {}
    for title, times, orders, count in [
        ("The file's keys", {"tuned": 50, "warp_merged": 80, "fixed_point": None}, ORDERS, 9000),
        ("The file's keys", {"global": 100}, ORDERS, plain_count),
        ("Locks and retry loops", {"lock": 40, "cas_loop": 20}, ["file"], 100),
    ]:
        fresh = sweep(title, [], type=[kind], keys=orders, data=[data], n=[count])
        sweeps.setdefault(count, fresh)["strategies"] += times
        for strategy, time in times.items():
            for order in orders:
                name = f"{strategy}/type:{kind}/keys:{order}/data:{data}/n:{count}"
                cases.append(rows(name, time, time, time) if time else skipped(name))
    context = {"preset": "advise", "key_profile": {"count": 9000, "entropy_bits": 3.5}}
    return document(*cases, peer="global", sweeps=list(sweeps.values()), context=context)


@pytest.mark.parametrize(
    ("plain_count", "line"),
    [(9000, "tuned     global    2.00×"), (500, "80.0 GB/s  The file's keys")],
)
def test_advice_is_rendered_and_compares_only_equal_counts(tmp_path, capsys, plain_count, line):
    path = write(tmp_path / "advice.json", advice(plain_count=plain_count))
    assert main(["render", str(path), "--out", str(tmp_path)]) == 0
    assert line in capsys.readouterr().out
    page = (tmp_path / "README.md").read_text()
    assert "data = 12345678," in page
    assert "Findings" not in page
    assert "cas_loop" in str(table(page, "Locks and retry loops"))


def test_advice_on_each_width_of_row_is_shown():
    def on_rows(width):
        case = rows(f"tuned/type:f32/width:{width}/keys:file/data:ab/n:9", 50)
        return load(document(case, context={"preset": "advise"}))

    assert [len(some) for some in split_newest(map(on_rows, [64, 64, 768]))] == [2, 1]


def test_advice_on_each_data_set_and_type_is_shown():
    runs = [load(each) for each in (advice(), advice(), advice("ab"), advice(kind="f64"))]
    assert [len(some) for some in split_newest(runs)] == [3, 1]
