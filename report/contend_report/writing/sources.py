"""Links from the front page to Contend's kernels and manual."""

from pathlib import Path

RESULTS_FOLDER = "results"
LANDMARKS = ("kernels/contend/histogram.cuh", "docs/library.md")


def path_to_sources(folder: Path) -> str | None:
    """From the output folder up to the checkout, if the folder is `results` or lies within it.

    A page anywhere else is likely to be copied away, where relative links would lead nowhere.
    """
    folder = folder.resolve()
    for depth, each in enumerate([folder, *folder.parents], 1):
        if each.name == RESULTS_FOLDER and all((each.parent / f).is_file() for f in LANDMARKS):
            return "../" * depth
    return None
