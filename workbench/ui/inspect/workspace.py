"""Lays Inspect out and keeps it showing the current print."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.classify import TITLES
from workbench.layers import LAYERS
from workbench.ui import dialogs
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.controls import ViewControls
from workbench.ui.entry import Entry
from workbench.ui.inspect.arrays import as_npz
from workbench.ui.inspect.before import BeforeView
from workbench.ui.inspect.evidence import EvidenceCard
from workbench.ui.inspect.features import FeaturePanel
from workbench.ui.inspect.layer_panel import LayerPanel
from workbench.ui.inspect.parameter_panel import ParameterPanel
from workbench.ui.inspect.scene import Scene
from workbench.ui.inspect.stages import STAGES, StageStrip, stage_thumbnails
from workbench.ui.inspect.verdict import VerdictPanel
from workbench.ui.widgets import column, panel, row, scrolling
from workbench.ui.worker import Lane

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class InspectWorkspace(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main, self.session = window, window.session
        self.classifier = ""  # whose evidence is shown
        self.canvas = Canvas(
            "Drop prints or folders anywhere, or press Ctrl+O.\n\nThe File menu also has samples."
        )
        self.controls, self.stages = ViewControls(self.canvas), StageStrip()
        self.before = BeforeView(window, self.canvas)
        shown = window.settings.texts("layers", [each.name for each in LAYERS if each.shown])
        self.layers = LayerPanel(shown, (self.canvas, self.before.canvas))
        self.verdict = VerdictPanel(window)
        self.evidence = EvidenceCard(self.canvas, window.worker)
        self.features = FeaturePanel(self.canvas, self.layers)
        self.parameters = ParameterPanel(window, self.before)
        self._scene = Scene(self.canvas, window.worker)
        self._thumbnails_of: object = None
        self._lay_out()
        self._connect()
        self._add_actions()
        self.select_classifier("")

    def _lay_out(self) -> None:
        self._tools = column(spacing=0)
        canvases = row(self.before.canvas, self.canvas, spacing=1)
        footer = row(self.stages, self.controls, spacing=0)
        footer.setStretch(0, 1)
        self._footer = panel(footer)
        centre = panel(column(canvases, self._footer, self.evidence, spacing=0))
        self.panels = QTabWidget()
        self.panels.addTab(scrolling(self.verdict), "Verdict")
        self.panels.addTab(self.features, "Features")
        self.panels.addTab(scrolling(self.parameters), "Parameters")
        with_layers = self.main.split("layers", centre, scrolling(self.layers), sizes=(620, 186))
        left = panel(column(self._tools, with_layers, spacing=0))
        self.setLayout(row(self.main.split("verdict", left, self.panels, sizes=(806, 344))))
        for canvas in (self.canvas, self.before.canvas):
            self.main.adopt(canvas)

    def _connect(self) -> None:
        session = self.session
        for changed in (
            session.current_changed,
            session.options_changed,
            session.decision_changed,
            self.before.changed,
        ):
            changed.connect(self.refresh)
        session.entry_changed.connect(self._entry_changed)
        self.layers.changed.connect(self._layers_changed)
        self.stages.chosen.connect(self._show_scenes)
        self.verdict.grid.selected.connect(self.select_classifier)
        self.evidence.dismissed.connect(partial(self.select_classifier, ""))

    def _add_actions(self) -> None:
        add, menus = self.main.add_action, self.main.menus
        add("File", "Export the arra&ys…", self.export_arrays)
        add("Print", "Reset the &parameters", self.parameters.reset.click)
        add("Print", "Load a &model set…", self.parameters.models.ask_to_load)
        add("Print", "&Train a model set…", self.parameters.models.ask_to_train)
        menus.submenu("Print", "&Verdict")
        for switch in self.verdict.grid.switches.values():
            menus.mirror("Verdict", switch)
        menus.separate("Verdict")
        for box in self.verdict.choices.values():
            menus.mirror_choice("Verdict", box)
        menus.submenu("View", "La&yers")
        for switch in self.layers.switches.values():
            menus.mirror("Layers", switch)
        menus.submenu("View", "Evi&dence")
        for name, title in (TITLES | {"": "None"}).items():
            add("Evidence", title, partial(self.select_classifier, name))
        menus.mirror("View", self.parameters.before, "Ctrl+B")
        add("View", "&Next stage", lambda: self.stages.choose(self.stages.buttons.checkedId() + 1), ".")
        add("View", "Pre&vious stage", lambda: self.stages.choose(self.stages.buttons.checkedId() - 1), ",")

    # For plug-ins

    def add_panel(self, title: str, widget: QWidget) -> None:
        self.panels.addTab(widget, title)

    def add_toolbar(self, widget: QWidget) -> None:
        """A row above the canvas."""
        self._tools.addWidget(widget)

    def show_layers(self, names: Iterable[str]) -> None:
        self.layers.show_only(names)

    def suppress_layers(self, names: Iterable[str]) -> None:
        """Leave these layers undrawn, and only these, for a plug-in that draws them itself."""
        self.layers.suppressed = set(names)
        self._show_scenes()

    def select_classifier(self, name: str) -> None:
        """Show one classifier's evidence; an empty name shows none."""
        self.classifier = name or ""
        self.verdict.grid.show_selection(self.classifier)
        self.evidence.setVisible(bool(name))
        self._footer.setVisible(not name)
        self.refresh()

    # Following the session

    def refresh(self) -> None:
        entry = self.session.current
        self._show_scenes()
        self.verdict.show_entry(entry)
        self.evidence.show_classifier(self.classifier, entry.classification if entry else None)
        self.features.refresh()
        self._show_thumbnails(entry)

    def _entry_changed(self, entry: Entry) -> None:
        if entry is self.session.current:
            self.refresh()

    def _layers_changed(self) -> None:
        self.main.settings.set("layers", self.layers.switched_on())
        self._show_scenes()

    def _show_scenes(self) -> None:
        dimming = 0.25 if self.classifier else 1.0  # the evidence is what the user asked to see
        opacities = {name: dimming * opacity for name, opacity in self.layers.opacities().items()}
        shown = (self.session.current, opacities, STAGES[self.stages.buttons.checkedId()])
        self._scene.show(*shown)
        self.before.show(*shown)

    def _show_thumbnails(self, entry: Entry | None) -> None:
        analysis = entry and entry.machine_analysis
        if analysis is not self._thumbnails_of:
            self._thumbnails_of, worker = analysis, self.main.worker
            worker.drop(self.stages)
            self.stages.show_thumbnails([])
            if analysis:
                show = self.stages.show_thumbnails
                worker.submit(lambda _: stage_thumbnails(analysis), show, key=self.stages, lane=Lane.LIST)

    def export_arrays(self) -> None:
        entry = self.session.current
        if entry is None or entry.analysis is None:
            self.main.notify("There are no arrays yet: open a print first.")
            return
        content = partial(as_npz, entry.analysis, entry.classification)
        if path := dialogs.ask_output(
            self.main, "Export the arrays", Path(entry.name).stem, {".npz": "NumPy arrays"}
        ):
            dialogs.save(self.main, path, content)
