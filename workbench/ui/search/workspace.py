"""Search: the selected print against a gallery."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMessageBox, QTabWidget, QWidget

from workbench.batch import Workers
from workbench.gallery import IN_FULL, Enrolled, SearchParameters, SearchResult, reopen, search, search_key
from workbench.prints import Print, Progress
from workbench.ridges import Analysis, analyse
from workbench.ui.canvas import Canvas
from workbench.ui.entry import Entry
from workbench.ui.forms import NumberBox
from workbench.ui.search import SUFFIX
from workbench.ui.search.funnel import Funnel
from workbench.ui.search.keeper import Keeper
from workbench.ui.search.lists import Columns, RecordTable
from workbench.ui.widgets import ElidedLabel, button, column, label, panel, row
from workbench.ui.worker import Lane

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_KINDS = f"Galleries (*{SUFFIX});;All files (*)"
_CANDIDATES: Columns = {
    "Candidate": lambda found: found.enrolled.source.name,
    "Classes": lambda found: found.enrolled.classes,
    "Score": lambda found: f"{found.score:.3f}",
    "Stage": lambda found: str(found.stage),
    "Another finger scores as high in": lambda found: found.odds,
}
_ENROLLED: Columns = {
    "From": lambda entry: str(Path(entry.source.location).with_name(entry.source.name)),
    "Classes": lambda entry: entry.classes,
}


class SearchWorkspace(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.shell, self.session, self.keeper = window, window.session, Keeper(window)
        self.result: SearchResult | None = None
        self._asked: tuple[object, ...] | None = None  # what `result` answers, or will

        self.name, self.state = ElidedLabel(), label(wrap=True)
        self.probe, self.preview = Canvas("Select a print on the left."), Canvas("Select a candidate.")
        self.probe_name, self.preview_name = ElidedLabel("heading"), ElidedLabel("heading")
        self.funnel = Funnel()
        self.candidates = RecordTable("Candidates", _CANDIDATES)
        self.enrolled = RecordTable("Enrolled", _ENROLLED)
        self.candidates.setSelectionMode(RecordTable.SelectionMode.SingleSelection)
        self.in_full = QCheckBox("No pruning")
        self.in_full.setToolTip("Run the cascade on every print. This is slow.")
        self.length = NumberBox("Candidates to list", 1, 200, 0, 5)
        self.length.show_value(SearchParameters.candidates)
        self.filter = QLineEdit(placeholderText="Filter by path", clearButtonEnabled=True)
        self.compare_button = button("Open in Compare", self.compare_candidate)
        self.remove_button = button("Remove…", self.ask_to_remove)
        self.tabs = QTabWidget()
        self._lay_out()

        session = self.session
        for signal in (session.current_changed, session.entry_changed, session.cascade_changed):
            signal.connect(self._refresh)
        self.in_full.toggled.connect(self._refresh)
        self.length.valueChanged.connect(self._refresh)
        self.keeper.changed.connect(self._show_gallery)
        self.filter.textChanged.connect(self._list_enrolled)
        self.candidates.activated.connect(self.compare_candidate)
        self.candidates.current_changed.connect(self._preview)
        self.enrolled.current_changed.connect(self._preview)
        self.tabs.currentChanged.connect(self._preview)
        self._show_gallery()
        if (last := Path(window.settings.get("gallery", ""))).is_file():
            self.open_gallery(last)

    def _lay_out(self) -> None:
        bar = row(
            button("New gallery…", self.ask_for_new),
            button("Open…", self.ask_to_open),
            self.name,
            button("Enrol files…", self.ask_for_files),
            button("Enrol a folder…", self.ask_for_folder),
            button("Enrol the open prints", self.enrol_open_prints),
            margin=8,
        )
        bar.setStretch(2, 1)
        controls = row(label("List"), self.length, self.in_full, None, self.compare_button)
        found = column(self.state, self.funnel, self.candidates, controls, margin=8, spacing=10)
        held = column(row(self.filter, self.remove_button), self.enrolled, margin=8)
        self.tabs.addTab(panel(found), "Candidates")
        self.tabs.addTab(panel(held), "Enrolled")
        prints = panel(column(self.probe_name, self.probe, self.preview_name, self.preview, margin=8))
        body = self.shell.split("search", prints, self.tabs, sizes=(420, 730), grows=1)
        self.setLayout(layout := column(bar, body, spacing=0))
        layout.setStretch(1, 1)
        self.shell.adopt(self.probe)
        self.shell.adopt(self.preview)

    # The gallery

    def open_gallery(self, path: Path) -> None:
        self.keeper.open(path)

    def ask_to_open(self) -> None:
        start = self.shell.settings.get("gallery", "")
        if name := QFileDialog.getOpenFileName(self, "Open a gallery", start, _KINDS)[0]:
            self.open_gallery(Path(name))

    def ask_for_new(self, then: Mapping[float | None, Sequence[str]] | None = None) -> None:
        """A gallery that is there already is opened, and never replaced."""
        start = Path(self.shell.settings.get("gallery", "")).parent / f"prints{SUFFIX}"
        options = QFileDialog.Option.DontConfirmOverwrite
        if name := QFileDialog.getSaveFileName(self, "New gallery", str(start), _KINDS, options=options)[0]:
            self.keeper.open(Path(name if Path(name).suffix else name + SUFFIX), create=True, then=then)

    def ask_for_files(self) -> None:
        if files := QFileDialog.getOpenFileNames(self, "Enrol prints", self.shell.opener.folder)[0]:
            self._enrol({None: files})

    def ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Enrol a folder", self.shell.opener.folder):
            self._enrol({None: [folder]})

    def enrol_open_prints(self) -> None:
        """Their files are enrolled, since a gallery points back at files."""
        paths: dict[float | None, list[str]] = {}
        for path, ppi in {each.path: each.ppi for each in self.session.entries if each.load is None}.items():
            paths.setdefault(ppi, []).append(path)
        self._enrol(paths) if paths else self.shell.notify("No print file is open.")

    def _enrol(self, paths: Mapping[float | None, Sequence[str]]) -> None:
        self.ask_for_new(paths) if self.keeper.gallery is None else self.keeper.enrol(paths)

    def ask_to_remove(self) -> None:
        self.tabs.setCurrentIndex(1)
        if not (entries := self.enrolled.selected()):
            self.shell.notify("Select the prints to remove.")
            return
        question = f"Remove the {len(entries):,} selected from the gallery? Their files stay as they are."
        if QMessageBox.question(self, "Remove prints", question) == QMessageBox.StandardButton.Yes:
            self.keeper.remove(entries)

    def _show_gallery(self) -> None:
        gallery = self.keeper.gallery
        self.name.setText(
            "No gallery" if gallery is None else f"{gallery.path}: {len(self.keeper.prints):,} enrolled"
        )
        self._asked = None
        self._list_enrolled()
        self._refresh()

    def _list_enrolled(self) -> None:
        text = self.filter.text().casefold()
        self.enrolled.show_records(
            [each for each in self.keeper.prints if text in each.source.location.casefold()]
        )

    # Searching

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Search again if the print, its corrections, the gallery or a setting has changed."""
        if not self.isVisible():
            return
        entry, gallery, cascade = self.session.current, self.keeper.gallery, self.session.cascade
        self.probe.show_entry(entry)
        self.probe_name.setText(f"Probe: {entry.name}" if entry else "Probe")
        parameters = replace(
            IN_FULL if self.in_full.isChecked() else SearchParameters(), candidates=int(self.length.value())
        )
        analysis = entry.analysis if entry else None
        if self._asked == (asked := (entry, entry and entry.error, analysis, parameters, cascade)):
            return
        self._asked = asked
        self.shell.worker.drop(self)
        self._show(None)
        if gallery is None:
            self.state.setText("Make or open a gallery. To try it out, enrol the open prints.")
        elif not self.keeper.prints:
            self.state.setText("The gallery is empty. Enrol some prints.")
        elif not (entry and analysis):
            self.state.setText(
                entry.error or "Analysing…" if entry else "Select a print on the left to search for it."
            )
        else:

            def work(progress: Progress) -> SearchResult:
                with Workers() as workers:
                    return search(gallery, search_key(analysis), workers, parameters, cascade, progress)

            self.state.setText("Searching…")
            lane = Lane.BATCH if self.in_full.isChecked() else Lane.SCREEN
            stopped = partial(
                self.state.setText, "Cancelled. Select a print or change a setting to search again."
            )
            self.shell.worker.submit(
                work,
                self._show,
                key=self,
                lane=lane,
                title="Searching",
                failed=self.state.setText,
                cancelled=stopped,
            )

    def _show(self, result: SearchResult | None) -> None:
        self.result = result
        self.funnel.show_result(result)
        self.candidates.show_records(result.candidates if result else ())
        if result:
            self.candidates.selectRow(0)
            self.state.setText(
                f"The probe's back-off set is {' '.join(result.classes)}. The odds allow for a gallery of "
                f"{result.steps.gallery:,}. A candidate is a lead for an examiner to check."
            )

    # Candidates

    def _chosen(self) -> Enrolled | None:
        if self.tabs.currentIndex():
            return self.enrolled.current()
        return (found := self.candidates.current()) and found.enrolled

    def _preview(self) -> None:
        chosen, key = self._chosen(), (self, "preview")
        self.compare_button.setEnabled(bool(self.candidates.current()))
        self.preview_name.setText(f"Enrolled: {chosen.source.name}" if chosen else "Enrolled")
        self.shell.worker.drop(key)
        self.preview.show_entry(entry := Entry(chosen.source.name) if chosen else None)
        if not (chosen and entry):
            return

        def show(found: Analysis | str) -> None:
            if isinstance(found, str):
                entry.error = found
            else:
                entry.print, entry.resolution = found.print, found.resolution
            self.preview.show_entry(entry)

        self.shell.worker.submit(lambda _: analyse(reopen(chosen.source)), show, key=key, failed=show)

    def compare_candidate(self) -> None:
        probe, chosen = self.session.current, self._chosen()
        if not (probe and chosen):
            self.shell.notify("Select a candidate first.")
            return
        source = chosen.source

        def show(_: Print) -> None:
            entry = self.session.entry_for(source.location, source.index, source.finger)
            if source.ppi and entry.ppi is None:
                self.session.set_ppi(entry, source.ppi)
            self.shell.compare(probe, entry)

        self.shell.worker.submit(lambda _: reopen(source), show, key=(self, "compare"))
