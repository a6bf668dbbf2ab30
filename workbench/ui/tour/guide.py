"""The bar that leads through the tour's stops, and puts the user's view back afterwards."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from workbench.classify import Decision
from workbench.match import default_cascade
from workbench.ui.casework.binding import Binding
from workbench.ui.entry import Entry
from workbench.ui.tour.stops import STOPS, PairStop
from workbench.ui.widgets import button, column, label, panel, row

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_FADE = 45  # per cent; overlays are lost among ridges at full contrast


class Guide(QDockWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__("Guided tour", window)
        self.main, self.session, self.place = window, window.session, 0
        self.inspect, self.compare = window.workspace("inspect"), window.workspace("compare")
        self._restore: Callable[[], None] | None = None  # set while the tour runs
        self._fades = self.inspect.layers.fade, self.compare.result.fade
        self._shown: list[Entry] = []
        self.title, self.count = label(role="title"), label(role="muted")
        self.text, self.finding = label(wrap=True), label(role="heading", wrap=True)
        self.back = button("&Back", lambda: self.go_to(self.place - 1))
        self.next = button("&Next", lambda: self.go_to(self.place + 1))
        self.leave = button("End tour", self.end, "Return to your own view and settings")
        self._lay_out()
        self.hide()
        session = self.session
        for changed in (session.entry_changed, session.decision_changed, session.current_changed):
            changed.connect(self._show_finding)
        self.compare.compared.connect(self._show_finding)
        window.close_guards.append(self._end_before_closing)

    def _lay_out(self) -> None:
        heading = panel(column(self.title, self.count, spacing=0))
        heading.setFixedWidth(250)
        words = column(self.text, self.finding, spacing=2)
        line = row(heading, words, self.back, self.next, self.leave, margin=10, spacing=10)
        line.setStretch(1, 1)
        self.setWidget(panel(line))
        self.widget().setFixedHeight(3 * self.fontMetrics().lineSpacing() + 26)
        self.setTitleBarWidget(QWidget())
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.toggleViewAction().setVisible(False)
        self.main.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, self)

    def start(self) -> None:
        """The tour runs on the default settings, of which its words are true."""
        if self._case_is_open():
            return
        self._restore = self._restore or self._remember()
        self.session.set_decision(Decision())
        self.session.set_cascade(default_cascade())
        for fade in self._fades:
            fade.setValue(_FADE)
        self.show()
        self.go_to(0)
        self.next.setFocus()

    def _case_is_open(self) -> bool:
        """A print that is opened joins the open case for good, which no sample should."""
        if in_case := any(binding.in_case for binding in self.main.findChildren(Binding)):
            self.main.show_error("Close the case first: the tour would add its samples to it.")
        return in_case

    def _remember(self) -> Callable[[], None]:
        session, inspect = self.session, self.inspect
        decision, cascade, current, pair = session.decision, session.cascade, session.current, session.pair
        layers, classifier, workspace = (
            inspect.layers.switched_on(),
            inspect.classifier,
            self.main.workspace_name,
        )
        faded = {fade: fade.value() for fade in self._fades}
        open_before = set(session.entries)

        def restore() -> None:
            session.set_decision(decision)
            session.set_cascade(cascade)
            for fade, value in faded.items():
                fade.setValue(value)
            inspect.show_layers(layers)
            inspect.select_classifier(classifier)
            self.main.show_workspace(workspace)
            session.set_pair(*pair)
            session.select(current)
            if open_before:
                session.close({entry for entry in self._shown if entry in session.rows} - open_before)

        return restore

    def go_to(self, place: int) -> None:
        if place == len(STOPS) or self._case_is_open():
            self.end()
            return
        self.place, stop = place, STOPS[place]
        self.title.setText(stop.title)
        self.count.setText(f"Guided tour, {place + 1} of {len(STOPS)}")
        self.text.setText(stop.text)
        self.back.setEnabled(place > 0)
        self.next.setText("&Next" if stop is not STOPS[-1] else "Fi&nish")
        if isinstance(stop, PairStop):
            self.main.compare(*map(self._entry, stop.files))
        else:
            self.main.inspect(self._entry(stop.file))
            self.inspect.panels.setCurrentIndex(0)
            self.inspect.show_layers(stop.layers)
            self.inspect.select_classifier(stop.classifier)
        self._show_finding()

    def _entry(self, file: Path) -> Entry:
        self._shown.append(self.session.entry_for(file))
        return self._shown[-1]

    def _show_finding(self, *_: object) -> None:
        """Of whatever is on screen, since the user may pick another print at any stop."""
        if self._restore is None:
            return
        stop, entry, text = STOPS[self.place], self.session.current, "…"
        if isinstance(stop, PairStop):
            if self.compare.comparison and not self.compare.score_hidden:
                text = stop.finding(self.compare.comparison)
        elif entry and entry.analysis and entry.verdict:
            text = (
                " ".join(entry.verdict.notes)
                if entry.verdict.unknown
                else stop.finding(entry.analysis, entry.verdict)
            )
        self.finding.setText(text)

    def end(self) -> None:
        restore, self._restore = self._restore, None
        self.hide()
        if restore:
            restore()
        self._shown.clear()

    def _end_before_closing(self) -> bool:
        """Or the tour's layers would be saved as the user's."""
        self.end()
        return True
