"""The code that answers show. A test compiles each part."""

import re
from functools import cache
from importlib.resources import files

from ..outline import Snippet

# By back end: the file in templates/, and its language.
SOURCES = {
    "cuda": ("snippets.cu.txt", "cuda"),
    "vulkan": ("snippets.comp.txt", "glsl"),
    "pytorch": ("snippets.py.txt", "python"),
}


@cache
def snippets_of(backend: str) -> dict[str, Snippet]:
    """By name."""
    file, language = SOURCES[backend]
    text = files("contend_report.site").joinpath(f"templates/{file}").read_text(encoding="utf-8")
    parts = re.findall(r"snippet (\w+)\n(.*?)\n(?=\S+ snippet |\Z)", text, re.DOTALL)
    return {name: Snippet(language, code) for name, code in parts}
