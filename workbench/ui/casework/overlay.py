"""Draws the marks, pairs and region on the canvases, in place of the machine's own layers."""

from collections.abc import Callable
from typing import Any

from workbench.casework import Mark, shapes
from workbench.layers.palette import PURPLE, WHITE
from workbench.layers.shapes import Markers, Shape
from workbench.ui.canvas import Canvas
from workbench.ui.casework.binding import ppi_of
from workbench.ui.casework.editor import Editor

_MARKING = ("select", "ending", "bifurcation", "core", "delta", "pair")
_REPLACED = ("minutiae", "singular-points")


class Overlay:
    def __init__(self, editor: Editor, workspace: Any, canvases: list[Canvas]) -> None:
        self.editor, self.binding = editor, editor.binding
        self.workspace, self.canvases = workspace, canvases
        self.layers_on: Callable[[], bool] = lambda: True  # whether the layers that we replace are wanted
        self._suppressing = False
        self._drawn: dict[tuple[Canvas, str], object] = {}  # what each group of shapes was made from
        self.binding.window.workspace_shown.connect(lambda _: self.refresh())
        for canvas in canvases:
            canvas.entry_shown.connect(self._redraw)

    def _redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def refresh(self) -> None:
        binding, editor = self.binding, self.editor
        if not self.workspace.isVisibleTo(binding.window):
            return
        entries = [canvas.entry for canvas in self.canvases if canvas.entry in binding.session.rows]
        marked = any(
            binding.desk.markup(binding.id_of(entry)).marks is not None for entry in entries if entry
        )
        own = (
            (marked and self.layers_on())
            or editor.tool in _MARKING
            or any(entry in editor.selection for entry in entries)
        )
        if (own or marked) != self._suppressing:
            self._suppressing = own or marked
            self.workspace.suppress_layers(_REPLACED if self._suppressing else ())
        for side, canvas in enumerate(self.canvases):
            if canvas.entry in entries:
                self._draw(side, canvas, own)
            else:
                canvas.set_notice("case", "")

    def _draw(self, side: int, canvas: Canvas, own: bool) -> None:
        binding, entry = self.binding, canvas.entry
        assert entry
        marks, ppi = self.editor.shown_marks(entry) if own else [], ppi_of(entry)
        in_hand = (
            self.editor.selection.get(entry),
            0,
        )  # apart, so that editing redraws no other; 0 is a new one
        chosen, others = [m for m in marks if m.id in in_hand], [m for m in marks if m.id not in in_hand]
        region = binding.desk.markup(binding.id_of(entry)).region
        paired, differing = self._pair_marks(side, marks)
        groups = {
            "region": (region, lambda: shapes.region_shapes(region)),
            "marks": ((others, ppi), lambda: shapes.mark_shapes(others, ppi)),
            "pairs": (paired, lambda: shapes.numbered(paired) if paired else []),
            "differences": (differing, lambda: _difference_shapes(*differing)),
            "selection": ((chosen, ppi), lambda: _selection_shapes(chosen, ppi)),
        }
        for key, (source, make) in groups.items():
            if self._drawn.get((canvas, key)) != source:
                self._drawn[canvas, key] = source
                canvas.set_shapes(f"casework {key}", make())
        canvas.set_notice("case", self._notice(binding.is_stored(entry)))

    def _notice(self, stored: bool) -> str:
        desk = self.binding.desk
        if not desk.case.writable:
            return "This case is read-only"
        if desk.layer:
            return f"{desk.layer} is verifying" + ("" if self.binding.differences() else " blind")
        return "Not in the case until it is added or marked" if self.binding.in_case and not stored else ""

    def _pair_marks(self, side: int, marks: list[Mark]) -> tuple[list[Mark], tuple[tuple[Mark, ...], ...]]:
        """The charted marks in order, and the marks that only the examiner or only the verifier has."""
        binding, prints = self.binding, self.binding.pair_ids()
        if (
            len(self.canvases) == 1
            or prints is None
            or self.canvases[side].entry is not binding.session.pair[side]
        ):
            return [], ((), ())
        by_id = {mark.id: mark for mark in marks}
        ids = [(pair.a, pair.b)[side] for pair in binding.desk.finding(prints).charted]
        differing: tuple[tuple[Mark, ...], ...] = ((), ())
        if differences := binding.differences():
            differing = differences.marks[side].only_first, differences.marks[side].only_second
        return [by_id[id] for id in ids if id in by_id], differing


def _selection_shapes(chosen: list[Mark], ppi: float) -> list[Shape]:
    if not chosen:
        return []
    return [
        *shapes.mark_shapes(chosen, ppi),
        Markers(shapes.positions(chosen), "square", WHITE, 20),
        Markers(shapes.tail_ends(chosen, ppi), "circle", WHITE, 5, filled=True),
    ]


def _difference_shapes(examiners: tuple[Mark, ...], verifiers: tuple[Mark, ...]) -> list[Shape]:
    sides: list[tuple[tuple[Mark, ...], Any]] = [(examiners, "left"), (verifiers, "right")]
    return [Markers(shapes.positions(marks), symbol, PURPLE, 24) for marks, symbol in sides if marks]
