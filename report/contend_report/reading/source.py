"""What every reading of a file starts from: its context and its rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from ..errors import InputError
from .decode import read_document
from .fields import Fields

SCHEMA = 1


@dataclass(frozen=True)
class Source:
    context: Fields
    rows: Sequence[Fields]

    @property
    def contend(self) -> bool:
        return self.context.has("contend_schema")

    @property
    def date(self) -> datetime | None:
        """In UTC. None where there is none, or it is in some locale's format."""
        # Python 3.10 does not know the Z.
        text = str(self.context.values.get("date")).replace("Z", "+00:00").replace("/", "-")
        try:
            date = datetime.fromisoformat(text)
            return date.replace(tzinfo=date.tzinfo or timezone.utc).astimezone(timezone.utc)
        except (ValueError, OverflowError):
            return None


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    """Any error in the file, found here or in the `with` block, names the file."""
    try:
        yield _source(read_document(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _source(document: object) -> Source:
    top = Fields(document if isinstance(document, dict) else {})
    values = top.values.get("context")
    context = Fields(values if isinstance(values, dict) else {}, "context.")
    schema = context.optional_count("contend_schema")
    if schema and schema > SCHEMA:
        raise InputError(
            f"contend_schema {schema} is newer than this report, which reads {SCHEMA}: "
            "update contend-report"
        )
    if schema == 0:
        context.refuse("contend_schema", str(SCHEMA))
    if "benchmarks" not in top.values:
        raise InputError('not a Google Benchmark file: it has no "benchmarks"')
    return Source(context, top.objects("benchmarks"))
