"""The tools that add, move, turn and pair marks."""

from dataclasses import replace
from math import atan2, dist

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from workbench.casework import Mark, Pair
from workbench.casework.analysis import likely_direction
from workbench.casework.marks import Kind, nearest
from workbench.casework.shapes import tail_ends
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.tool import Point
from workbench.ui.casework.binding import ppi_of
from workbench.ui.casework.editor import Editor
from workbench.ui.casework.gesture import REACH, Gesture
from workbench.ui.entry import Entry


def _towards(start: Point, end: Point) -> float:
    return atan2(end[1] - start[1], end[0] - start[0])


class AddMark(Gesture):
    hint = "Click to add, or drag to give the direction too. Keys: arrows aim, Enter adds."

    def __init__(self, editor: Editor, kind: Kind) -> None:
        super().__init__(editor)
        self.kind = kind

    def _mark(self, canvas: Canvas, entry: Entry, xy: Point) -> Mark:
        dragged = self.is_drag(canvas, xy)
        angle = (
            _towards(self.start, xy) if dragged else likely_direction(entry.analysis, self.start, self.kind)
        )
        comparing = self.binding.window.workspace_name == "compare"
        return Mark(
            0, self.kind, *self.start, angle, "manual", self.editor.confidence, in_comparison=comparing
        )

    def begin(self, canvas: Canvas, entry: Entry) -> bool:
        self.follow(canvas, entry, self.start)
        return True

    def follow(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.editor.show_preview(entry, self._mark(canvas, entry, xy))

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.editor.add(entry, self._mark(canvas, entry, xy))
        canvas.point_at(canvas.cursor_xy)  # the numbers shown were the preview's

    def enter(self, canvas: Canvas, xy: Point) -> None:
        super().enter(canvas, xy)
        super().enter(canvas, xy)

    def double_click(self, canvas: Canvas, xy: Point, event: QMouseEvent) -> bool:
        return True  # its first click added the mark


class SelectMark(Gesture):
    cursor = Qt.CursorShape.ArrowCursor
    hint = "Drag a mark to move it, or its tail to turn it. Keys: N next, arrows move, [ ] turn, T type, Del."

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.mark: Mark | None = None
        self.turning = False

    def begin(self, canvas: Canvas, entry: Entry) -> bool:
        reach, old = REACH / canvas.zoom, self.editor.selected(entry)
        self.mark, self.turning = nearest(self.binding.marks(entry), self.start, reach), self.shifted
        if old:
            to_tail = dist(tail_ends([old], ppi_of(entry))[0], self.start)
            if to_tail < (dist(self.mark.xy, self.start) if self.mark else reach):
                self.mark, self.turning = old, True
        self.editor.select(entry, self.mark)
        return self.mark is not None

    def _changes(self, xy: Point) -> dict[str, float]:
        assert self.mark
        if self.turning:
            return {"angle": _towards(self.mark.xy, xy)}
        return {"x": self.mark.x + xy[0] - self.start[0], "y": self.mark.y + xy[1] - self.start[1]}

    def follow(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        if self.mark and (self.is_drag(canvas, xy) or self.editor.preview):
            self.editor.show_preview(entry, replace(self.mark, **self._changes(xy)))  # type: ignore[arg-type]

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        if self.mark and (self.is_drag(canvas, xy) or self.editor.preview):
            self.editor.change(entry, self.mark, **self._changes(xy))

    def double_click(self, canvas: Canvas, xy: Point, event: QMouseEvent) -> bool:
        if self.editor.selected(canvas.entry):
            self.editor.retype()
        return True

    def key(self, canvas: Canvas, event: QKeyEvent) -> bool:
        """Arrows move the selected mark by a pixel, or by five with Shift, as the view is turned."""
        entry, mark = canvas.entry, self.editor.selected(canvas.entry)
        key, keys = event.key(), Qt.Key
        way = QPointF(
            (key == keys.Key_Right) - (key == keys.Key_Left), (key == keys.Key_Down) - (key == keys.Key_Up)
        )
        if way.isNull() or not (entry and entry.print and mark):
            return super().key(canvas, event)
        step = canvas.zoom * (5 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        x, y = canvas.to_image(canvas.to_screen(mark.xy) + way * step)
        if 0 <= x < entry.print.width and 0 <= y < entry.print.height:
            self.editor.change(entry, mark, x=x, y=y)
        return True

    def enter(self, canvas: Canvas, xy: Point) -> None:
        self._start(canvas, xy, False)
        self.abandon()


class PairMarks(Gesture):
    cursor = Qt.CursorShape.PointingHandCursor
    hint = "Click a minutia, then its partner on the other print. Keys: N on each print, then Enter."

    def begin(self, canvas: Canvas, entry: Entry) -> bool:
        minutiae = (mark for mark in self.binding.marks(entry) if mark.is_minutia)
        if mark := nearest(minutiae, self.start, REACH / canvas.zoom):
            self.editor.select(entry, mark, alone=False)
        return mark is not None

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.enter(canvas, xy)

    def enter(self, canvas: Canvas, xy: Point) -> None:
        binding, entries = self.binding, self.binding.session.pair
        a, b = map(self.editor.selected, entries)
        if a and b and a.is_minutia and b.is_minutia and entries[0] is not entries[1]:
            self.editor.selection = {}
            binding.attempt(
                lambda: binding.desk.set_pairs(binding.editable_pair(), [Pair(a.id, b.id, "added")])
            )
