"""Makes any text safe for LaTeX, with no package."""

import re
import unicodedata
from collections.abc import Iterator

from ..analysis.chosen.labels import SUPERSCRIPTS

COMMANDS = {
    **{character: "\\" + character for character in "_%&#${}"},
    # After the \\ that ends a row, a bracket or a star would be read as its argument.
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",  # the default text font has only curly quotes
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "–": r"\textendash{}",
    "×": r"\ensuremath{\times}",
    "µ": r"\ensuremath{\mu}",
    "†": r"\textsuperscript{\ensuremath{\dagger}}",
}
SPECIAL = re.compile(f"(?P<power>[{SUPERSCRIPTS}]+)|(?P<ligature>[-,'])(?=(?P=ligature))|.")
GREEK_CAPITALS = "ΓΔΘΛΞΠΣΥΦΨΩ"  # TeX has no command for those that look like Latin letters
NOT_IN_DEFAULT_FONT = re.compile("[ÐðÞþĐđŊŋ«»‹›‚„˛\u0328]")  # noqa: RUF001


def escape(text: str) -> str:
    return SPECIAL.sub(_replacement, unicodedata.normalize("NFC", text))


def _replacement(match: re.Match[str]) -> str:
    if match["power"]:
        return rf"\textsuperscript{{{unicodedata.normalize('NFKC', match[0])}}}"
    return match[0] + "{}" if match["ligature"] else COMMANDS.get(match[0], match[0])


def character_setup(source: str) -> Iterator[str]:
    """Lines that keep pdfLaTeX from stopping at a character of `source` that it does not know.

    It shows the code point of such a character. XeLaTeX and LuaLaTeX need none of this.
    """
    characters = sorted({character for character in source if not character.isascii()})
    if not characters:
        return
    yield r"\ifdefined\Umathchar\else % for pdfLaTeX only"
    if NOT_IN_DEFAULT_FONT.search(unicodedata.normalize("NFD", source)):
        yield r"\def\encodingdefault{T1}\normalfont"
    for character in characters:
        name = rf"csname u8:\detokenize{{{character}}}\endcsname"
        yield rf"\if{name}\else\expandafter\def\{name}{{{_stand_in(character)}}}\fi"
    yield r"\fi"


def _stand_in(character: str) -> str:
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA")
    greek = re.fullmatch("GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)", name)
    if greek and character in GREEK_CAPITALS:
        return rf"\ensuremath{{\{greek[2].title()}}}"
    if greek and "\u03b1" <= character <= "\u03c9":
        return "o" if greek[2] == "OMICRON" else rf"\ensuremath{{\{greek[2].lower()}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
