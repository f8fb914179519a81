"""Tables as LaTeX floats that need only the package booktabs, whatever their text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, product

from ..analysis.chosen.labels import SUPERSCRIPTS
from ..text import listing
from .table import Cell, Table

PREAMBLE = r"% Needs \usepackage{booktabs}. With graphicx, a wide table shrinks to fit the line."
LINES_PER_FLOAT = 30  # a float cannot break, and what passes the end of the page is lost
FLOATS_PER_FLUSH = 10  # LaTeX stops if too many wait for a place
HEADING_CHARACTERS = 16  # in a line of the heading of a group of columns
NAME_CHARACTERS = 36  # in a line of a name; columns of names twice as wide become one
LINE_CHARACTERS = 105  # what fits a page of one column at the smallest size
# Between the parts of a name, and so never inside a number.
BREAK = re.compile(r"(?<=[_/<])(?=\w)|(?<=::)|(?<=,)(?=[A-Za-z])|(?<=[a-z])(?=[A-Z])")
PLACE_TABULAR = (
    r"\dimen0=\linewidth\ifdim.7\wd0>\dimen0 \dimen0=.7\wd0 \fi % any smaller is hard to read",
    r"\ifdefined\resizebox\ifdim\wd0>\dimen0 \sbox0{\resizebox{\dimen0}{!}{\usebox0}}\fi\fi",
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
    floats = [_float(part) for table in tables for part in _parts(_narrowed(table))]
    for index in range(FLOATS_PER_FLUSH, len(floats), FLOATS_PER_FLUSH):
        floats[index] = f"\\clearpage\n{floats[index]}"
    return f"{PREAMBLE}\n" + "\n\n".join(floats) + "\n"


def _width(table: Table, columns: Iterable[int]) -> int:
    """In characters, with the space between the columns."""
    texts = ([table.header[at], *(row[at].marked for row in table.rows)] for at in columns)
    return sum(min(max(map(len, some)), NAME_CHARACTERS) + 2 for some in texts)


def _narrowed(table: Table) -> Table:
    names = table.numeric.count(False)
    if names < 2 or _width(table, range(names)) <= 2 * NAME_CHARACTERS:
        return table
    labels = (zip(table.header, row[:names], strict=False) for row in table.rows)
    cells = (Cell(listing(f"{h} = {c.text}" for h, c in some if c.text)) for some in labels)
    rows = [[cell, *row[names:]] for cell, row in zip(cells, table.rows, strict=True)]
    return replace(table, header=["case", *table.header[names:]], rows=rows)


def _parts(table: Table) -> Iterator[Table]:
    """Each fits a page, and has the names of its rows. The first has the caption."""
    names, spans = range(table.numeric.count(False)), table.spans
    widths = [max(min(len(g), HEADING_CHARACTERS), _width(table, span)) for g, span in spans]
    across = max(1, (LINE_CHARACTERS - _width(table, names)) * len(spans) // sum(widths))
    heights = (max(len(cell.text) for cell in row) // NAME_CHARACTERS + 1 for row in table.rows)
    down = sum(lines <= LINES_PER_FLOAT for lines in accumulate(sorted(heights, reverse=True))) or 1
    for left, top in product(range(0, len(spans), across), range(0, len(table.rows), down)):
        groups, ranges = zip(*spans[left : left + across], strict=True)
        columns = [*names, *range(ranges[0].start, ranges[-1].stop)]
        rows = [[row[at] for at in columns] for row in table.rows[top : top + down]]
        last = left + across >= len(spans) and top + down >= len(table.rows)
        notes = table.notes if last else ["Continued in the next table, with notes."]
        header = [table.header[at] for at in columns]
        yield Table(table.title, "" if left or top else table.caption, header, rows, notes, groups)


def _float(table: Table) -> str:
    # The list of tables is set elsewhere, where `character_setup` does not reach.
    short = escape(table.title).encode("ascii", "replace").decode()
    caption = f"{table.title}. {table.caption}" if table.caption else f"{table.title}, continued."
    body = [
        r"\centering\small",
        rf"\caption[{{{short}}}]{{{_breakable(caption)}}}",
        r"\smallskip\setlength{\tabcolsep}{4pt}",
        r"\sbox0{%",
        *_tabular(table),
        *PLACE_TABULAR,
        r"\smallskip\footnotesize\raggedright",
        *(rf"{_breakable(note)}\par" for note in table.notes),
    ]
    setup = character_setup("".join(body))
    return "\n".join([r"\begin{table}[htbp]", *setup, *body, r"\end{table}"])


def _tabular(table: Table) -> Iterator[str]:
    numeric, spans, rows = table.numeric, table.spans, table.rows
    names = numeric.count(False)
    yield rf"\begin{{tabular}}{{{''.join('r' if each else 'l' for each in numeric)}}}"
    yield r"\toprule"
    headings = ((_boxed(g, HEADING_CHARACTERS, "b", r"\centering"), len(s)) for g, s in spans)
    yield _row([""] * names + [rf"\multicolumn{{{n}}}{{c}}{{{text}}}" for text, n in headings])
    yield "".join(rf"\cmidrule(lr){{{span.start + 1}-{span.stop}}}" for _, span in spans)
    yield _row(map(escape, table.header))
    yield r"\midrule"
    for before, row in pairwise([rows[0], *rows]):
        if (names > 1 or len(before[0].text) > NAME_CHARACTERS) and before[0] != row[0]:
            yield r"\addlinespace"
        yield _row(map(_cell, row))
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _cell(cell: Cell) -> str:
    # The marks come first, so that the digits of a column stay aligned.
    marks = rf"\textsuperscript{{({cell.marks})}}\," if cell.marks else ""
    return marks + _boxed(cell.text, NAME_CHARACTERS, "t", r"\raggedright")


def _boxed(text: str, characters: int, anchor: str, alignment: str) -> str:
    """In several lines, if it is longer than that. A character is about half an em wide."""
    box = rf"\parbox[{anchor}]{{{characters / 2}em}}{{{alignment}\hyphenpenalty10000\relax "
    return rf"{box}{_breakable(text)}\strut}}" if len(text) > characters else escape(text)


def _breakable(text: str) -> str:
    words = (BREAK.split(w) if len(w) > HEADING_CHARACTERS else [w] for w in text.split(" "))
    return " ".join(r"\allowbreak{}".join(map(escape, pieces)) for pieces in words)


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
