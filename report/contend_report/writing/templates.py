"""What the Markdown and the HTML templates share."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..page.glossary import GLOSSARY
from ..text import counted


def template(name: str, filters: Mapping[str, Callable[..., str]], **options: Any) -> Template:
    environment = Environment(
        loader=PackageLoader("contend_report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters.update(filters, counted=counted)
    return environment.get_template(name, globals={"glossary": GLOSSARY})
