"""Prints on the page: the original pixels, numbered leader lines and a scale bar."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from workbench.casework.report.paper import RULE, Paper
from workbench.layers.geometry import MM_PER_INCH, directions
from workbench.layers.raster import image_of
from workbench.layers.shapes import Shape
from workbench.layers.view import Box
from workbench.prints import Array

SIDE = 76.0  # mm of paper, for a picture
HEIGHT = SIDE + 24  # with its numbers, scale bar and caption
_BORDER = 6.0  # mm around a picture, for the numbers
_PIXELS = 1100  # across a picture
_LEADER = (0, 114, 178)


@dataclass(frozen=True, eq=False)
class Chart:
    caption: str
    pixels: Array
    ppi: float
    shapes: Sequence[Shape]
    focus: Array  # (n, 2) px: what must be in the picture; all of it if empty
    numbered: Array  # (pairs, 2) px

    @property
    def bounds(self) -> Array:
        """The two corners of what must show, in px."""
        if len(self.focus) < 3:
            return np.array([(0, 0), self.pixels.shape[::-1]], float)
        margin = 2.5 * self.ppi / MM_PER_INCH
        return np.array([self.focus.min(axis=0) - margin, self.focus.max(axis=0) + margin])


def draw_charts(paper: Paper, charts: Sequence[Chart]) -> None:
    """One or two, side by side at the same enlargement."""
    span = max(np.ptp(chart.bounds, axis=0).max() * MM_PER_INCH / chart.ppi for chart in charts)
    top = paper.y + _BORDER
    for column, chart in enumerate(charts):
        corner = np.array([paper.l_margin + _BORDER + column * (paper.epw - SIDE - 2 * _BORDER), top])
        side = span * chart.ppi / MM_PER_INCH
        left, upper = (chart.bounds.mean(axis=0) - side / 2).tolist()
        _picture(paper, chart, corner, (left, upper, side, side))
        _leaders(paper, corner, (chart.numbered - (left, upper)) * SIDE / side)
        _scale_bar(paper, corner[0], top + SIDE + _BORDER + 3, span)
        paper.set_xy(corner[0], top + SIDE + _BORDER + 5)
        paper.style(8, texts=[chart.caption])
        caption = chart.caption if len(chart.caption) < 50 else f"{chart.caption[:24]}…{chart.caption[-24:]}"
        paper.cell(SIDE, 4, paper.literal(caption))
    paper.set_draw_color(RULE)
    paper.set_line_width(0.2)
    paper.set_xy(paper.l_margin, top - _BORDER + HEIGHT)


def _picture(paper: Paper, chart: Chart, corner: Array, box: Box) -> None:
    picture = image_of(chart.pixels, chart.shapes, box, _PIXELS / box[2], pen=2.6)
    x, y = corner.tolist()
    paper.image(Image.fromarray(picture), x, y, SIDE, SIDE)
    paper.set_draw_color(RULE)
    paper.set_line_width(0.2)
    paper.rect(x, y, SIDE, SIDE)


def leader_ends(points: Array) -> Array:
    """(n, 2) places around a square of side 2, in the points' own order about their middle, kept apart."""
    offset = points - points.mean(axis=0) + (0, -1e-6)
    angle = np.arctan2(offset[:, 1], offset[:, 0])
    order = np.argsort(angle)
    even = np.arange(len(points)) * 2 * np.pi / len(points)
    spread = np.empty(len(points))
    spread[order] = even + np.mean(angle[order] - even)
    outward = directions(spread)
    return outward / np.abs(outward).max(axis=1, keepdims=True)


def _leaders(paper: Paper, corner: Array, points: Array) -> None:
    if not len(points):
        return
    paper.style(7.5 if len(points) < 45 else 5)
    paper.set_draw_color(*_LEADER)
    for number, (point, end) in enumerate(zip(corner + points, leader_ends(points), strict=True), 1):
        edge, label = (corner + SIDE / 2 + end * (SIDE / 2 + beyond) for beyond in (0.8, 3.2))
        start = point + (edge - point) * 0.6 / max(float(np.hypot(*(edge - point))), 1)
        paper.line(*start.tolist(), *edge.tolist())
        paper.text(label[0] - paper.get_string_width(str(number)) / 2, label[1] + 0.9, str(number))


def _scale_bar(paper: Paper, x: float, y: float, span: float) -> None:
    """`span` is the picture's side in mm of skin."""
    length = max((mm for mm in (1, 2, 5, 10, 20, 50) if mm <= span / 3), default=1)
    end = x + length * SIDE / span
    paper.set_draw_color(0)
    paper.set_line_width(0.3)
    paper.polyline([(x, y - 1.2), (x, y), (end, y), (end, y - 1.2)])
    paper.style(8)
    paper.text(end + 2, y, f"{length} mm. Enlarged {SIDE / span:.1f} times on A4.")
