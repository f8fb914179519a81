"""The page of a file from `contend profile`."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from .plots.albums import PLOTS_FOLDER, Plot
from .plots.chart import Axis, Chart, Point, Series
from .plots.styles import numbered
from .reading.fields import Fields, is_number
from .site.contents import Page
from .site.markdown import FRONT_NAME
from .site.outline import Block, Document, Items, Place, Section, Snippet, Strong, Text
from .tables.table import Cell, Table, number
from .text import DASH, UNSAFE, byte_size, counted, percent, three_digits
from .units import time_scale

MOST_PLOTS = 12
MOST_CURVES = 4
HEADER = ["Site", "Predicted", "Atomics", "Lanes per address", "Hottest", "Memory", "Instruction"]
CAPTION = "For one launch. Hottest is the share of a site's atomics on its busiest address."


def profile_page(profile: Fields) -> Page:
    lines = [[note] for note in profile.texts("notes")]
    for each in profile.objects("not_traced"):
        lines.append([f"Not fully traced: {each.text('name')}: {each.text('reason')}."])
    kernels = profile.objects("kernels")
    lead = f"Traced {counted(len(kernels), 'kernel')} with atomics. The costliest come first."
    blocks: list[Block] = [Text([lead], "lead"), Items(lines, "warning")]
    for at, kernel in enumerate(kernels):
        blocks.append(Section(kernel.text("title"), [*_kernel(kernel, at)], f"kernel-{at}"))
    home = Place("Contend profile", "front", FRONT_NAME)
    return Page(home.title, [Document(home, blocks, "front")], [], [], [], [], [])


def _kernel(kernel: Fields, at: int) -> Iterator[Block]:
    sites = kernel.objects("sites")
    yield Text([kernel.text("verdict")], "advice")
    yield Text([f"Its full name is {kernel.text('name')}."])
    predicted, own = kernel.number("predicted_seconds"), kernel.optional_number("measured_seconds")
    launches = f"Launches on {kernel.text('gpu_name')}: {kernel.count('launches'):,}. In each, "
    times = f"the atomics take {_time(predicted)} (predicted); the kernel's time is {_time(own)}."
    yield Text([launches, times])
    yield Table("Sites", CAPTION, HEADER, [_row(site) for site in sites]) if sites else None
    advice: dict[tuple[str, str], list[str]] = {}
    for site in (site for site in sites if site.has("cause")):
        lines = str(site.values.get("fix") or "").replace("`", "'").splitlines()
        fix = "\n".join(UNSAFE.sub("", line) for line in lines)
        advice.setdefault((site.text("cause"), fix), []).append(_place(site))
    for (cause, fix), places in advice.items():
        yield Text([Strong(", ".join(dict.fromkeys(places))), f": {cause}"])
        yield Snippet("python" if fix.startswith("import") else "cuda", fix) if fix else None
    if sites and at < MOST_PLOTS:
        yield Plot("", [_heat(sites[:MOST_CURVES])], f"{PLOTS_FOLDER}/profile/kernel-{at}.png")


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "unknown"
    unit, size = time_scale(seconds)
    return f"{three_digits(seconds / size)} {unit.replace('u', 'µ')}"


def _place(site: Fields) -> str:
    if not site.has("file"):
        return "No source line"
    return f"{PurePosixPath(site.text('file')).name}:{site.count('line')}"


def _row(site: Fields) -> list[Cell]:
    loop = " in a retry loop" if site.flag("retry_loop") else ""
    texts = site.text("memory"), site.text("instruction") + loop
    lanes = site.number("lanes_per_address")
    numbers = f"{site.count('atomics'):,}", f"{lanes:.1f}" if lanes else DASH
    time, hottest = _time(site.number("predicted_seconds")), percent(site.number("hottest_share"))
    return [Cell(_place(site)), *map(number, (time, *numbers, hottest)), *map(Cell, texts)]


def _heat(sites: Sequence[Fields]) -> Chart:
    points = []
    for at, site in enumerate(sites):
        shares, size = site.values.get("shares"), site.count("span_bytes")
        if not (isinstance(shares, list) and len(shares) > 1 and all(map(is_number, shares))):
            site.refuse("shares", "a list of numbers")
        series = Series(f"{at + 1}. {_place(site)}, over {byte_size(size)}", numbered(at))
        for part, share in enumerate(shares):
            start = 100 * part / len(shares)
            points.append(Point(series, f"{start:.0f}", (100 * share,), place=start))
    caption = "Each site's addresses are divided into equal parts, from the lowest to the highest."
    axes = Axis("Share of the site's atomics, in %", "linear"), Axis("Position, in %", "linear")
    return Chart("Where the addresses are hot", caption, [], "curves", points, *axes)
