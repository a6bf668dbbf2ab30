"""Evaluate: run labelled folders, and go from any figure to the prints behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from workbench.batch import Workers
from workbench.evaluation.cache import Cache, cache_path
from workbench.evaluation.runs import Report, Run, RunSettings, evaluate, report_of
from workbench.evaluation.runs.differences import (
    Differences,
    Earlier,
    differences,
    earlier_from,
    read_earlier,
)
from workbench.evaluation.runs.export import export
from workbench.evaluation.runs.views import Case
from workbench.prints import Progress
from workbench.synthesis import samples
from workbench.ui.evaluate.cases import CaseList
from workbench.ui.evaluate.pages import Pages
from workbench.ui.evaluate.thresholds import Thresholds
from workbench.ui.widgets import ElidedLabel, button, choice, column, label, panel, row
from workbench.ui.worker import Job, Lane

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_EMPTY = (
    "Choose or drop a folder of labelled prints, or use the samples.\n\n"
    "Classes come from labels.csv, from folders named by class, or from SD4's .txt files.\n"
    "Fingers come from labels.csv, or from names like 101_1.tif.\n\n"
    "A run uses the parameters and models that are set in Inspect."
)


class EvaluateWorkspace(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(acceptDrops=True)
        self.shell, self.session = window, window.session
        self.folders: list[Path] = []
        self.report: Report | None = None
        self.changes: Differences | None = None
        self._run: Run | None = None
        self._earlier: Earlier | None = None
        self._previous: Earlier | None = None  # the run on show, for the next one to be set against
        self._earlier_is_kept = False
        self._job: Job | None = None

        self.run_button = button("Run", self.run_or_cancel)
        self.export_button = button("Export…", self.ask_to_export)
        self.place, self.notes = ElidedLabel(), label(role="warning", wrap=True)
        self.sets = choice("Set", {}, lambda _: self._show_set())
        self.sets.setMaximumWidth(240)
        self.sets.setSizeAdjustPolicy(self.sets.SizeAdjustPolicy.AdjustToContents)
        self.thresholds, self.cases = Thresholds(self.session.cascade), CaseList()
        self.earlier_name = ElidedLabel("muted")
        self.earlier_name.setText("Change a parameter and run again, or load a saved run, to see what moved.")
        keep = button("Keep this run as the earlier one", self.keep_as_earlier)
        earlier = row(keep, button("Load a saved run…", self.ask_for_earlier), self.earlier_name)
        earlier.setStretch(2, 1)
        self.pages = Pages(self.thresholds, earlier)
        self.empty = label(_EMPTY, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()

        self.pages.picked.connect(self.cases.show_selection)
        self.cases.opened.connect(self.open_case)
        self.thresholds.moved.connect(partial(window.worker.drop, self))
        self.thresholds.settled.connect(self._decide_again)
        self.thresholds.apply_wanted.connect(self.apply_thresholds)
        self.session.options_changed.connect(self._refresh)
        self.session.decision_changed.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        bar = row(
            button("Choose a folder…", self.ask_for_folder),
            button("Add…", self.ask_for_another),
            button("Samples", self.use_samples),
            *(self.place, self.sets, self.run_button, self.export_button),
        )
        bar.setStretch(3, 1)
        self._body = QStackedWidget()
        self._body.addWidget(self.empty)
        self._body.addWidget(self.shell.split("evaluate", self.pages, self.cases, sizes=(880, 270)))
        top = panel(column(bar, self.notes, margin=8, spacing=4))
        self.setLayout(layout := column(top, self._body, spacing=0))
        layout.setStretch(1, 1)

    # Choosing and running

    def ask_for_folder(self, others: Sequence[Path] = ()) -> None:
        start = self.shell.settings.get("evaluate folder", "")
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder of labelled prints", start):
            self.shell.settings.set("evaluate folder", folder)
            self.start([*others, Path(folder)])

    def ask_for_another(self) -> None:
        self.ask_for_folder(self.folders)

    def use_samples(self) -> None:
        self.start([samples.FOLDER])

    def run_or_cancel(self) -> None:
        if self._job:
            self._job.cancel()
        elif self.folders:
            self.start(self.folders)
        else:
            self.ask_for_folder()

    def _settings(self) -> RunSettings:
        options, cascade = (
            self.session.options,
            self.thresholds.cascade if self._run else self.session.cascade,
        )
        return RunSettings(options.ridges, options.classify, self.session.decision, cascade, options.models)

    def start(self, folders: Sequence[Path]) -> None:
        """Evaluate `folders`, in place of any run that is going on."""
        settings, before, self.folders = self._settings(), self.folders, list(folders)

        def work(progress: Progress) -> Run:
            with Workers() as workers, Cache(cache_path()) as cache:
                return evaluate(folders, settings, workers, cache, progress)

        def failed(message: str) -> None:
            self.folders = before
            self._stopped()
            self.shell.show_error(message)

        def cancelled() -> None:
            self._stopped()
            self.shell.notify("Cancelled. Run again to go on from where it stopped.")

        self._job = self.shell.worker.submit(
            work,
            self._take,
            key=(self, "run"),
            lane=Lane.BATCH,
            title="Evaluating",
            failed=failed,
            cancelled=cancelled,
        )
        self._refresh()

    def _stopped(self) -> None:
        self._job = None
        self._refresh()

    def _take(self, run: Run) -> None:
        if self._previous and not self._earlier_is_kept:
            self._earlier = self._previous
            self.earlier_name.setText("Earlier: the run before this one")
        if not self._run:
            self.thresholds.show_cascade(run.settings.cascade)
        self._run, self._job = run, None
        self._decide_again()
        self._refresh()

    def _decide_again(self) -> None:
        """Read the figures off the stored scores, at the thresholds now set."""
        if not self._run:
            return
        run = replace(self._run, settings=replace(self._run.settings, cascade=self.thresholds.cascade))
        earlier = self._earlier

        def work(progress: Progress) -> tuple[Report, Differences | None, Earlier]:
            report = report_of(run, progress)
            return report, differences(earlier, report) if earlier else None, earlier_from(report.document())

        self.shell.worker.submit(work, self._show, key=self, lane=Lane.LIST, title="Computing the figures")

    # Showing

    def _show(self, result: tuple[Report, Differences | None, Earlier]) -> None:
        self.report, self.changes, self._previous = result
        chosen = self.sets.currentText()
        self.sets.clear()
        self.sets.addItems([part.set.name for part in self.report.sets])
        self.sets.setCurrentText(chosen)
        self.pages.show_report(self.report, self.changes)
        self._show_set()

    def _show_set(self) -> None:
        assert self.report
        self.pages.show_set(self.report.sets[self.sets.currentIndex()])
        self.cases.show_selection(None)
        self._refresh()

    def _refresh(self) -> None:
        notes = []
        if report := self.report:
            shown = report.run.settings
            changed = replace(self._settings(), cascade=shown.cascade) != shown
            notes = ["The settings have changed since this run: run it again."] * changed
            notes += report.sets[self.sets.currentIndex()].notes
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        sources = [part.set.dataset.folder for part in report.sets] if report else []
        busy = f"Evaluating {', '.join(map(str, self.folders))}…"
        self.place.setText(busy if self._job else str(sources[self.sets.currentIndex()]) if sources else "")
        self.empty.setText("Evaluating…" if self._job or self._run else _EMPTY)
        self.run_button.setText("Cancel" if self._job else "Run")
        self.export_button.setEnabled(bool(report))
        self.sets.setVisible(len(sources) > 1)
        self._body.setCurrentIndex(bool(report))

    # What can be done with a run

    def open_case(self, case: Case) -> None:
        """At the resolution that the labels state, as in the run."""
        entries = []
        for labelled in (case.set.dataset.entries[number] for number in case.entries):
            entries.append(entry := self.session.entry_for(labelled.path))
            if labelled.ppi and entry.ppi is None:
                self.session.set_ppi(entry, labelled.ppi)
        self.shell.inspect(*entries) if len(entries) == 1 else self.shell.compare(*entries)

    def _has_run(self) -> bool:
        if not self.report:
            self.shell.notify("Run an evaluation first.")
        return bool(self.report)

    def apply_thresholds(self) -> None:
        if self._has_run():
            self.session.set_cascade(self.thresholds.cascade)
            self.shell.notify("Compare now uses these thresholds.")

    def keep_as_earlier(self) -> None:
        if self._has_run() and self._previous:
            self._set_earlier("the run that you kept", self._previous)

    def ask_for_earlier(self) -> None:
        start = self.shell.settings.get("output folder", "")
        if path := QFileDialog.getOpenFileName(self, "Load a saved run", start, "Runs (*.json)")[0]:
            self.shell.worker.submit(lambda _: read_earlier(Path(path)), partial(self._set_earlier, path))

    def _set_earlier(self, name: str, earlier: Earlier) -> None:
        self._earlier, self._earlier_is_kept = earlier, True
        self.earlier_name.setText(f"Earlier: {name}")
        self.pages.show_page("Two runs")
        self._decide_again()

    def ask_to_export(self) -> None:
        if not (self._has_run() and self.report):
            return
        start = Path(self.shell.settings.get("output folder", ""), "evaluation")
        if name := QFileDialog.getSaveFileName(self, "Name a new folder for the run", str(start))[0]:
            self.shell.settings.set("output folder", str(Path(name).parent))
            self.shell.worker.submit(
                partial(export, self.report, Path(name), self.changes),
                lambda _: self.shell.notify(f"Saved the run as JSON, CSV and SVG in {name}"),
                lane=Lane.LIST,
                title="Exporting",
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _folders_of(event):
            self.shell.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.shell.dragEnterEvent(event)  # type: ignore[arg-type]
        self.start(_folders_of(event))


def _folders_of(event: QDropEvent) -> list[Path]:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return [path for path in paths if path.is_dir()]
