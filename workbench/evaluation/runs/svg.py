"""Draws a chart or a table as an SVG document."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from workbench.evaluation.runs.views import THRESHOLD_NAMES, Chart, Table
from workbench.layers.palette import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from workbench.prints import Array

_COLOURS = [f"#{bytes(colour[:3]).hex()}" for colour in (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, GREY)]
_DASHES = ("none", "7 3", "2 3")
_ORIGIN, _SIZE = np.array([70, 340]), np.array([440, -300])  # of the plot, in px
_LETTER, _LINE = 7, 22  # px


def svg_of(view: Chart | Table, subject: str, notes: Sequence[str], description: str) -> str:
    """`subject` joins the title, and `notes` stand below. `description` goes into the file unseen."""
    root = Element(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "12"}
    )
    SubElement(root, "desc").text = description
    paper = SubElement(root, "rect", fill="white")
    title = f"{subject}: {view.title}"
    _add(root, "text", title, x=12, y=22, font_weight="bold")
    width, height = _draw_chart(root, view) if isinstance(view, Chart) else _draw_table(root, view)
    for note in notes:
        _add(root, "text", note, x=12, y=height + 4, fill="#555")
        width, height = max(width, 24 + _LETTER * len(note)), height + _LINE
    for element in (root, paper):
        element.attrib |= {"width": str(max(width, 24 + (_LETTER + 1) * len(title))), "height": str(height)}
    return tostring(root, "unicode") + "\n"


def _add(parent: Element, tag: str, text: str = "", **attributes: Any) -> None:
    element = SubElement(
        parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    )
    element.text = "".join(letter if letter.isprintable() else "?" for letter in text)


def _line(root: Element, places: Array | list[list[float]], **style: Any) -> None:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in _ORIGIN + _SIZE * places)
    _add(root, "polyline", points=points, **{"fill": "none"} | style)


def _label(root: Element, text: str, x: float, y: float, anchor: str = "middle") -> None:
    left, top = (_ORIGIN + _SIZE * (x, y)).round(1)
    _add(root, "text", text, x=left, y=top + 4, text_anchor=anchor)


def _draw_chart(root: Element, chart: Chart) -> tuple[int, int]:
    for place, text in chart.x.ticks():
        _line(root, [[place, 0], [place, 1]], stroke="#ddd")
        _label(root, text, place, -0.045)
    for place, text in chart.y.ticks():
        _line(root, [[0, place], [1, place]], stroke="#ddd")
        _label(root, text, -0.015, place, "end")
    _label(root, chart.x.label, 0.5, -0.115)
    _add(root, "text", chart.y.label, text_anchor="middle", transform="translate(18 190) rotate(-90)")
    for number, series in enumerate(chart.series):
        colour = "#999" if series.style == "guide" else _COLOURS[number % len(_COLOURS)]
        key = np.array([[1.04, 0.97], [1.1, 0.97]]) - [0, 0.065 * number]
        if series.style == "points":
            for x, y in (_ORIGIN + _SIZE * np.vstack([chart.places(series), key.mean(axis=0)])).round(1):
                _add(root, "circle", cx=x, cy=y, r=4, fill=colour)
        else:
            style = {
                "stroke": colour,
                "stroke_width": 1.6,
                "stroke_dasharray": _DASHES[number % len(_DASHES)],
            }
            fill = {"fill": colour, "fill_opacity": 0.3} if series.style == "bars" else {}
            _line(root, chart.outline(series), **style, **fill)
            _line(root, key, **style)
        _label(root, series.name, 1.12, key[0, 1], "start")
    for number, (name, value) in enumerate(chart.thresholds.items()):
        _line(root, [[value, 0], [value, 1]], stroke="black")
        _label(root, f"{THRESHOLD_NAMES[name]} {value:.3f}", value + 0.01, 0.96 - 0.06 * number, "start")
    return 770, 390


def _draw_table(root: Element, table: Table) -> tuple[int, int]:
    texts = [table.headings, *([cell.text for cell in row] for row in table.rows)]
    widths = [16 + _LETTER * max(3, *map(len, column)) for column in zip(*texts, strict=True)]
    lefts = 12 + np.cumsum([0, *widths])
    for row, line in enumerate(texts):
        top = 34 + _LINE * row
        for column, text in enumerate(line):
            if row and (shade := table.rows[row - 1][column].shade):
                box = {"x": lefts[column], "y": top, "width": widths[column], "height": _LINE}
                _add(root, "rect", "", **box, fill=_COLOURS[0], fill_opacity=f"{0.55 * shade**0.5:.2f}")
            x, anchor = (lefts[column + 1] - 8, "end") if column else (lefts[0], "start")
            _add(root, "text", text, x=x, y=top + 15, text_anchor=anchor)
    return int(lefts[-1]) + 12, 46 + _LINE * len(texts)
