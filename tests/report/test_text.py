import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contend_report.tables.markdown import escape
from contend_report.text import (
    axis_value,
    counter_value,
    first_few,
    one_line,
    slug,
    three_digits,
    times,
)

seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (2, "2.00"), (99.96, "100"), (1234.5, "1,230"), (0.0123, "0.0123"), (-5, "-5.00")],
)
def test_figures_have_three_significant_digits(value, text):
    assert three_digits(value) == text


def test_small_figures_and_ratios_have_no_exponent():
    assert (three_digits(3.27e-4), times(5.89e-4), times(0.25)) == (
        "0.000327",
        "1/1,700×",
        "0.250×",
    )


def test_a_whole_counter_is_exact():
    assert list(map(counter_value, [1.0, 12345.0, 1.33e-4])) == ["1", "12,345", "1.33e-04"]


@seeded
@given(st.floats(1e-12, 1e12))
def test_a_printed_figure_is_within_half_a_percent(value):
    assert float(three_digits(value).replace(",", "")) == pytest.approx(value, rel=0.005, abs=0)


@pytest.mark.parametrize(
    ("axis", "value", "text"),
    [
        ("n", "67108864", "2^26"),
        ("n", "67108865", "67,108,865"),
        ("bins", "2048", "2,048"),
        ("bins", "65536", "65,536"),
        ("bins", "1048576", "2^20"),
        ("footprint", "4194304", "4 MiB"),
        ("footprint", "4194305", "4,194,305 B"),
        ("stride", "1536", "1.5 KiB"),
        ("stride", "0", "0 B"),
        ("keep_ppm", "1", "0.0001%"),
        ("keep_ppm", "500000", "50%"),
        ("type", "u32", "u32"),
    ],
)
def test_axis_values_are_readable_and_exact(axis, value, text):
    assert axis_value(axis, value) == text


@seeded
@given(st.text())
def test_any_name_is_safe_in_a_path_and_a_terminal(name):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", slug(name))
    assert {"Cc", "Cs", "Zl", "Zp"}.isdisjoint(map(unicodedata.category, one_line(name)))


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("one_bin", "one_bin"),
        ("_a_ *b* `c`", r"\_a\_ \*b\* \`c\`"),
        ("a|b <i> $x$", r"a\|b \<i\> \$x\$"),
        ("[a](https://b)", r"\[a\](https\://b)"),
        ("1. first", r"1\. first"),
        ("1.50×", "1.50×"),
        ("- item", r"\- item"),
    ],
)
def test_markdown_syntax_is_escaped(text, escaped):
    assert escape(text) == escaped


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("NVIDIA H100 80GB HBM3", "nvidia-h100-80gb-hbm3"),
        ("cuda::atomic_ref", "cuda-atomic-ref"),
        ("\N{KELVIN SIGN}é", "unnamed"),
        ("é" * 31 + "abc", "ab"),
        ("a" * 63 + " b", "a" * 63),
    ],
)
def test_a_slug_is_the_ascii_letters_and_digits_of_the_first_64_bytes(name, expected):
    assert slug(name) == expected


@pytest.mark.parametrize(
    ("parts", "shown"),
    [("aab", ["a", "b"]), ("abcd", ["a", "b", "c", "d"]), ("abcde", ["a", "b", "c", "2 more"])],
)
def test_a_long_list_ends_in_the_number_of_parts_left_out(parts, shown):
    assert first_few(parts) == shown
