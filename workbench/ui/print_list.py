"""The list of open prints: a thumbnail, the class and the quality of each."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.ui.entry import Entry
from workbench.ui.session import Session
from workbench.ui.theme import colours
from workbench.ui.widgets import having, tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_THUMBNAIL = 48  # px


def summary(session: Session, entry: Entry) -> tuple[str, str]:
    """The class and the quality, in words."""
    from workbench.prints import CLASS_NAMES

    quality = "" if entry.quality is None else f"Quality {100 * entry.quality:.0f}"
    if entry.error:
        return ("Unreadable" if entry.thumbnail is None else "No class"), quality
    if entry.template_size is not None:
        return "Template", f"{entry.template_size} minutiae"
    verdict = entry.verdict if session.scheduler.is_listed(entry) else None
    if verdict is None:
        return "…", ""
    return (CLASS_NAMES[verdict.top].capitalize() if verdict.top else "Don't know"), quality


class PrintModel(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.entries: list[Entry] = []
        session.entries_changed.connect(self._reset)

    def _reset(self) -> None:
        self.beginResetModel()
        self.entries = self.session.entries
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry.name
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return ", ".join(summary(self.session, entry))
        if role == Qt.ItemDataRole.ToolTipRole:
            skipped = f"Not read: {', '.join(entry.skipped)}" if entry.skipped else ""
            return tooltip("\n".join(filter(None, (entry.name, entry.path, entry.error, skipped))))
        return None


class _Row(QStyledItemDelegate):
    def __init__(self, view: "PrintList") -> None:
        super().__init__(view)
        self.view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, max(_THUMBNAIL, 3 * option.fontMetrics.height()) + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, entry, box = (
            colours(),
            self.view.prints.entries[index.row()],
            option.rect.adjusted(3, 1, -3, -1),
        )
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(theme.accent if focused else theme.selected))
            painter.setBrush(QColor(theme.selected))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        frame = QRect(box.left() + 5, box.center().y() - _THUMBNAIL // 2 + 1, _THUMBNAIL, _THUMBNAIL)
        self._paint_thumbnail(painter, entry, frame)

        pattern, quality = summary(self.view.session, entry)
        height = option.fontMetrics.height()
        line = QRect(QPoint(frame.right() + 8, box.center().y() - 3 * height // 2 + 1), box.bottomRight())
        of_several = " #" in entry.name  # the end tells the prints of one file apart
        elide = Qt.TextElideMode.ElideLeft if of_several else Qt.TextElideMode.ElideMiddle
        pattern_colour = theme.warning if entry.error else theme.accent
        for text, colour in ((entry.name, theme.text), (pattern, pattern_colour), (quality, theme.muted)):
            painter.setPen(QColor(colour))
            elided = option.fontMetrics.elidedText(text, elide, line.width() - 3)
            painter.drawText(line, Qt.TextFlag.TextSingleLine, elided)
            line.setTop(line.top() + height)
        painter.restore()

    def _paint_thumbnail(self, painter: QPainter, entry: Entry, frame: QRect) -> None:
        theme = colours()
        painter.fillRect(frame, QColor(theme.canvas))
        if entry.thumbnail is not None:
            height, width = entry.thumbnail.shape
            image = QImage(entry.thumbnail.data, width, height, width, QImage.Format.Format_Grayscale8)
            target = QRect(QPoint(), image.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(frame.center())
            painter.drawImage(target, image)
        sides = "".join(
            side for side, each in zip("AB", self.view.session.pair, strict=True) if each is entry
        )
        if sides and self.view.shows_pair:
            badge = QRect(frame.left(), frame.top(), 7 + 10 * len(sides), 17)
            painter.fillRect(badge, QColor(theme.accent))
            painter.setPen(QColor(theme.on_accent))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, sides)


class PrintList(QListView):
    chosen = Signal(object)  # by the user

    def __init__(self, session: Session) -> None:
        super().__init__()
        having(self, objectName="prints", accessibleName="Open prints", uniformItemSizes=True)
        self.session, self.prints = session, PrintModel(session)
        self.shows_pair = False
        self._following = False
        self._selected: list[Entry] = []
        self.setModel(self.prints)
        self.setItemDelegate(_Row(self))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setMinimumWidth(130)
        self._in_view = QTimer(self, singleShot=True, interval=0)
        self._in_view.timeout.connect(self._report_rows_in_view)
        self.prints.modelAboutToBeReset.connect(self._remember_selection)
        self.prints.modelReset.connect(self._restore_selection)
        self.clicked.connect(self._choose)
        session.current_changed.connect(self._follow_session)
        session.entry_changed.connect(
            lambda entry: self.update(self.prints.index(session.rows.get(entry, -1)))
        )
        session.pair_changed.connect(self.redraw)
        session.options_changed.connect(self.redraw)
        after_drag = QTimer(self, singleShot=True, interval=100)  # every row in view is decided again
        after_drag.timeout.connect(self.redraw)
        session.decision_changed.connect(after_drag.start)

    def redraw(self) -> None:
        self.viewport().update()

    def selected(self) -> list[Entry]:
        ranges = self.selectionModel().selection().toList()
        rows = sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})
        return [self.prints.entries[row] for row in rows]

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._following:
            self._choose(current)

    def _choose(self, index: Index) -> None:
        entry = self.prints.entries[index.row()]
        if QApplication.mouseButtons() & Qt.MouseButton.RightButton:  # it only aims the context menu
            self.session.select(entry)
        else:
            self.chosen.emit(entry)

    def _remember_selection(self) -> None:
        self._selected = self.selected()

    def _restore_selection(self) -> None:
        selected, self._selected = self._selected, []
        self.setAutoScroll(False)
        self._follow_session()
        self.setAutoScroll(True)
        for row in (self.session.rows[entry] for entry in selected if entry in self.session.rows):
            self.selectionModel().select(self.prints.index(row), QItemSelectionModel.SelectionFlag.Select)

    def _follow_session(self) -> None:
        index = self.prints.index(self.session.rows[self.session.current] if self.session.current else -1)
        if index != self.currentIndex():
            self._following = True
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self._following = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._in_view.start()
        if not self.prints.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 0, -12, 0), flags, "Drop prints or folders here")

    def _report_rows_in_view(self) -> None:
        first = max(0, self.indexAt(QPoint(8, 1)).row())
        count = self.viewport().height() // max(1, self.sizeHintForRow(0)) + 2
        rows = self.prints.entries[first : first + count]
        if rows != self.session.scheduler.visible:
            self.session.scheduler.visible = rows
            self.session.scheduler.advance()
