"""The score split into its terms: bars to the right speak for a match, to the left against."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.match import Term
from workbench.ui.theme import colours
from workbench.ui.widgets import tooltip


class TermBars(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Score terms")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys then scroll it
        self.terms: Sequence[Term] = ()
        self._line = self.fontMetrics().height() + 2

    def show_terms(self, terms: Sequence[Term]) -> None:
        """The weightiest come first."""
        terms = sorted(terms, key=lambda term: -abs(term.contribution))
        if terms != self.terms:
            self.terms = terms
            self.setFixedHeight(len(terms) * self._line)
            self.setAccessibleDescription("; ".join(map(_describe, terms)))
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and 0 <= (index := event.y() // self._line) < len(self.terms):
            QToolTip.showText(event.globalPos(), tooltip(_describe(self.terms[index])), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = colours(), self.fontMetrics()
        number, reach = metrics.horizontalAdvance("+00.0") + 4, 0.13 * self.width()
        zero = self.width() - number - reach
        largest = max([2.0, *(abs(term.contribution) for term in self.terms)])
        with QPainter(self) as painter:
            for index, term in enumerate(self.terms):
                line = QRectF(0, index * self._line, self.width(), self._line)
                bar = QRectF(zero, line.top() + 4, reach * term.contribution / largest, self._line - 8)
                painter.fillRect(
                    bar.normalized(), QColor(theme.genuine if term.contribution > 0 else theme.impostor)
                )
                painter.setPen(QColor(theme.text))
                name = metrics.elidedText(term.name, Qt.TextElideMode.ElideRight, int(zero - reach / 2))
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    line,
                    Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight,
                    f"{term.contribution:+z.1f}",
                )
            painter.setPen(QColor(theme.accent if self.hasFocus() else theme.border))
            painter.drawLine(QLineF(zero, 0, zero, self.height()))


def _describe(term: Term) -> str:
    return f"{term.name}, of stage {term.stage}: value {term.value:.3g}, log odds {term.contribution:+z.2f}"
