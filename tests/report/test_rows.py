"""A run of the family `rows`: four calls of the peer, two figures, and a list of inputs."""

import pytest

from result_files import document, markdown, rows, sweep, table

PEERS = ["global", "global_vector", "global_vector_long", "bulk_reduce"]
INPUTS = ["width:768/keys:zipf", "width:64/keys:sorted"]  # two of the four combinations
# Microseconds on each input.
TIMES = {
    "global": (900, 900),
    "global_vector": (200, 700),
    "global_vector_long": (300, 400),
    "bulk_reduce": (500, 800),
    "tuned": (100, 200),
    "tuned_deterministic": (200, 400),
}


def page(**sweep_fields):
    cases = [
        rows(
            f"{name}/{axes}",
            time,
            family="rows",
            relative_error=0.63 if name in PEERS else 0.00171,
            same_bits=int(name not in PEERS),
        )
        for name, times in TIMES.items()
        for axes, time in zip(INPUTS, times, strict=True)
    ]
    jobs = sweep("Jobs", TIMES, width=[768, 64], keys=["zipf", "sorted"]) | sweep_fields
    titles = {"relative_error": "Error", "same_bits": "Same bits"}
    return markdown(
        document(
            *cases,
            name="rows",
            unit="us",
            peer="global",
            peer_calls=PEERS,
            strategies=[{"name": n, "kind": "other" if n in PEERS else "tuned"} for n in TIMES],
            figures=[{"counter": counter, "title": title} for counter, title in titles.items()],
            sweeps=[jobs],
        )
    )


def test_both_library_calls_are_set_against_the_best_peer_of_each_input():
    found = table(page(), "Headlines")
    assert {row["Strategy"]: row["Over the peer"].split()[0] for row in found} == {
        "contend::scatter_add_rows": "2.00×",
        r"scatter_add_rows\<summation::deterministic\>": "1.00×",
    }
    assert found[0]["Peer"] == "16-byte atomicAdd (1); 16-byte atomicAdd, 64 rows (1)"


def test_each_figure_has_a_table():
    error, bits = (
        {row["Strategy"]: row["width = 768, keys = zipf"] for row in table(page(), title)}
        for title in ("Error", "Same bits")
    )
    bulk = "cp.reduce.async.bulk"
    assert (error[bulk], error["contend::scatter_add_rows"]) == ("0.630", "0.00171")
    assert (bits[bulk], bits[r"scatter_add_rows\<summation::deterministic\>"]) == ("0", "1")


@pytest.mark.parametrize(
    ("fields", "inputs"),
    [({"input_count": 2}, "2"), ({"input_count": 3}, "2 of 3"), ({}, "2 of 4")],
)
def test_only_inputs_that_a_sweep_lists_can_be_missing(fields, inputs):
    assert table(page(**fields), "Headlines")[0]["Inputs"] == inputs
