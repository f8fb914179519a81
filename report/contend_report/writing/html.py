"""The page as one HTML file that needs no other: its plots, style and script are inside it."""

import io
from base64 import b64encode
from collections.abc import Mapping

from PIL import Image, features

from ..outline import Section
from ..page.case_list import case_list
from ..page.contents import Page
from ..page.glossary import GLOSSARY
from .templates import template

LONGEST_WEBP_SIDE = 16_383  # pixels


def to_html(page: Page, pictures: Mapping[str, bytes]) -> str:
    filters = {"embedded": lambda path: _embedded(pictures[path])}
    html = template("index.html.j2", "parts.html.j2", filters)
    cases = case_list(page.shown)
    closing = [
        Section(cases.title, "every-case", grid=cases, searchable=False),
        Section("Reading the tables", "reading-the-tables", terms=GLOSSARY, searchable=False),
    ]
    return html.render(page=page, closing=closing)


def _embedded(png: bytes) -> str:
    """Lossless WebP has the same pixels in about three fifths of the bytes."""
    kind, content = "png", png
    with Image.open(io.BytesIO(png)) as picture:
        if features.check("webp") and max(picture.size) <= LONGEST_WEBP_SIDE:
            file = io.BytesIO()
            picture.save(file, "WEBP", lossless=True, method=2, quality=30)
            kind, content = "webp", file.getvalue()
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
