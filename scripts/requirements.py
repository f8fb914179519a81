"""Prints the Python packages that pyproject.toml asks for, or checks that they are installed.

It runs before anything is installed, and on Python 3.10, which has no TOML reader.
"""

import argparse
import ast
import re
import sys
from importlib import metadata
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"


def listed(key: str) -> list[str]:
    found = re.search(rf"^{key} = (\[.*?\])", PYPROJECT.read_text(), re.MULTILINE | re.DOTALL)
    if found is None:
        sys.exit(f"{PYPROJECT.name} has no list named {key}")
    return [str(requirement) for requirement in ast.literal_eval(found[1])]


def numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


def installed(requirement: str) -> bool:
    """Whether `name`, `name>=version` or `name==version` is met."""
    name, _, wanted = requirement.replace("==", ">=").partition(">=")
    try:
        found = numbers(metadata.version(name))
    except metadata.PackageNotFoundError:
        return False
    return found == numbers(wanted) if "==" in requirement else found >= numbers(wanted)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="exit 1 if any is missing")
    parser.add_argument("lists", nargs="+", help="'dependencies', or the name of an extra")
    arguments = parser.parse_args()
    wanted = [one for key in arguments.lists for one in listed(key)]
    if arguments.check:
        return 0 if all(map(installed, wanted)) else 1
    print("\n".join(wanted))
    return 0


if __name__ == "__main__":
    sys.exit(main())
