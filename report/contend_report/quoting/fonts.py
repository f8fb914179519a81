"""Finds fonts for the characters of a plot."""

from matplotlib import font_manager

from ..errors import InputError

FONT = "DejaVu Sans"  # comes with matplotlib, so the usual plot is the same on every machine


def fonts_for(text: str) -> list[str]:
    """The usual font, then installed ones for the characters that it lacks."""
    families = [FONT]
    missing = _lacking(FONT, set(text) - {"\n"})
    installed = {
        font.name
        for font in font_manager.fontManager.ttflist
        # Last Resort has a placeholder for every character.
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
    }
    for family in sorted(installed):
        if missing and (rest := _lacking(family, missing)) != missing:
            families.append(family)
            missing = rest
    if missing:
        raise InputError(
            f"no font that matplotlib knows has the characters {''.join(sorted(missing))}: "
            "install one that has them, or write an .svg file"
        )
    return families


def _lacking(family: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties(family=[family]))
    )
    return {character for character in characters if not font.get_char_index(ord(character))}
