"""Draws charts with their words, as a picture for the pages or as a file for a paper."""

import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image, ImageColor
from PIL.PngImagePlugin import PngInfo

from ...errors import InputError
from ..albums import Plot
from ..chart import Chart
from .curves import draw_curves
from .fonts import FONT, fonts_for
from .rows import BAND, draw_rows
from .sheet import Paper, Sheet
from .tiles import draw_tiles, width_needed

PAGE = Paper(points=10, width=46.1, dpi=100)  # a phone can still show the text at this width
SMALL_PAGE = Paper(points=10, width=34.6, dpi=160)
PRINT = Paper(points=8, width=58.5, dpi=300, keep_numbers=True)  # 6.5 inches: one column of text
WIDE = 72  # for what cannot be laid out narrower
PATH_KEY = "contend-report"
PALETTE = 32  # colours
GREYS = np.array([0x00, 0x66, 0x99, 0xDD, 0xFF], np.uint8)  # those of text, yardsticks and grids
DRAWERS = {
    **dict.fromkeys(["curves", "timeline"], draw_curves),
    **dict.fromkeys(["dots", "bars", "boxes"], draw_rows),
    **dict.fromkeys(["heat", "winners"], draw_tiles),
}
SETTINGS = {
    "font.family": [FONT, "sans-serif"],
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "text.hinting": "no_hinting",  # hinting is slow, and lost when a picture is scaled
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "contend",  # or the SVG's identifiers are random
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **dict.fromkeys(["legend.borderpad", "legend.borderaxespad"], 0),
    **dict.fromkeys(["legend.labelspacing", "legend.handletextpad"], 0.4),
    "legend.columnspacing": 1,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titley": 1.0,  # or matplotlib measures every label to find a place for the title
    "grid.color": "#DDDDDD",
}
WITHOUT_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# It would warn of each fallback font that has no bold face, although the normal one will do.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@contextmanager
def drawn(
    charts: Sequence[Chart], paper: Paper = PAGE, title: str = "", need_fonts: bool = False
) -> Iterator[Figure]:
    """One above the other. A character that no font has is a box, or an error with `need_fonts`."""
    sizes = {"font.size": paper.points, "lines.markersize": 0.55 * paper.points}
    # Starting from the defaults keeps a user's matplotlibrc out of the bytes.
    with matplotlib.style.context(["default", SETTINGS, sizes]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        wide = any(c.layout == "timeline" or width_needed(c) > paper.width for c in charts)
        sheet = Sheet(replace(paper, width=WIDE) if wide else paper)
        sheet.write([title], size=1.3, bold=True)
        for chart in charts:
            sheet.top += 0.8 if chart is not charts[0] else 0
            sheet.write([chart.title], size=1.15, bold=True)
            sheet.write([chart.caption])
            DRAWERS[chart.layout](sheet, chart)
            sheet.write(chart.notes)
        texts = sheet.figure.findobj(Text)
        fonts, missing = fonts_for("".join(text.get_text() for text in texts))
        if missing and need_fonts:
            raise InputError(
                f"no font that matplotlib knows has the characters {missing}: "
                "install one that has them, or write an .svg file"
            )
        for text in texts if len(fonts) > 1 else ():
            text.set_fontfamily([*fonts, "sans-serif"])
        yield sheet.finished()


def print_picture(charts: Sequence[Chart], form: str) -> bytes:
    """As SVG, PDF or PNG, with the caption below. The viewer of an SVG finds its own fonts."""
    file = io.BytesIO()
    charts = [replace(chart, caption="", notes=[chart.caption, *chart.notes]) for chart in charts]
    with drawn(charts, PRINT, need_fonts=form != "svg") as figure:
        figure.savefig(file, format=form, metadata=WITHOUT_DATE.get(form))
    return file.getvalue()


def page_picture(plot: Plot) -> bytes:
    """A small PNG file that records where it is written."""
    with drawn(plot.charts, SMALL_PAGE if plot.small else PAGE, plot.title) as figure:
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
    # A palette makes the file a third of the size, but shifts colours. A matrix has no numbers in
    # its tiles, so its colours must be exact.
    shaded = [chart for chart in plot.charts if chart.layout == "heat"]
    if all(any(point.text for point in chart.points) for chart in shaded):
        picture = _with_palette(picture, 256 if shaded else PALETTE)
    info, file = PngInfo(), io.BytesIO()
    info.add_text(PATH_KEY, plot.path)
    picture.save(file, "PNG", pnginfo=info, optimize=True)
    return file.getvalue()


def recorded_path(file: Path) -> str | None:
    """The path at which a render wrote this file, if one did."""
    try:
        with Image.open(file, formats=["PNG"]) as image:
            return str(image.info[PATH_KEY])
    except (OSError, ValueError, KeyError, Image.DecompressionBombError):
        return None


def _with_palette(picture: Image.Image, colours: int) -> Image.Image:
    """Most of a file's bytes are the smooth edges of its text, for which a few greys will do."""
    pixels = np.array(picture)
    red, green, blue = pixels.transpose(2, 0, 1)
    grey = (red == green) & (green == blue) & (red != ImageColor.getrgb(BAND)[0])
    nearest = GREYS[abs(np.arange(256)[:, None] - GREYS).argmin(axis=1)]
    pixels[grey] = nearest[pixels[grey]]
    reduced = Image.fromarray(pixels).quantize(colours, method=Image.Quantize.FASTOCTREE)
    # The top left corner is background, whose colour would otherwise end up slightly grey.
    palette, background = reduced.getpalette() or [], 3 * reduced.tobytes()[0]
    palette[background : background + 3] = 255, 255, 255
    reduced.putpalette(palette)
    return reduced
