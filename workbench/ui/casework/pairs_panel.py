"""Compare's tab for accepting, rejecting and removing pairs of minutiae."""

from typing import Any, Literal

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QTreeWidgetItem, QWidget

from workbench.casework import Pair
from workbench.casework.marking import Prints
from workbench.casework.marks import machine_pairs
from workbench.ui.casework.controls import flat_table
from workbench.ui.casework.editor import Editor
from workbench.ui.widgets import button, column, label, row

PROPOSED = "proposed"
Row = tuple[str, int, int, str]  # its number on the chart, the two marks' ids, and its status


class PairsPanel(QWidget):
    def __init__(self, editor: Editor, workspace: Any) -> None:
        super().__init__()
        self.editor, self.binding, self.workspace = editor, editor.binding, workspace
        self.rows: list[Row] = []
        self._subject: object = None
        self._last: list[tuple[int, int]] = []
        self.summary = label(role="muted", wrap=True)
        self.table = flat_table("Pairs", ["No.", "Mark on A", "Mark on B", "Status"])
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for index, width in enumerate((36, 76, 76)):
            self.table.setColumnWidth(index, width)
        self.table.itemSelectionChanged.connect(self._show_selected)
        self.commands = {
            "Accept": lambda: self._answer("accepted"),
            "Reject": lambda: self._answer("rejected"),
            "Remove": self._remove,
        }
        buttons = row(*(button(title, command) for title, command in self.commands.items()))
        self.setLayout(column(self.summary, self.table, buttons, margin=8))

    def _proposed(self, prints: Prints) -> list[tuple[int, int]]:
        """While an edit is being scored the last proposals stay, so that the list holds still."""
        comparison, entries = self.workspace.comparison, self.binding.session.pair
        marks = [self.binding.marks(entry) for entry in entries]
        minutiae = [entry.analysis.minutiae for entry in entries if entry and entry.analysis]
        subject = prints, self.binding.desk.layer
        if self.workspace.score_hidden or len(minutiae) < 2 or subject != self._subject:
            self._subject, self._last = subject, []
        if comparison and not self.workspace.score_hidden and len(minutiae) == 2:
            self._last = machine_pairs(comparison.evidence.pairs, minutiae, marks)
        on_a, on_b = ({mark.id for mark in side} for side in marks)
        return [(a, b) for a, b in self._last if a in on_a and b in on_b]

    def refresh(self) -> None:
        prints = self.binding.pair_ids()
        self.setEnabled(prints is not None)
        rows: list[Row] = []
        if prints:
            finding = self.binding.desk.finding(prints)
            rows = [(str(n), pair.a, pair.b, pair.status) for n, pair in enumerate(finding.charted, 1)]
            answered = {(pair.a, pair.b) for pair in finding.pairs}
            rows += [("", a, b, PROPOSED) for a, b in self._proposed(prints) if (a, b) not in answered]
            rows += [("", pair.a, pair.b, pair.status) for pair in finding.pairs if pair.status == "rejected"]
        hidden = " The machine's pairs are hidden with its score." if self.workspace.score_hidden else ""
        self.summary.setText(f"{sum(bool(each[0]) for each in rows)} charted. Press P to add a pair.{hidden}")
        if rows != self.rows:
            chosen = {each[1:] for each in self._selected()}
            self.table.clear()
            self.rows = rows
            self.table.addTopLevelItems([QTreeWidgetItem(list(map(str, each))) for each in rows])
            with QSignalBlocker(self.table):
                for index in (index for index, each in enumerate(rows) if each[1:] in chosen):
                    self.table.topLevelItem(index).setSelected(True)  # type: ignore[union-attr]

    def _selected(self) -> list[Row]:
        return [self.rows[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _show_selected(self) -> None:
        if len(selected := self._selected()) == 1:
            pairs = zip(self.binding.session.pair, selected[0][1:3], strict=True)
            self.editor.selection = {entry: id for entry, id in pairs if entry}
            self.editor.changed.emit()

    def _answer(self, status: Literal["accepted", "rejected"]) -> None:
        binding = self.binding
        pairs = [Pair(a, b, status) for _, a, b, old in self._selected() if old not in (status, "added")]
        if not pairs:
            binding.window.notify("Select one or more of the machine's pairs in the Pairs tab first.")
        elif binding.attempt(lambda: binding.desk.set_pairs(binding.editable_pair(), pairs)):
            self.refresh()
            following = next((n for n, each in enumerate(self.rows) if each[3] == PROPOSED), None)
            if following is not None:
                self.table.setCurrentIndex(self.table.model().index(following, 0))

    def _remove(self) -> None:
        binding = self.binding
        if gone := {(a, b) for _, a, b, status in self._selected() if status != PROPOSED}:
            binding.attempt(lambda: binding.desk.remove_pairs(binding.editable_pair(), gone))
