"""What the Markdown and the HTML templates share."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..page.contents import HISTORY, SIDE_BY_SIDE, TERMS
from ..page.glossary import GLOSSARY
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
    environment.globals.update(
        parts=parts, glossary=GLOSSARY, TERMS=TERMS, HISTORY=HISTORY, SIDE_BY_SIDE=SIDE_BY_SIDE
    )
    return environment.get_template(name)


def code_spans(text: str) -> list[tuple[str, bool]]:
    """The parts of a sentence, each with whether it stood in backticks."""
    return [(part, index % 2 == 1) for index, part in enumerate(re.split(r"`([^`]+)`", text))]
