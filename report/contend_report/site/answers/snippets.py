"""The code that answers show. A test compiles each part."""

import re
from functools import cache
from importlib.resources import files

from ..outline import Snippet

LANGUAGES = {"cuda": "cuda", "vulkan": "glsl", "pytorch": "python"}  # by back end


@cache
def snippets_of(backend: str) -> dict[str, Snippet]:
    """By name."""
    language = LANGUAGES[backend]
    text = (files("contend_report.site") / f"templates/snippets.{language}.txt").read_text("utf-8")
    parts = re.findall(r"snippet (\w+)\n(.*?)\n(?=\S+ snippet |\Z)", text, re.DOTALL)
    return {name: Snippet(language, code) for name, code in parts}
