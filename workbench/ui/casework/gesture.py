"""What every casework tool shares: one gesture from a point to a point, by mouse or by keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from workbench.ui.canvas import Canvas
from workbench.ui.canvas.tool import Point, Tool
from workbench.ui.casework.editor import Editor
from workbench.ui.entry import Entry

REACH = 10.0  # screen px within which a click finds a mark
SLOP = 4.0  # screen px that a click may move before it is a drag


class Gesture(Tool):
    """Subclasses give `begin`, `follow` and `finish`. Enter does what pressing or releasing does."""

    hint = ""

    def __init__(self, editor: Editor) -> None:
        self.editor, self.binding = editor, editor.binding
        self.canvas: Canvas | None = None  # that the gesture is on
        self.start: Point = (0.0, 0.0)
        self.shifted = False

    def begin(self, canvas: Canvas, entry: Entry) -> bool:
        """At `self.start`. False leaves the drag to the canvas, which pans."""
        return True

    def follow(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        pass

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        pass

    def abandon(self) -> None:
        """When the tool is put down, another print shows, or Escape is pressed."""
        self.canvas = None

    def is_drag(self, canvas: Canvas, xy: Point) -> bool:
        return (canvas.to_screen(xy) - canvas.to_screen(self.start)).manhattanLength() > SLOP

    def _start(self, canvas: Canvas, xy: Point, shifted: bool) -> bool:
        self.start, self.shifted = _on_print(canvas, xy), shifted
        self.canvas = canvas if canvas.entry and self.begin(canvas, canvas.entry) else None
        return self.canvas is not None

    def _end(self, canvas: Canvas, xy: Point) -> bool:
        if self.canvas is not canvas or canvas.entry is None:
            return False
        self.canvas = None
        self.finish(canvas, canvas.entry, _on_print(canvas, xy))
        return True

    def pointer_moved(self, canvas: Canvas) -> None:
        if self.canvas is canvas and canvas.entry and canvas.cursor_xy:
            self.follow(canvas, canvas.entry, _on_print(canvas, canvas.cursor_xy))

    def press(self, canvas: Canvas, xy: Point, event: QMouseEvent) -> bool:
        return event.button() == Qt.MouseButton.LeftButton and self._start(canvas, xy, _has_shift(event))

    def release(self, canvas: Canvas, xy: Point, event: QMouseEvent) -> bool:
        return event.button() == Qt.MouseButton.LeftButton and self._end(canvas, xy)

    def key(self, canvas: Canvas, event: QKeyEvent) -> bool:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        self.enter(canvas, canvas.cursor_xy or canvas.viewport.centre)
        return True

    def enter(self, canvas: Canvas, xy: Point) -> None:
        if not self._end(canvas, xy):
            self._start(canvas, xy, False)


def _has_shift(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def _on_print(canvas: Canvas, xy: Point) -> Point:
    found = canvas.entry.print if canvas.entry else None
    if found is None:
        return xy
    return min(max(xy[0], 0.0), found.width - 1.0), min(max(xy[1], 0.0), found.height - 1.0)
