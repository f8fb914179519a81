"""Typed access to JSON, with errors that say which field is wrong."""

import json
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NoReturn

from ..errors import InputError
from ..text import one_line

# Far beyond any measurement, and small enough that no ratio of two figures overflows.
LARGEST_NUMBER = 1e100


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST_NUMBER


@dataclass(frozen=True)
class Fields:
    """A JSON object and its place in the file. A null counts as absent."""

    values: dict[str, Any]
    place: str = ""

    def has(self, key: str) -> bool:
        return self.values.get(key) is not None

    def refuse(self, key: str, wanted: str) -> NoReturn:
        if not self.has(key):
            raise InputError(f"{self.place}{key} is missing: it must be {wanted}")
        found = json.dumps(self.values[key], ensure_ascii=False)
        found = found if len(found) <= 80 else found[:77] + "..."
        raise InputError(f"{self.place}{key} must be {wanted}, not {found}")

    def text(self, key: str, default: str | None = None) -> str:
        value = self.values[key] if self.has(key) else default
        if not isinstance(value, str):
            self.refuse(key, "a string")
        return sys.intern(one_line(value))  # a history holds the same texts once per run and round

    def choice(self, key: str, choices: Collection[str]) -> str:
        value = self.values.get(key)
        if not isinstance(value, str) or value not in choices:
            self.refuse(key, "one of " + ", ".join(choices))
        return sys.intern(value)

    def number(self, key: str) -> float:
        value: Any = self.values.get(key)
        if not is_number(value):
            self.refuse(key, "a finite number")
        return float(value)

    def count(self, key: str) -> int:
        """Google Benchmark writes every counter as a float, so 3.0 is a count too."""
        value = self.number(key)
        if value < 0 or not value.is_integer():
            self.refuse(key, "a whole number")
        return int(value)

    def optional_number(self, key: str) -> float | None:
        return self.number(key) if self.has(key) else None

    def optional_count(self, key: str) -> int | None:
        return self.count(key) if self.has(key) else None

    def positive_count(self, key: str, default: int) -> int:
        value = self.count(key) if self.has(key) else default
        return value or self.refuse(key, "a whole number above zero")

    def flag(self, key: str) -> bool:
        if self.values.get(key) not in (None, False, True):
            self.refuse(key, "true, false, 0 or 1")
        return bool(self.values.get(key))

    def texts(self, key: str, *, required: bool = True) -> tuple[str, ...]:
        """The distinct strings of a list, in order."""
        items = self.values[key] if self.has(key) else None if required else []
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            self.refuse(key, "a list of strings")
        return tuple(dict.fromkeys(map(one_line, items)))

    def object(self, key: str) -> "Fields":
        if not isinstance(self.values.get(key), dict):
            self.refuse(key, "an object")
        return Fields(self.values[key], f"{self.place}{key}.")

    def objects(self, key: str, *, required: bool = True) -> list["Fields"]:
        items = self.values[key] if self.has(key) else None if required else []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            self.refuse(key, "a list of objects")
        return [Fields(item, f"{self.place}{key}[{index}].") for index, item in enumerate(items)]
