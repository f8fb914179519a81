"""The code that answers show. It lies in source files, so that a test can compile it."""

import re
import textwrap
from functools import cache
from importlib.resources import files

from ..outline import Snippet

# By back end: the file in templates/, and its language.
SOURCES = {
    "cuda": ("snippets.cu", "cuda"),
    "vulkan": ("snippets.comp", "glsl"),
    "pytorch": ("snippets.py.txt", "python"),
}
_END = r"(?= *(?://|#) (?:snippet|end)|\}\n)"
_SNIPPET = re.compile(rf"(?://|#) snippet (\w+)\n(.*?)\n{_END}", re.DOTALL)


@cache
def snippets_of(backend: str) -> dict[str, Snippet]:
    """By name."""
    file, language = SOURCES[backend]
    text = files("contend_report.site").joinpath(f"templates/{file}").read_text(encoding="utf-8")
    return {name: Snippet(language, textwrap.dedent(code)) for name, code in _SNIPPET.findall(text)}
