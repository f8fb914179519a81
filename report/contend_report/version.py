"""The one version number, which the `contend` program shares."""

from importlib import metadata
from pathlib import Path


def version() -> str:
    source = Path(__file__).resolve().parents[1]
    # A checkout comes first, since another version may be installed beside it.
    if source.name == "report" and (file := source.with_name("VERSION")).is_file():
        return file.read_text(encoding="utf-8").strip()
    try:
        return metadata.version("contend-report")
    except metadata.PackageNotFoundError:
        return "unknown"
