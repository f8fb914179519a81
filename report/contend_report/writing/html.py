"""The page as one HTML file that needs no other: its plots, style and script are inside it."""

from base64 import b64encode
from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..page.case_list import case_list
from ..page.contents import Page
from ..page.glossary import GLOSSARY
from ..text import counted


def to_html(page: Page, pictures: Mapping[str, bytes]) -> str:
    environment = Environment(
        loader=PackageLoader("contend_report"),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        counted=counted,
        embedded=lambda path: f"data:image/png;base64,{b64encode(pictures[path]).decode()}",
    )
    template = environment.get_template("index.html.j2")
    return template.render(page=page, cases=case_list(page.shown), glossary=GLOSSARY)
