"""The code that answers show. It lies in source files, so that a test can compile it."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

# By back end: the file in templates/, and its language.
SOURCES = {
    "cuda": ("snippets.cu", "cuda"),
    "vulkan": ("snippets.comp", "glsl"),
    "pytorch": ("snippets.py.txt", "python"),
}
_SNIPPET = re.compile(r"(?://|#) snippet (\w+)\n(.*?)\n *(?://|#) end\n", re.DOTALL)


@dataclass(frozen=True)
class Snippet:
    language: str
    code: str


@cache
def snippets_of(backend: str) -> dict[str, Snippet]:
    """By name."""
    file, language = SOURCES[backend]
    text = files("contend_report").joinpath(f"templates/{file}").read_text(encoding="utf-8")
    return {name: Snippet(language, textwrap.dedent(code)) for name, code in _SNIPPET.findall(text)}
