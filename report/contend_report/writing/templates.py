"""What the Markdown and the HTML templates share."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..text import counted


def template(
    name: str, parts: str, filters: Mapping[str, Callable[..., str]], **options: Any
) -> Template:
    """`parts` names the file whose macros give the shared sections their format."""
    environment = Environment(
        loader=PackageLoader("contend_report"),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters.update(filters, counted=counted)
    environment.globals.update(parts=parts)
    return environment.get_template(name)
