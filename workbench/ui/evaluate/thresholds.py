"""The cascade's settings, with what they cost on the run's own pairs."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.evaluation.runs.records import Pairs
from workbench.evaluation.runs.views import THRESHOLD_NAMES, number_text
from workbench.match import FUSIONS, PRESETS, Cascade, default_cascade
from workbench.match.cascade import route
from workbench.ui.forms import NumberBox
from workbench.ui.widgets import ElidedLabel, Part, button, choice, choose, column, label, row


class Thresholds(QWidget):
    moved = Signal()  # see `cascade`
    settled = Signal()
    apply_wanted = Signal()

    def __init__(self, cascade: Cascade) -> None:
        super().__init__()
        self.cascade = cascade
        self._pairs: Pairs | None = None
        self.preset = choice(
            "Scores", {name: f"{name.capitalize()} scores" for name in PRESETS}, self._reset_to
        )
        self.fusion = choice("Fusion", {name: name.title() for name in FUSIONS}, self._fuse_by)
        self.boxes = {name: NumberBox(title, 0, 1, 3, 0.005) for name, title in THRESHOLD_NAMES.items()}
        self.rates = ElidedLabel()
        self.reset = button("Reset", lambda: self._fuse_by(self.cascade.fusion))
        self.apply = button("Apply to Compare", self.apply_wanted.emit)
        numbers: list[Part] = []
        for name, box in self.boxes.items():
            box.valueChanged.connect(partial(self._type, name))
            numbers += [label(THRESHOLD_NAMES[name]), box]
        self.setLayout(
            column(row(self.preset, self.fusion, *numbers, None, self.reset, self.apply), self.rates)
        )

    def show_pairs(self, pairs: Pairs | None) -> None:
        self._pairs = pairs
        self.show_cascade(self.cascade)

    def show_cascade(self, cascade: Cascade) -> None:
        self.cascade = cascade
        choose(self.preset, cascade.preset)
        choose(self.fusion, cascade.fusion)
        for name, box in self.boxes.items():
            box.show_value(getattr(cascade, name))
        if pairs := self._pairs:
            taken = route(pairs.presets[cascade.preset], cascade)
            shares = {
                "False matches": taken.accepted[~pairs.genuine],
                "False non-matches": ~taken.accepted[pairs.genuine],
                "Sent to stage 2": taken.stage == 2,
            }
            texts = (f"{name} {number_text(which.mean(), True)}" for name, which in shares.items())
            self.rates.setText("      ".join(texts))

    def move_to(self, name: str, value: float) -> None:
        """TL and TH stop at each other."""
        value = {"low": min(value, self.cascade.high), "high": max(value, self.cascade.low)}.get(name, value)
        self.show_cascade(replace(self.cascade, **{name: value}))  # type: ignore[arg-type]
        self.moved.emit()

    def _type(self, name: str, value: float) -> None:
        self.move_to(name, value)
        self.settled.emit()

    def _fuse_by(self, fusion: str) -> None:
        self._reset_to(self.cascade.preset, fusion)

    def _reset_to(self, preset: str, fusion: str | None = None) -> None:
        self.show_cascade(default_cascade(preset, fusion))
        self.moved.emit()
        self.settled.emit()
