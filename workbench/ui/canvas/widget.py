"""The canvas's mouse and keys: pan, zoom, hover numbers and tools."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent

from workbench.layers.palette import YELLOW
from workbench.ui.canvas.captions import paint_chip
from workbench.ui.canvas.painting import paint_symbol
from workbench.ui.canvas.tool import Point, Tool
from workbench.ui.canvas.view import PrintView
from workbench.ui.theme import colours

HOVER_REACH = 9.0  # screen px
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1),
}  # fmt: skip


class Canvas(PrintView):
    cursor_moved = Signal()  # see `cursor_xy`
    clicked = Signal()  # at `cursor_xy`, without a drag and unclaimed by the tool
    focused = Signal()

    def __init__(self, empty_text: str = "") -> None:
        super().__init__(empty_text)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Print")
        self.tool: Tool | None = None
        self.cursor_xy: Point | None = None
        self.twin_xy: Point | None = None
        self.hover_text = ""
        self._grip: Point | None = None  # the image point that a drag holds
        self._pressed_at = QPointF()
        self.entry_shown.connect(self._forget_pointer)

    def set_tool(self, tool: Tool | None) -> None:
        self.tool = tool
        self.setCursor(getattr(tool, "cursor", Qt.CursorShape.ArrowCursor))

    def set_twin(self, xy: Point | None) -> None:
        """Mark the point that corresponds to the cursor on another canvas."""
        self.twin_xy = xy
        self.update()

    def point_at(self, xy: Point | None) -> None:
        """Put the cursor on an image point, and show the numbers of the feature there."""
        self.cursor_xy = xy
        text = self.overlays.describe(xy, HOVER_REACH / self.zoom) if xy else ""
        if text or self.hover_text:
            self.hover_text = text
            self.update()
        self.cursor_moved.emit()

    def _forget_pointer(self) -> None:
        self._grip = self.twin_xy = None
        self.point_at(None)

    def _tool_takes(self, method: str, event: QMouseEvent) -> bool:
        if self.tool is None or self._original is None or event.button() == Qt.MouseButton.MiddleButton:
            return False
        return bool(getattr(self.tool, method)(self, self.to_image(event.position()), event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._tool_takes("press", event):
            self._grip, self._pressed_at = self.to_image(event.position()), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip and event.buttons():
            self.set_viewport(self.viewport.holding(self._grip, event.position(), self.size()))
        elif self._original:
            self.point_at(self.to_image(event.position()))
            self._tool_takes("move", event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        is_click = grip and self._original and (event.position() - self._pressed_at).manhattanLength() < 4
        if not self._tool_takes("release", event) and is_click:
            self.point_at(grip)
            self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool is None:
            self.fit()
        elif not self._tool_takes("double_click", event):
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoomed = self.viewport.zoomed(1.2 ** (event.angleDelta().y() / 120))
        self.set_viewport(zoomed.holding(self.to_image(event.position()), event.position(), self.size()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.tool and self._original and self.tool.key(self, event):
            return
        if event.key() not in _ARROWS or self._original is None:
            super().keyPressEvent(event)
            return
        step = 4 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 40
        self.centre_on(self.to_image(QRectF(self.rect()).center() + QPointF(*_ARROWS[event.key()]) * step))
        self.point_at(self.viewport.centre)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.point_at(None)
        elif event.type() == QEvent.Type.FocusIn:
            self.focused.emit()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if self.hasFocus():
                painter.setPen(QColor(colours().accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.twin_xy:
                paint_symbol(painter, self.to_screen(self.twin_xy), "plus", YELLOW, 20, False)
            if self.cursor_xy and self.hover_text and not self.overlays_hidden:
                corner = self.to_screen(self.cursor_xy) + QPointF(14, 16)
                paint_chip(painter, self.hover_text, corner, QRectF(self.rect()))
