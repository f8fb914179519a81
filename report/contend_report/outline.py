"""The pages of details, as nested sections that any format can show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .charts.plots import Plot
from .tables.grids import Grid


@dataclass(frozen=True)
class Section:
    """A heading and whatever is under it, in the order of the fields."""

    title: str
    anchor: str = ""
    lead: str = ""
    overviews: Sequence[Plot] = ()  # a search hides these
    plot: Plot | None = None
    text: str = ""
    grid: Grid | None = None
    figures: Grid | None = None  # those of the plot, which Markdown folds away
    terms: Mapping[str, str] = field(default_factory=dict)
    lines: Sequence[str] = ()
    parts: Sequence["Section"] = ()
    folds: bool = False
    open: bool = False  # whether it starts unfolded
    searchable: bool = True  # whether a search matches its title
    case_names: frozenset[str] = frozenset()  # an answer that rests on these links here

    @classmethod
    def of(cls, grid: Grid, folds: bool = False) -> "Section":
        return cls(grid.title, grid=grid, folds=folds)

    def plots(self) -> Iterator[Plot]:
        yield from filter(None, [*self.overviews, self.plot])
        for part in self.parts:
            yield from part.plots()
