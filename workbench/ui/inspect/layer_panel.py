"""The layers, each with its switch, colour key and opacity."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from workbench.layers import LAYERS
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.controls import fade_slider
from workbench.ui.legend import Legend
from workbench.ui.widgets import column, having, label, panel, row, slider, tooltip


class LayerPanel(QWidget):
    changed = Signal()

    def __init__(self, shown: Iterable[str], canvases: Sequence[Canvas]) -> None:
        super().__init__()
        self.switches: dict[str, QCheckBox] = {}
        self.sliders: dict[str, QSlider] = {}
        self.suppressed: set[str] = set()  # drawn by someone else, whatever their switch says
        layout = column(label("Layers", "heading"), margin=10, spacing=4)
        for layer in reversed(LAYERS):
            switch = self.switches[layer.name] = having(QCheckBox(layer.title), toolTip=tooltip(layer.help))
            opacity = slider(f"{layer.title} opacity", 10, 100, 100, lambda _: self.changed.emit())
            self.sliders[layer.name] = opacity
            details = panel(column(Legend(layer.key), row(label("Opacity", "muted"), opacity), spacing=1))
            details.setContentsMargins(0, 0, 0, 4)
            details.hide()
            switch.toggled.connect(details.setVisible)
            switch.toggled.connect(self.changed)
            layout.addWidget(switch)
            layout.addWidget(details)
        self.fade = fade_slider(canvases)
        layout.addSpacing(8)
        layout.addLayout(row(label("Fade", "muted"), self.fade))
        layout.addStretch(1)
        self.setLayout(layout)
        self.show_only(shown)

    def show_only(self, names: Iterable[str]) -> None:
        wanted = set(names)
        for name, switch in self.switches.items():
            switch.setChecked(name in wanted)

    def switched_on(self) -> list[str]:
        return [name for name, switch in self.switches.items() if switch.isChecked()]

    def opacities(self) -> dict[str, float]:
        """Of the layers to draw."""
        return {
            name: self.sliders[name].value() / 100
            for name in self.switched_on()
            if name not in self.suppressed
        }
