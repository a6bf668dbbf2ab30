"""Why the selected classifier voted as it did: shapes on the print, and words below it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QWidget

from workbench.classify import TITLES, Classification
from workbench.layers import Key
from workbench.layers.evidence import Explanation, explain
from workbench.layers.shapes import Colour, Markers
from workbench.ui.canvas import Canvas
from workbench.ui.forms import NumberBox
from workbench.ui.legend import Legend
from workbench.ui.widgets import column, having, label, row
from workbench.ui.worker import Worker


class EvidenceCard(QWidget):
    dismissed = Signal()

    def __init__(self, canvas: Canvas, worker: Worker) -> None:
        super().__init__()
        self.canvas, self.worker = canvas, worker
        self.title, self.legend = label(role="heading"), Legend()
        self.text = having(QPlainTextEdit(), readOnly=True, tabChangesFocus=True, accessibleName="Evidence")
        self.setFixedHeight(11 * self.fontMetrics().height() + 10)
        self.page = NumberBox("Page", 1, 1, 0, 1)
        self.page.valueChanged.connect(self._explain)
        close = having(QToolButton(), text="Close")
        close.clicked.connect(self.dismissed)
        heading = row(self.title, None, self.page, close)
        self.setLayout(column(heading, row(self.text, column(self.legend, None)), margin=6, spacing=2))
        self._name = ""
        self._classification: Classification | None = None
        self._source: tuple[object, ...] = ()

    def show_classifier(self, name: str, classification: Classification | None) -> None:
        source = (name, classification and (classification.scores, classification.top))
        if source != self._source:
            if name != self._name:
                self.page.show_value(1)
            self._source, self._name, self._classification = source, name, classification
            self.title.setText(name and f"Evidence: {TITLES[name]}")
            self._explain()

    def _explain(self) -> None:
        name, classification, tree = self._name, self._classification, round(self.page.value()) - 1
        self.canvas.set_shapes("evidence", [])
        if name and classification:
            self.worker.submit(lambda _: explain(classification, name, tree), self._show, key=self)
        else:
            self.worker.drop(self)
            self.text.clear()
            self.legend.show_keys(())

    def _show(self, explanation: Explanation) -> None:
        self.canvas.set_shapes("evidence", explanation.shapes)
        self.text.setPlainText(explanation.text)
        self.legend.show_keys([_key(text, colour, explanation) for text, colour in explanation.key])
        self.page.setVisible(explanation.pages > 1)
        if explanation.pages > 1:
            self.page.setPrefix("Tree " if self._name == "trees" else "Page ")
            self.page.setSuffix(f" of {explanation.pages}")
            self.page.setMaximum(explanation.pages)


def _key(text: str, colour: Colour, explanation: Explanation) -> Key:
    """With the symbol of the markers in that colour, if they have just one."""
    symbols = {
        each.symbol for each in explanation.shapes if isinstance(each, Markers) and each.colour == colour
    }
    return Key(text, colour, symbols.pop() if len(symbols) == 1 else "area")
