"""Stacks charts and their words into small PNG files that record where they were written."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..charts import kinds
from ..charts.kinds import AnyChart
from ..charts.plots import Plot
from .maps import draw_heat_map, draw_matrix, draw_winner_map
from .series import draw_chart
from .strips import draw_strips
from .styles import Styles, styles_for
from .summaries import draw_bars, draw_curves
from .timelines import draw_timeline

PATH_KEY = "contend-report"
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
MARGIN = 10  # pixels
PALETTE = 40  # colours
SETTINGS = {
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "text.hinting": "no_hinting",  # hinting is slow, and lost when a picture is scaled
    "axes.titley": 1.0,  # or matplotlib measures every label to find a place for the title
}


def pictures_of(plots: Sequence[Plot]) -> dict[str, bytes]:
    """PNG files by their path under the page's folder."""
    styles = styles_for(plots)
    files = {}
    # Starting from the defaults keeps a user's matplotlibrc out of the bytes.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        for plot in plots:
            files[plot.path] = _png(_strips(plot, styles), plot)
    return files


def recorded_path(file: Path) -> str | None:
    """The path at which a render wrote this file, if one did."""
    try:
        with Image.open(file, formats=["PNG"]) as image:
            return str(image.info[PATH_KEY])
    except (OSError, ValueError, KeyError, Image.DecompressionBombError):
        return None


def _draw(chart: AnyChart, styles: Styles) -> Figure:
    match chart:
        case kinds.WinnerMap():
            return draw_winner_map(chart, styles)
        case kinds.Timeline():
            return draw_timeline(chart)
        case kinds.Chart():
            return draw_chart(chart, styles)
        case kinds.HeatMap():
            return draw_heat_map(chart)
        case kinds.MatrixMap():
            return draw_matrix(chart)
        case kinds.Strips():
            return draw_strips(chart)
        case kinds.Bars():
            return draw_bars(chart)
        case kinds.Curves():
            return draw_curves(chart)


def _strips(plot: Plot, styles: Styles) -> list[Image.Image]:
    """The words and the drawings, from the top down. The widest drawing sets the width."""
    figures = [_draw(chart, styles) for chart in plot.charts]
    drawings = list(map(_pixels, figures))
    words = partial(_words, width=max(each.width for each in drawings), dpi=figures[0].dpi)
    strips = [words([plot.title], size=13, bold=True, space_above=0.1)] if plot.title else []
    for chart, drawing in zip(plot.charts, drawings, strict=True):
        strips += [
            words([chart.title], size=11.5, bold=True, space_above=0.12),
            words([chart.caption], size=9.5),
            drawing,
            words(chart.notes, size=9.5),
        ]
    return strips


def _words(
    paragraphs: Iterable[str],
    width: int,
    dpi: float,
    size: float,
    bold: bool = False,
    space_above: float = 0.02,
) -> Image.Image:
    """Set with Pillow, which is many times as fast at it as matplotlib."""
    em = size / 72 * dpi
    font = _font(bold, round(em))
    lines = [line for text in paragraphs for line in _wrapped(text, font, width - 2 * MARGIN)]
    tops = [space_above * dpi + index * 1.35 * em for index in range(len(lines) + 1)]
    strip = Image.new("RGB", (width, round(tops[-1])), "white")
    for line, top in zip(lines, tops, strict=False):
        ImageDraw.Draw(strip).text((MARGIN, round(top)), line, "black", font)
    return strip


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: int) -> list[str]:
    """With as many characters per line as let every line fit."""
    characters = int(len(text) * width / max(font.getlength(text), 1))
    lines = textwrap.wrap(text, max(characters, 1))
    while any(font.getlength(line) > width for line in lines):
        characters -= 1
        lines = textwrap.wrap(text, characters)
    return lines


@cache
def _font(bold: bool, pixels: int) -> ImageFont.FreeTypeFont:
    file = FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(str(file), pixels, layout_engine=ImageFont.Layout.BASIC)


def _pixels(figure: Figure) -> Image.Image:
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels)


def _png(strips: Sequence[Image.Image], plot: Plot) -> bytes:
    tops = [0, *accumulate(strip.height for strip in strips)]
    picture = Image.new("RGB", (max(strip.width for strip in strips), tops[-1]), "white")
    for strip, top in zip(strips, tops, strict=False):
        picture.paste(strip, (0, top))
    info = PngInfo()
    info.add_text(PATH_KEY, plot.path)
    file = io.BytesIO()
    # A palette makes the file a third of the size, but shifts colours. A matrix has no numbers in
    # its cells, so its colours must be exact.
    if not any(isinstance(chart, kinds.MatrixMap) for chart in plot.charts):
        shaded = any(isinstance(chart, kinds.HeatMap) for chart in plot.charts)
        picture = _with_palette(picture, 256 if shaded else PALETTE)
    picture.save(file, "PNG", pnginfo=info)
    return file.getvalue()


def _with_palette(picture: Image.Image, colours: int) -> Image.Image:
    """The top left corner is background, whose colour would otherwise end up slightly grey."""
    reduced = picture.quantize(colours, method=Image.Quantize.FASTOCTREE)
    palette, background = reduced.getpalette() or [], 3 * reduced.tobytes()[0]
    palette[background : background + 3] = 255, 255, 255
    reduced.putpalette(palette)
    return reduced
