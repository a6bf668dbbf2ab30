"""What takes over the mouse and keys of a canvas."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

if TYPE_CHECKING:
    from workbench.ui.canvas.widget import Canvas

Point = tuple[float, float]
"""x and y in the original image's pixels."""


class Tool:
    """Each method returns True if it handled the event. The canvas pans on what is left."""

    cursor = Qt.CursorShape.CrossCursor

    def press(self, canvas: "Canvas", xy: Point, event: QMouseEvent) -> bool:
        return False

    def move(self, canvas: "Canvas", xy: Point, event: QMouseEvent) -> bool:
        return False

    def release(self, canvas: "Canvas", xy: Point, event: QMouseEvent) -> bool:
        return False

    def double_click(self, canvas: "Canvas", xy: Point, event: QMouseEvent) -> bool:
        return False

    def key(self, canvas: "Canvas", event: QKeyEvent) -> bool:
        return False
