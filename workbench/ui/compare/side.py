"""One of the two prints: its canvas, under a list that chooses it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QListView, QWidget

from workbench.ui.canvas import Canvas
from workbench.ui.canvas.controls import ViewControls
from workbench.ui.entry import Entry
from workbench.ui.print_list import PrintModel
from workbench.ui.widgets import column, having, label, row


class Side(QWidget):
    chosen = Signal(object)

    def __init__(self, letter: str, prints: PrintModel) -> None:
        super().__init__()
        self.prints = prints
        self.canvas = Canvas(f"Choose print {letter} above, or click one in the list.")
        self.canvas.setAccessibleName(f"Print {letter}")
        self.chooser = having(
            QComboBox(), accessibleName=f"Choose print {letter}", placeholderText="Choose a print"
        )
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setView(QListView(uniformItemSizes=True))
        self.chooser.setStyleSheet("combobox-popup: 0")  # a list that scrolls, and measures no other row
        self.chooser.setModel(prints)
        self.chooser.activated.connect(lambda place: self.chosen.emit(prints.entries[place]))
        header = row(label(letter, "heading"), self.chooser, ViewControls(self.canvas))
        header.setContentsMargins(10, 3, 4, 3)
        header.setStretch(1, 1)
        self.setLayout(column(header, self.canvas, spacing=0))
        prints.modelReset.connect(self._show_name)

    def show_entry(self, entry: Entry | None) -> None:
        self.canvas.show_entry(entry)
        self._show_name()

    def _show_name(self) -> None:
        entry = self.canvas.entry
        self.chooser.setCurrentIndex(self.prints.session.rows.get(entry, -1) if entry else -1)
