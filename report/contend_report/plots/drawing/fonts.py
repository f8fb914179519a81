"""Measures and wraps text, in ems, and finds fonts for its characters."""

import re
from functools import cache
from unicodedata import east_asian_width

from matplotlib import font_manager
from PIL import ImageFont

FONT = "DejaVu Sans"  # comes with matplotlib, so the usual plot is the same on every machine
LONGEST_WORD = 600  # ems, or about a thousand characters; the middle of a longer one is left out


def width_of(text: str, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text)


def wrapped(text: str, room: float, bold: bool = False, keep_numbers: bool = False) -> list[str]:
    """A setting such as n = 16 stays on one line. Only a word that fits no line is broken."""
    lines: list[str] = []
    for word in re.findall(r"\S+(?: = \S+)?", text):
        word = cut(word, LONGEST_WORD)
        if lines and width_of(f"{lines[-1]} {word}", bold) <= room:
            lines[-1] += f" {word}"
            continue
        while len(word) > 1 and width_of(word, bold) > room:
            fits = max(1, int(len(word) * room / width_of(word, bold)) - 1)
            if keep_numbers:
                fits = len(word[: fits + 1].rstrip("0123456789.")[:fits]) or fits
            end = max(word.rfind(mark, 0, fits) for mark in "/:_ ") + 1 or fits
            lines.append(word[:end])
            word = word[end:]
        lines.append(word)
    return lines


def cut(label: str, room: float) -> str:
    """Keeps both ends, since names tend to differ at one of them and marks come last."""
    if (width := width_of(label)) <= room:
        return label
    half = max(1, int(len(label) * room / width - 1) // 2)
    return f"{label[:half]}…{label[-half:]}"


def fonts_for(text: str) -> tuple[list[str], str]:
    """The usual font, then installed ones for what it lacks; and the characters that none has."""
    families, missing = [FONT], _lacking(FONT, set(text) - {"\n"})
    installed = {
        font.name
        for font in (font_manager.fontManager.ttflist if missing else ())
        # Last Resort has a placeholder for every character.
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
    }
    for family in sorted(installed):
        if missing and (rest := _lacking(family, missing)) != missing:
            families.append(family)
            missing = rest
    return families, "".join(sorted(missing))


def _lacking(family: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(_file(family))
    return {character for character in characters if not font.get_char_index(ord(character))}


@cache
def _advance(character: str, bold: bool) -> float:
    if east_asian_width(character) == "W":  # it comes from another font
        return 1
    return ImageFont.truetype(_file(FONT, bold), 1000).getlength(character) / 1000


def _file(family: str, bold: bool = False) -> str:
    wanted = font_manager.FontProperties(family=[family], weight="bold" if bold else "normal")
    return str(font_manager.findfont(wanted))
