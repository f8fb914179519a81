"""JSON as Google Benchmark programs really write it, which is not always strict."""

import json
import re
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..errors import InputError

LARGEST_FILE_MIB = 256
DEEPEST_NESTING = 64

# The closing quote is optional so that a string cut short is scanned once, not once a quote.
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRING_OR_C_FLOAT = re.compile(rf"{_STRING}|-?\b(?:nan|NaN|inf)\b(?:\(\w*\))?")
_VALID_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})')
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_REPORT_START = re.compile(r'\{\s*"(?:context|benchmarks)"\s*:')


def read_document(path: Path) -> object:
    text = _without_console_text(_text(path))
    _limit_nesting(text)
    try:
        return parse_json(text)
    except InputError:
        return parse_json(_STRING_OR_C_FLOAT.sub(_repaired, text))


def parse_json(text: str) -> object:
    if not text.strip():
        raise InputError("the file is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        never_closed = error.msg.startswith("Unterminated") or "}" not in text[error.pos :]
        if text.lstrip().startswith("{") and never_closed and error.msg != "Extra data":
            raise InputError(f"the file is cut short at line {error.lineno}") from error
        raise InputError(f"not JSON: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"not readable as JSON: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if values.setdefault(key, value) is not value and values[key] != value:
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


def _without_console_text(text: str) -> str:
    start = None if _JSON_START.match(text) else _REPORT_START.search(text)
    if start is None:
        return text
    # Its line ends stay, so that an error names the right line.
    return "\n" * text.count("\n", 0, start.start()) + text[start.start() :]


def _limit_nesting(text: str) -> None:
    brackets = re.sub(r"[^][{}]+", "", re.sub(_STRING, "", text))
    depths = accumulate(1 if each in "[{" else -1 for each in brackets)
    if any(depth > DEEPEST_NESTING for depth in depths):
        raise InputError(f"the JSON is nested deeper than the limit of {DEEPEST_NESTING}")


def _repaired(match: re.Match[str]) -> str:
    token = match[0]
    if not token.startswith('"'):
        return "NaN"
    # One impossible escape shows that the writer escaped nothing in this string.
    return token.replace("\\", "\\\\") if "\\" in _VALID_ESCAPE.sub("", token) else token
