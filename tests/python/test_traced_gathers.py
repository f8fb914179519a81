"""One table of model_calls.py, run, compiled and exported. Each table takes its own process."""

import pytest

from model_calls import GATHERS
from whole_graphs import WAYS, dtypes, expect_pytorchs_results_and_gradients


@dtypes
@pytest.mark.parametrize("way", WAYS)
def test_results_and_gradients_are_pytorchs(device, way, dtype):
    expect_pytorchs_results_and_gradients(GATHERS, device, way, dtype)
