"""The classifier-by-class grid of likelihoods, with the posterior as bars below its columns."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QSizePolicy, QWidget

from workbench.classify import TITLES, Classification, Decision
from workbench.prints import CLASS_NAMES, CLASSES
from workbench.ui.theme import colours, translucent
from workbench.ui.widgets import column, having, row

_CENTRED = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignVCenter


def percent(share: float) -> str:
    """Rounded, but never to certainty."""
    return f"{min(100 * share, 99):.0f}" if share >= 0.005 else "·"


def _cells(widget: QWidget) -> list[QRectF]:
    """One box a class, at the right edge of a widget."""
    width = widget.fontMetrics().horizontalAdvance("000") + 6
    left = widget.width() - len(CLASSES) * width
    return [QRectF(left + i * width + 1, 1, width - 2, widget.height() - 2) for i in range(len(CLASSES))]


class _Likelihoods(QAbstractButton):
    """One classifier's row. Pressing it shows that classifier's evidence."""

    def __init__(self, title: str) -> None:
        super().__init__()
        having(self, text=title, checkable=True, toolTip="Show this classifier's evidence on the print")
        self.values: dict[str, float] = {}
        self.counted = True
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 6)

    def show_values(self, values: dict[str, float], counted: bool) -> None:
        if (values, counted) != (self.values, self.counted):
            self.values, self.counted = values, counted
            self.setAccessibleDescription(", ".join(f"{CLASS_NAMES[c]} {v:.0%}" for c, v in values.items()))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, cells = colours(), _cells(self)
        with QPainter(self) as painter:
            name = QRectF(0, 1, cells[0].left() - 2, self.height() - 2)
            if self.isChecked() or self.underMouse():
                painter.fillRect(name, QColor(theme.selected if self.isChecked() else theme.hover))
            if self.hasFocus():
                painter.setPen(QColor(theme.accent))
                painter.drawRect(name.adjusted(0, 0, -1, -1))
            painter.setOpacity(1.0 if self.counted else 0.4)
            painter.setPen(QColor(theme.text))
            title = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, int(name.width()) - 3
            )
            painter.drawText(name.adjusted(3, 0, 0, 0), _LEFT, title)
            for cell, letter in zip(cells, CLASSES, strict=True):
                value = self.values.get(letter, 0.0)
                painter.fillRect(cell, QColor(theme.surface))
                painter.fillRect(cell, translucent(theme.accent, value))
                painter.setPen(QColor(theme.on_accent if value > 0.7 else theme.text))
                painter.drawText(cell, _CENTRED, percent(value) if self.values else "")


class _Heading(QWidget):
    def __init__(self) -> None:
        super().__init__(toolTip=", ".join(f"{letter}: {name}" for letter, name in CLASS_NAMES.items()))
        self.setFixedHeight(self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            painter.drawText(self.rect(), _LEFT, "Likelihood, %")
            for cell, letter in zip(_cells(self), CLASSES, strict=True):
                painter.drawText(cell, _CENTRED, letter)


class _Posterior(QWidget):
    """Classes of the back-off set have a filled bar and a boxed letter."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Posterior")
        self.verdict: Classification | None = None
        self.setFixedHeight(2 * self.fontMetrics().height() + 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = colours(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(self.rect().adjusted(0, 0, 0, -line), _LEFT, "Posterior, %")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignBottom, "Back-off set")
            if self.verdict is None:
                return
            for cell, letter in zip(_cells(self), CLASSES, strict=True):
                value, kept = self.verdict.posterior[letter], letter in self.verdict.backoff
                floor = cell.bottom() - line - 2
                top = floor - max(1.0, value * (floor - line - 2))
                bar = QRectF(cell.left() + 4, top, cell.width() - 8, floor - top)
                painter.fillRect(bar, QColor(theme.accent if kept else theme.muted))
                painter.setPen(QColor(theme.text))
                painter.drawText(
                    QRectF(cell.left(), top - line, cell.width(), line), _CENTRED, percent(value)
                )
                box = QRectF(cell.left(), floor + 3, cell.width(), line)
                if kept:
                    painter.fillRect(box, QColor(theme.accent))
                painter.setPen(QColor(theme.on_accent if kept else theme.muted))
                painter.drawText(box, _CENTRED, letter)


class LikelihoodGrid(QWidget):
    switched = Signal(str, bool)
    selected = Signal(str)  # empty when the selected row is pressed again

    def __init__(self) -> None:
        super().__init__()
        self.rows = {name: _Likelihoods(title) for name, title in TITLES.items()}
        self.switches = {
            name: having(QCheckBox(), accessibleName=f"Use {title}") for name, title in TITLES.items()
        }
        self.posterior = _Posterior()
        for name in TITLES:
            self.switches[name].setToolTip("Count this classifier in the posterior")
            self.switches[name].setFixedWidth(18)
            self.switches[name].clicked.connect(partial(self._switch, name))
            self.rows[name].clicked.connect(partial(self._select, name))
        lines = (row(self.switches[name], self.rows[name], spacing=0) for name in TITLES)
        self.setLayout(column(_Heading(), *lines, self.posterior, spacing=0))

    def _switch(self, name: str, *_: object) -> None:
        self.switched.emit(name, self.switches[name].isChecked())

    def _select(self, name: str, *_: object) -> None:
        self.selected.emit(name if self.rows[name].isChecked() else "")

    def show_selection(self, selected: str) -> None:
        for name, line in self.rows.items():
            line.setChecked(name == selected)

    def show_verdict(self, verdict: Classification | None, decision: Decision) -> None:
        likelihoods = verdict.likelihoods if verdict and not verdict.scores.unknown else {}
        active = decision.active
        for name, line in self.rows.items():
            self.switches[name].setChecked(name in active)
            line.show_values(likelihoods.get(name, {}), name in active)
        self.posterior.verdict = verdict
        self.posterior.update()
