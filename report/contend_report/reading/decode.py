"""JSON as Google Benchmark programs really write it, which is not always strict."""

import json
import re
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError

LARGEST_FILE_MIB = 256
DEEPEST_NESTING = 64

# The closing quote is optional so that a string cut short is scanned once, not per quote.
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRING_OR_C_FLOAT = re.compile(rf"{_STRING}|-?\b(?:nan|NaN|inf)\b(?:\(\w*\))?")
_VALID_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})')
# An object that opens the file, or one that opens as a report does.
_START = re.compile(r'\A\s*(?=\{\s*")|(?=\{\s*"(?:context"\s*:\s*\{|benchmarks"\s*:\s*\[))')
# After these, Google Benchmark writes the user's counters and context, whatever their names.
_LAST_OWN_FIELDS = ("time_unit", "library_build_type")
_TOO_DEEP = f"the JSON is nested deeper than the limit of {DEEPEST_NESTING}"


def read_document(path: Path) -> object:
    """The one report in a file, which may have console text or a log before and after it."""
    text = _text(path)
    if not text.strip():
        raise InputError("the file is empty")
    reports, end = [], 0
    while start := _START.search(text, end):
        document, text, end = _value_at(text, start.end())
        reports += [document] if "benchmarks" in document else []
    if len(reports) > 1:
        raise InputError(f"it holds {len(reports)} reports: put each in a file of its own")
    return reports[0] if reports else _value_at(text, len(text) - len(text.lstrip()))[0]


def _value_at(text: str, start: int) -> tuple[Any, str, int]:
    """The JSON value, the text with any repairs that it took, and the value's end there."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    try:
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError:
            text = text[:start] + _STRING_OR_C_FLOAT.sub(_repaired, text[start:])
            value, end = decoder.raw_decode(text, start)
    except json.JSONDecodeError as error:
        never_closed = error.msg.startswith("Unterminated") or "}" not in text[error.pos :]
        if text[start] == "{" and never_closed:
            raise InputError(f"the file is cut short at line {error.lineno}") from error
        raise InputError(f"not JSON: {error}") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"not readable as JSON: {error}") from error
    _limit_nesting(value)
    return value, text, end


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        repeated = values.setdefault(key, value) is not value and values[key] != value
        if repeated and values.keys().isdisjoint(_LAST_OWN_FIELDS):
            raise InputError(f'"{key}" is given twice in one object, with different values')
    return values


def _text(path: Path) -> str:
    limit = LARGEST_FILE_MIB << 20
    with path.open("rb") as file:
        # A pipe has no size to ask for, so the read is bounded too.
        if path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise InputError(f"the file is larger than the limit of {LARGEST_FILE_MIB} MiB")
    # Console text and Windows paths come in any code page.
    return data.decode(json.detect_encoding(data), errors="replace")


def _limit_nesting(value: object) -> None:
    level = [value]
    for _ in range(DEEPEST_NESTING + 1):
        containers = [each for each in level if isinstance(each, (dict, list))]
        if not containers:
            return
        level = [*chain.from_iterable(c.values() if isinstance(c, dict) else c for c in containers)]
    raise InputError(_TOO_DEEP)


def _repaired(match: re.Match[str]) -> str:
    token = match[0]
    if not token.startswith('"'):
        return "NaN"
    # One impossible escape shows that the writer escaped nothing in this string.
    return token.replace("\\", "\\\\") if "\\" in _VALID_ESCAPE.sub("", token) else token
