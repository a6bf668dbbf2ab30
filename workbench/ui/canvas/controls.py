"""The controls that change how a canvas shows its print."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QSlider, QToolButton, QWidget

from workbench.parameters import settings_of
from workbench.ui.canvas.adjustments import Adjustments
from workbench.ui.canvas.view import PrintView
from workbench.ui.widgets import button, having, label, row, slider

_STEPS = {"brightness": 100, "contrast": 100, "gamma": 100, "rotation": 1}  # slider steps to one unit
_SWITCHES = {"reversed": "Reverse tones", "mirrored": "Mirror"}


class AdjustPopup(QFrame):
    def __init__(self, view: PrintView, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self.view = view
        self.sliders: dict[str, QSlider] = {}
        self.switches = {name: QCheckBox(title) for name, title in _SWITCHES.items()}
        self._values = {name: label(role="muted") for name in _STEPS}
        grid = QGridLayout(self)
        for line, (name, steps) in enumerate(_STEPS.items()):
            low, high = (round(limit * steps) for limit in settings_of(Adjustments)[name].limits or ())
            self.sliders[name] = slider(name, low, high, 0, partial(self._slide, name))
            for place, widget in enumerate(
                (label(name.capitalize()), self.sliders[name], self._values[name])
            ):
                grid.addWidget(widget, line, place)
        for name, box in self.switches.items():
            box.clicked.connect(partial(lambda name, *_: view.toggle(name), name))
        grid.addLayout(
            row(*self.switches.values(), None, button("Reset", view.reset_adjustments)), 4, 0, 1, 3
        )
        grid.addWidget(label("Only the view changes, not the print or its analysis.", "muted"), 5, 0, 1, 3)
        grid.setColumnMinimumWidth(2, 42)
        view.adjusted.connect(self._follow)
        self._follow()

    def _slide(self, name: str, position: int) -> None:
        self.view.set_adjustments(replace(self.view.adjustments, **{name: position / _STEPS[name]}))  # type: ignore[arg-type]

    def _follow(self) -> None:
        for name, widget in self.sliders.items():
            value = getattr(self.view.adjustments, name)
            self._values[name].setText(f"{value:.0f}°" if name == "rotation" else f"{value:.2f}")
            with QSignalBlocker(widget):
                widget.setValue(round(value * _STEPS[name]))
        for name, box in self.switches.items():
            box.setChecked(getattr(self.view.adjustments, name))


class ViewControls(QWidget):
    def __init__(self, view: PrintView) -> None:
        super().__init__()
        self.view = view
        self.popup = AdjustPopup(view, self)
        self.adjust = having(
            QToolButton(), text="Adjust", toolTip="Brightness, contrast, gamma, mirror and turn (Ctrl+J)"
        )
        self.fit = having(QToolButton(), toolTip="The zoom. Click to fit the print (F)", accessibleName="Fit")
        self.fit.setFixedWidth(self.fontMetrics().horizontalAdvance("6000%") + 18)
        self.setLayout(row(self.adjust, self.fit, spacing=0))
        self.adjust.clicked.connect(self._open)
        self.fit.clicked.connect(view.fit)
        view.adjustment_wanted.connect(self._open)
        view.view_changed.connect(self._show_zoom)
        self._show_zoom()

    def _open(self) -> None:
        self.popup.adjustSize()
        room, place = self.screen().availableGeometry(), self.popup.rect()
        place.moveTopRight(self.mapToGlobal(self.rect().bottomRight()))
        if place.bottom() > room.bottom():
            place.moveBottom(self.mapToGlobal(self.rect().topRight()).y())
        self.popup.move(max(place.left(), room.left()), place.top())
        self.popup.show()
        self.popup.sliders["brightness"].setFocus()

    def _show_zoom(self) -> None:
        self.fit.setText(f"{self.view.zoom:.0%}")


def fade_slider(views: Sequence[PrintView]) -> QSlider:
    def fade(percent: int) -> None:
        for view in views:
            view.set_fade(percent / 100)

    widget = slider("Fade the print", 0, 90, 0, fade)
    widget.setToolTip("Wash the print out, so that the overlays stand out")
    return widget
