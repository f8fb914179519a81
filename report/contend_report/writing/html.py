"""All pages as one HTML file that needs no other: the plots, style and script are inside it."""

import io
from base64 import b64encode
from collections.abc import Callable, Mapping

from markupsafe import Markup
from PIL import Image, features

from ..outline import Section
from ..page.case_list import case_list
from ..page.contents import TERMS, Page
from ..page.glossary import GLOSSARY
from .templates import code_spans, template

LONGEST_WEBP_SIDE = 16_383  # pixels


def to_html(page: Page, pictures: Mapping[str, bytes], sources: str | None = None) -> str:
    """`sources` is the path from the file to Contend's checkout, if there is one."""
    filters: dict[str, Callable[..., str]] = {
        "embedded": lambda path: _embedded(pictures[path]),
        "pixels_wide": lambda path: str(Image.open(io.BytesIO(pictures[path])).width),
        "prose": _prose,
    }
    html = template("index.html.j2", "parts.html.j2", filters)
    cases = case_list(page.shown)
    closing = [
        Section(cases.title, "every-case", grid=cases, searchable=False),
        Section(TERMS.title, TERMS.anchor, terms=GLOSSARY, searchable=False),
    ]
    return html.render(page=page, closing=closing, sources=sources, top="")


def _prose(text: str) -> Markup:
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if it else part for part, it in code_spans(text))


def _embedded(png: bytes) -> str:
    """Lossless WebP has the same pixels in about three fifths of the bytes."""
    kind, content = "png", png
    with Image.open(io.BytesIO(png)) as picture:
        if features.check("webp") and max(picture.size) <= LONGEST_WEBP_SIDE:
            file = io.BytesIO()
            picture.save(file, "WEBP", lossless=True, method=2, quality=30)
            kind, content = "webp", file.getvalue()
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
