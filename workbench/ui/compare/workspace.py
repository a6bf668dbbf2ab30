"""Lays Compare out and keeps it showing the session's pair."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from workbench.match import Comparison, decide
from workbench.ridges import Analysis
from workbench.ui.compare.blend import MODES, Blend
from workbench.ui.compare.cascade_panel import CascadePanel
from workbench.ui.compare.link import Link
from workbench.ui.compare.measured import OVERLAYS, Measured, measure_pair
from workbench.ui.compare.result import ResultPanel
from workbench.ui.compare.side import Side
from workbench.ui.entry import Entry
from workbench.ui.widgets import button, column, having, panel, row, scrolling

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class CompareWorkspace(QWidget):
    compared = Signal()  # `comparison` has changed, perhaps to None

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main, self.session = window, window.session
        self.measured: Measured | None = None
        self.comparison: Comparison | None = None
        self.score_hidden = False
        self.sides = Side("A", window.prints.prints), Side("B", window.prints.prints)
        self.canvases = self.sides[0].canvas, self.sides[1].canvas
        self.result, self.cascade = ResultPanel(self.canvases), CascadePanel(window)
        self.blend, self.link = Blend(self.canvases[0], window.worker), Link(self.canvases)
        self.linked = having(
            QCheckBox("Link the views"), toolTip="Pan, zoom and turn both prints through their alignment"
        )
        self._wants_link = True
        self._suppressed: set[str] = set()
        self._source: tuple[object, ...] = ()  # what is being measured, or has been
        self._up_to_date = False  # `measured` is of `_source`
        self._failure = ""
        self._lay_out()
        self._connect()
        self._add_actions()
        self._pair_changed()

    def _lay_out(self) -> None:
        self._tools = column(spacing=0)
        swap = button("Swap", self.swap, "Exchange A and B")
        views = row(self.linked, None, self.blend, swap, spacing=10)
        views.setContentsMargins(10, 4, 6, 4)
        sides = row(*self.sides, spacing=1)
        for index in range(2):
            sides.setStretch(index, 1)
        prints = panel(column(self._tools, sides, views, spacing=0))
        self.panels = QTabWidget(tabBarAutoHide=True)
        self.panels.addTab(scrolling(self.result), "Result")
        upper = self.main.split("compare", prints, self.panels, sizes=(850, 300))
        self.setLayout(row(self.main.split("cascade", upper, self.cascade, sizes=(480, 160), vertical=True)))
        for canvas in self.canvases:
            self.main.adopt(canvas)

    def _connect(self) -> None:
        session = self.session
        session.pair_changed.connect(self._pair_changed)
        session.entry_changed.connect(self._entry_changed)
        session.cascade_changed.connect(self.refresh)
        session.options_changed.connect(self.refresh)
        self.sides[0].chosen.connect(lambda entry: session.set_pair(entry, session.pair[1]))
        self.sides[1].chosen.connect(lambda entry: session.set_pair(session.pair[0], entry))
        self.result.overlays_changed.connect(self._show_overlays)
        self.linked.clicked.connect(self._link_clicked)

    def _add_actions(self) -> None:
        menus = self.main.menus
        menus.submenu("View", "&Compare")
        for switch in self.result.switches.values():
            menus.mirror("Compare", switch)
        menus.separate("Compare")
        menus.mirror("Compare", self.linked, "Ctrl+L")
        for number, (mode, title) in enumerate(MODES.items(), 1):
            menus.add("Compare", title, partial(self.blend.set_mode, mode), f"Alt+{number}")
        menus.separate("Compare")
        menus.add("Compare", "Swap A and B", self.swap, "Ctrl+Shift+X")
        for box in (self.cascade.preset, self.cascade.fusion):
            menus.mirror_choice("Compare", box)
        menus.add("Compare", "Save the cascade's settings", self.cascade.save)
        menus.add("Compare", "Reset the cascade", self.cascade.reset)

    # For plug-ins

    def add_panel(self, title: str, widget: QWidget) -> None:
        self.panels.addTab(widget, title)

    def add_toolbar(self, widget: QWidget) -> None:
        """A row above the canvases."""
        self._tools.addWidget(widget)

    def suppress_layers(self, names: Iterable[str]) -> None:
        """Leave these overlays undrawn, and only these, for a plug-in that draws them itself."""
        self._suppressed = set(names)
        self._show_overlays()

    def set_score_hidden(self, hidden: bool) -> None:
        """Hide all that tells what the machine thinks of the pair, its alignment included."""
        if hidden != self.score_hidden:
            self.score_hidden = hidden
            if hidden and self.link.linked:
                self.link.release()
            self._show_measured()
            self._show_comparison()

    def swap(self) -> None:
        self.session.set_pair(*self.session.pair[::-1])

    # Following the session

    def showEvent(self, event: QShowEvent) -> None:
        if self.session.pair == (None, None):
            self.session.set_pair(
                self.session.current, self.session.neighbour(1) or self.session.neighbour(-1)
            )

    def _pair_changed(self) -> None:
        self._source, self.measured = (), None
        self.link.release()
        self.refresh()

    def _entry_changed(self, entry: Entry) -> None:
        if entry in self.session.pair:
            self.refresh()

    def refresh(self) -> None:
        for side, entry in zip(self.sides, self.session.pair, strict=True):
            side.show_entry(entry)
        analyses = (entry.analysis if entry else None for entry in self.session.pair)
        a, b = (
            each if each and each.parameters == self.session.options.ridges else None for each in analyses
        )
        if (source := (a, b, self.session.cascade.preset)) != self._source:
            self._source = source
            self._measure(*source)
        self._decide()

    def _measure(self, a: Analysis | None, b: Analysis | None, preset: str) -> None:
        """After an edit, the old shapes and the link stay for the moment that the new ones take."""
        self._failure, self._up_to_date = "", False
        self.main.worker.drop(self)
        if not (a and b and self.measured):
            self.measured = None
            self._show_measured()
        if a and b:
            self.main.worker.submit(
                lambda _: measure_pair(a, b, preset),
                self._take,
                key=self,
                title="Comparing",
                failed=self._fail,
                cancelled=partial(self._fail, "The comparison was cancelled. Press F5 to run it."),
            )

    def _take(self, measured: Measured) -> None:
        self.measured, self._up_to_date = measured, True
        self._decide()
        self._show_measured()

    def _fail(self, message: str) -> None:
        self._failure, self.measured = message, None
        self._show_measured()
        self._show_comparison()

    def _decide(self) -> None:
        measured = self.measured if self._up_to_date else None
        self.comparison = decide(measured.evidence, self.session.cascade) if measured else None
        self._show_comparison()
        self.compared.emit()

    def _show_comparison(self) -> None:
        shown = None if self.score_hidden else self.comparison
        self.cascade.show_comparison(shown)
        if shown:
            self.result.show_comparison(shown)
        elif self.measured and not self.score_hidden:
            self.result.title.setText("Updating…")
        else:
            self.result.show_message(*self._why_no_result())

    def _why_no_result(self) -> tuple[str, str]:
        a, b = self.session.pair
        if a is None or b is None:
            return "No pair", "Choose two prints above the canvases, or click them in the list."
        for letter, entry in (("A", a), ("B", b)):
            if entry.error and entry.analysis is None:
                return "No value", f"{letter}: {entry.error}"
        if self.score_hidden:
            return "Score hidden", "In a case, the machine's score stays hidden until you ask for it."
        if self._failure or self.session.scheduler.paused:
            return "Not compared", self._failure or "The analysis was cancelled. Press F5 to run it."
        return "…", "Comparing"

    def _show_measured(self) -> None:
        """The alignment of a pair that stage 1 rejects means little, so it links only on request."""
        shown = None if self.score_hidden else self.measured
        aligned = bool(shown and shown.evidence.alignment)
        plausible = bool(
            self.comparison and (self.comparison.decision == "accept" or self.comparison.stage == 2)
        )
        self.linked.setEnabled(aligned)
        self.linked.setChecked(aligned and (self.link.linked or (plausible and self._wants_link)))
        self.link.set(shown, self.linked.isChecked())
        self.blend.set_measured(shown)
        self._show_overlays()

    def _link_clicked(self, linked: bool) -> None:
        self._wants_link = linked
        self.link.set(self.measured, True) if linked else self.link.release()

    def _show_overlays(self) -> None:
        for place, name in enumerate(OVERLAYS):
            shown = self.result.switches[name].isChecked() and name not in self._suppressed
            allowed = name == "minutiae" or not self.score_hidden
            sides = self.measured.shapes[name] if self.measured and shown and allowed else ([], [])
            for canvas, shapes in zip(self.canvases, sides, strict=True):
                canvas.set_shapes(
                    name, shapes, 0.5 if name == "disagreement" else 1.0, depth=len(OVERLAYS) - place
                )
