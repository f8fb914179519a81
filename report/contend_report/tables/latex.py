"""Tables as LaTeX floats that need only the package booktabs, whatever their text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..analysis.chosen.labels import SUPERSCRIPTS
from .table import Cell, Rows, Table

PREAMBLE = r"% Needs \usepackage{booktabs}. With graphicx, a wide table shrinks to fit the line."
LINES_PER_FLOAT = 30  # a float cannot break, and what passes the end of the page is lost
FLOATS_PER_FLUSH = 10  # LaTeX stops if too many wait for a place
HEADING_CHARACTERS = 11  # per column that the heading spans
PLACE_TABULAR = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
    r"\usebox0\par",
)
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


def to_latex(tables: Iterable[Table]) -> str:
    floats = [
        _float(table, start)
        for table in tables
        for start in range(0, len(table.rows), LINES_PER_FLOAT)
    ]
    for index in range(FLOATS_PER_FLUSH, len(floats), FLOATS_PER_FLUSH):
        floats[index] = f"\\clearpage\n{floats[index]}"
    return f"{PREAMBLE}\n" + "\n\n".join(floats) + "\n"


def _float(table: Table, start: int) -> str:
    end = start + LINES_PER_FLOAT
    # The list of tables is set elsewhere, where `character_setup` does not reach.
    short = escape(table.title).encode("ascii", "replace").decode()
    caption = f"{table.title}, continued." if start else f"{table.title}. {table.caption}"
    notes = table.notes if end >= len(table.rows) else ["Continued in the next table, with notes."]
    body = [
        r"\centering\small",
        rf"\caption[{{{short}}}]{{{escape(caption)}}}",
        r"\smallskip\setlength{\tabcolsep}{4pt}",
        r"\sbox0{%",
        *_tabular(table, table.rows[start:end]),
        *PLACE_TABULAR,
        r"\smallskip\footnotesize\raggedright",
        *(rf"{escape(note)}\par" for note in notes),
    ]
    setup = character_setup("".join(body))
    return "\n".join([r"\begin{table}[htbp]", *setup, *body, r"\end{table}"])


def _tabular(table: Table, rows: Rows) -> Iterator[str]:
    numeric, spans = table.numeric, table.spans
    names = numeric.count(False)
    yield rf"\begin{{tabular}}{{{''.join('r' if each else 'l' for each in numeric)}}}"
    yield r"\toprule"
    if spans:
        yield _row([""] * names + [_group_heading(group, len(span)) for group, span in spans])
        yield "".join(rf"\cmidrule(lr){{{span.start + 1}-{span.stop}}}" for _, span in spans)
    yield _row(map(escape, table.header))
    yield r"\midrule"
    for before, row in pairwise([rows[0], *rows]):
        if names > 1 and before[0] != row[0]:
            yield r"\addlinespace"
        yield _row(map(_cell, row))
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _group_heading(text: str, columns: int) -> str:
    width = HEADING_CHARACTERS * max(columns, 2)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    stacked = r"\\".join(map(escape, lines))
    heading = rf"\shortstack{{{stacked}}}" if len(lines) > 1 else stacked
    return rf"\multicolumn{{{columns}}}{{c}}{{{heading}}}"


def _cell(cell: Cell) -> str:
    # The marks come first, so that the digits of a column stay aligned.
    marks = rf"\textsuperscript{{({cell.marks})}}\," if cell.marks else ""
    return marks + (rf"\textbf{{{escape(cell.text)}}}" if cell.strong else escape(cell.text))


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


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
