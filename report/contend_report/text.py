"""Numbers, axes and names as plain text, the same in every format."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import chain, count

from .model import Axes

DASH = "–"
BYTE_AXES = ("footprint", "stride")
COMMIT_DIGITS = 7
MOST_LISTED = 4
LONGEST_SLUG = 64  # bytes
# Control characters, overrides of the writing direction, and code points that are no characters.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
SMALLEST_POWER_SHOWN = 2**20  # below this, people know the digits better than the exponent


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes, or marks that reorder the text after them.

    Other invisible characters stay, such as the joiners of Persian words and of emoji.
    """
    return UNSAFE.sub("\ufffd", " ".join(text.split()))


def slug(text: str) -> str:
    """A name that is safe in a path or a link, by the rule with which `contend run` names files."""
    start = text.encode()[:LONGEST_SLUG].lower()
    return re.sub(rb"[^a-z0-9]+", b"-", start).decode().strip("-") or "unnamed"


def listing(parts: Iterable[object], separator: str = ", ") -> str:
    """Joins the parts that are there, so that a caller may write `value and f"{value} W"`."""
    return separator.join(str(part) for part in parts if part)


def distinct(parts: Iterable[object], separator: str = ", ") -> str:
    """A listing with each part once."""
    return listing(dict.fromkeys(parts), separator)


def joined(parts: Iterable[str]) -> str:
    *first, last = parts
    return listing([listing(first), last], " and ")


def first_few(parts: Iterable[str]) -> list[str]:
    """Each part once. The end of a long list gives way to the number of parts left out."""
    some = list(dict.fromkeys(parts))
    rest = some[MOST_LISTED - 1 :]
    return [*some[: MOST_LISTED - 1], f"{len(rest):,} more"] if len(rest) > 1 else some


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_commit(commit: str, modified: bool = False) -> str:
    return commit[:COMMIT_DIGITS] + (" (modified)" if modified else "")


def three_digits(value: float, least_exponent: int = -6) -> str:
    if value == 0:
        return "0"
    scientific = f"{value:.2e}"
    rounded = Decimal(scientific)
    return f"{rounded:,f}" if least_exponent <= rounded.adjusted() < 9 else scientific


def counter_value(value: float) -> str:
    """Counts and flags are exact, and errors are read by their exponent."""
    return f"{value:,.0f}" if value == round(value) else three_digits(value, least_exponent=-3)


def detail_value(value: float) -> str:
    """A median of whole numbers may end in a half, and must not be rounded below the least."""
    return f"{value:,.0f}" if value >= 100 else counter_value(value)


def times(ratio: float | None) -> str:
    if ratio is None:
        return DASH
    return f"1/{three_digits(1 / ratio)}×" if ratio < 0.01 else f"{three_digits(ratio)}×"


def span(values: Iterable[float], show: Callable[[float], str] = times) -> str:
    """From the least to the greatest. Empty for no values."""
    ordered = sorted(values)
    return distinct(map(show, ordered[:1] + ordered[-1:]), " to ")


def percent(share: float | None) -> str:
    return DASH if share is None else f"{share:.1%}"


def byte_size(count: int) -> str:
    """Exact, so that two sizes never look the same."""
    for shift, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
        if count >> shift and 4 * count % (1 << shift) == 0:
            return f"{Decimal(count) / (1 << shift):,f} {unit}"
    return f"{count:,} B"


def axis_name(name: str) -> str:
    # Its values are shown as percentages, which the suffix would contradict.
    return "keep" if name == "keep_ppm" else name


def axis_value(name: str, value: str) -> str:
    # The axis `data` is a digest, even where it has only digits.
    if name == "data" or not re.fullmatch(r"0|[1-9][0-9]{0,19}", value):
        return f"{value} ppm" if name == "keep_ppm" else value
    number = int(value)
    if name in BYTE_AXES:
        return byte_size(number)
    if name == "keep_ppm":
        return f"{Decimal(number) / 10_000:f}%"
    if number >= SMALLEST_POWER_SHOWN and number.bit_count() == 1:
        return f"2^{number.bit_length() - 1}"
    return f"{number:,}"


def axis_settings(axes: Axes) -> str:
    return listing(f"{axis_name(name)} = {axis_value(name, value)}" for name, value in axes)


def claim(wanted: str, taken: set[str]) -> str:
    """The name, with a number if it is taken already. It is then taken too."""
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    return name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
