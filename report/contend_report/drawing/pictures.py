"""Stacks charts and their words into small PNG files that record where they were written."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..charts import kinds
from ..charts.kinds import AnyChart
from ..charts.plots import Plot
from .frames import DPI, WIDTH
from .maps import draw_heat_map, draw_matrix, draw_winner_map
from .series import draw_chart
from .strips import draw_strips
from .styles import Styles, styles_for
from .timelines import draw_timeline

PATH_KEY = "contend-report"
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
MARGIN = 10  # pixels
SETTINGS = {
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}


def pictures_of(plots: Sequence[Plot]) -> dict[str, bytes]:
    """PNG files by their path under the page's folder."""
    styles = styles_for(plots)
    files = {}
    # Starting from the defaults keeps a user's matplotlibrc out of the bytes.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        for plot in plots:
            title = _words([plot.title], size=14, bold=True, space_above=0.1)
            strips = [_chart_strips(chart, styles) for chart in plot.charts]
            shaded = any(isinstance(chart, kinds.Shaded) for chart in plot.charts)
            if plot.headline_path:
                files[plot.headline_path] = _png([title, *strips[0]], plot.headline_path, shaded)
            files[plot.path] = _png([title, *chain(*strips)], plot.path, shaded)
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


def _chart_strips(chart: AnyChart, styles: Styles) -> list[Image.Image]:
    return [
        _words([chart.title], size=11.5, bold=True, space_above=0.15),
        _words([chart.caption], size=9.5),
        _pixels(_draw(chart, styles)),
        _words(chart.notes, size=9.5),
    ]


def _words(
    paragraphs: Iterable[str], size: float, bold: bool = False, space_above: float = 0.02
) -> Image.Image:
    """Set with Pillow, which is many times as fast at it as matplotlib."""
    em = size / 72
    characters = int(WIDTH / (em * (0.68 if bold else 0.58)))
    lines = [line for text in paragraphs for line in textwrap.wrap(text, characters)]
    tops = [(space_above + index * 1.4 * em) * DPI for index in range(len(lines) + 1)]
    strip = Image.new("RGB", (round(WIDTH * DPI), round(tops[-1])), "white")
    file = FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    font = ImageFont.truetype(str(file), round(em * DPI), layout_engine=ImageFont.Layout.BASIC)
    for line, top in zip(lines, tops, strict=False):
        ImageDraw.Draw(strip).text((MARGIN, round(top)), line, "black", font)
    return strip


def _pixels(figure: Figure) -> Image.Image:
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels)


def _png(strips: Sequence[Image.Image], path: str, shaded: bool) -> bytes:
    picture = Image.fromarray(np.vstack([np.asarray(strip.convert("RGB")) for strip in strips]))
    info = PngInfo()
    info.add_text(PATH_KEY, path)
    file = io.BytesIO()
    # A palette makes the file about a third of the size, but would shift colours that are data.
    if not shaded:
        picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
    picture.save(file, "PNG", pnginfo=info)
    return file.getvalue()
