"""Tables and charts, free of any toolkit. Each cell and point knows the prints or pairs behind it.

The window, the terminal and the SVG files all show these.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from workbench.evaluation.metrics import Rate
from workbench.evaluation.runs.records import SetRun
from workbench.prints import Array


@dataclass(frozen=True)
class Case:
    """One print, or one pair."""

    set: SetRun
    entries: tuple[int, ...]
    detail: str

    @property
    def name(self) -> str:
        return " and ".join(map(self.set.file, self.entries))


@dataclass(frozen=True, eq=False)
class Selection:
    """Cases that are made only when looked at, since there may be a million."""

    title: str
    rows: Array
    describe: Callable[[int], Case]  # of one value of `rows`

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: int) -> Case:
        return self.describe(int(self.rows[position]))


@dataclass(frozen=True)
class Cell:
    text: str
    behind: Callable[[], Selection] | None = None
    shade: float = 0.0  # from 0 to 1, in a matrix


@dataclass(frozen=True)
class Table:
    name: str  # for files
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # each starts with its label


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    percent: bool = False

    def place(self, values: Array) -> Array:
        """Values as shares of the axis's length. Those beyond an end lie on it."""
        scale = np.log10 if self.log else np.asarray
        start, end = scale([self.low, self.high])
        return (scale(np.clip(values, self.low, self.high)) - start) / (end - start)

    def ticks(self) -> list[tuple[float, str]]:
        """Round values, as a place and a text."""
        if self.log:
            values = 10.0 ** np.arange(np.ceil(np.log10(self.low)), np.floor(np.log10(self.high)) + 1)
        else:
            steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((self.high - self.low) / 6))
            step = steps[np.argmax((self.high - self.low) / steps <= 6)]
            values = np.arange(np.ceil(self.low / step), self.high / step + 1e-9) * step
        texts = [f"{100 * value:g}%" if self.percent else f"{value:,g}" for value in values]
        return list(zip(self.place(values).tolist(), texts, strict=True))


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    xy: Array  # (n, 2). Bars stand side by side, centred on evenly spaced x
    style: Literal["line", "points", "bars", "guide"] = "line"
    behind: Callable[[int], Selection] | None = None  # of one point or bar


@dataclass(frozen=True)
class Chart:
    name: str  # for files
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    thresholds: dict[str, float] = field(default_factory=dict)  # field of `Cascade` -> x

    def places(self, series: Series) -> Array:
        """(n, 2) positions in the unit square, with y up."""
        return np.column_stack([self.x.place(series.xy[:, 0]), self.y.place(series.xy[:, 1])])

    def outline(self, series: Series) -> Array:
        """As `places`, with bars turned into one stepped outline that starts and ends on the axis."""
        places = self.places(series)
        if series.style != "bars":
            return places
        half = (places[1, 0] - places[0, 0]) / 2
        edges = np.append(places[:, 0] - half, places[-1, 0] + half)
        return np.column_stack([edges.repeat(2), np.pad(places[:, 1].repeat(2), 1)])


THRESHOLD_NAMES = {"low": "TL", "high": "TH", "threshold": "final"}


@dataclass(frozen=True)
class Figure:
    """One number of a set."""

    key: str  # stable, for programs
    title: str
    value: float
    percent: bool = True
    interval: tuple[float, float] | None = None  # 95%
    behind: Callable[[], Selection] | None = None

    @classmethod
    def of(cls, key: str, title: str, rate: Rate, behind: Callable[[], Selection]) -> "Figure":
        return cls(key, title, rate.value, True, (rate.low, rate.high), behind)

    @property
    def cell(self) -> Cell:
        return Cell(number_text(self.value, self.percent), self.behind)


def number_text(value: float | None, percent: bool) -> str:
    if value is None or np.isnan(value):
        return "-"
    return f"{value:.{3 if 0 < value < 0.001 else 2}%}" if percent else f"{value:.3f}"


def figure_table(name: str, title: str, figures: Sequence[Figure]) -> Table:
    def interval(figure: Figure) -> str:
        return " to ".join(number_text(end, figure.percent) for end in figure.interval or ())

    rows = [[Cell(figure.title, figure.behind), figure.cell, Cell(interval(figure))] for figure in figures]
    return Table(name, title, ("", "Value", "95% interval"), rows)
