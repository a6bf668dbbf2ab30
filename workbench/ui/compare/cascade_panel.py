"""The cascade's two stages as score axes, its settings, and what they cost."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.layers import Key
from workbench.match import (
    FUSIONS,
    Cascade,
    Comparison,
    default_cascade,
    odds_text,
    operating_point,
    reference,
)
from workbench.match.cascade import route
from workbench.parameters import settings_of
from workbench.ui.compare.axis import ScoreAxis
from workbench.ui.forms import NumberBox
from workbench.ui.legend import Legend
from workbench.ui.theme import colours
from workbench.ui.widgets import ElidedLabel, button, choice, choose, column, label, row, tooltip

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_THRESHOLDS = {"low": "TL", "high": "TH", "threshold": "Final"}
_PRESETS = {"default": "Default scores", "paper": "The paper's scores"}
_RATES = {
    "False matches": "The share of impostor pairs that these settings accept",
    "False non-matches": "The share of genuine pairs that they do not accept",
    "Sent to stage 2": "The share of all pairs that need the costlier second look",
}


class CascadePanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main, self.session = window, window.session
        self.first, self.second = (
            ScoreAxis({"low": "reject ← TL", "high": "TH → accept"}),
            ScoreAxis({"threshold": "→ accept"}),
        )
        self.boxes = {name: NumberBox(title, 0, 1, 3, 0.01) for name, title in _THRESHOLDS.items()}
        self.preset = choice("Preset", _PRESETS, lambda name: self.session.set_cascade(default_cascade(name)))
        self.fusion = choice(
            "Fusion rule", {name: f"{name.title()} fusion" for name in FUSIONS}, self.set_fusion
        )
        self.rates = {name: label() for name in _RATES}
        self.legend = Legend()
        self._drawn: dict[ScoreAxis, tuple[object, ...]] = {}
        self._lay_out()
        for name, box in self.boxes.items():
            box.setToolTip(tooltip(settings_of(Cascade)[name].help))
            box.valueChanged.connect(partial(self.set_threshold, name))
        for axis in (self.first, self.second):
            axis.dragged.connect(self.set_threshold)
        self.first.restyled.connect(self._show_key)
        self.session.cascade_changed.connect(self._show_cascade)
        self._show_key()
        self._show_cascade()

    def _lay_out(self) -> None:
        def heading(text: str, *names: str) -> list[QWidget]:
            title = ElidedLabel("heading")
            title.setText(text)
            return [
                title,
                *(part for name in names for part in (label(_THRESHOLDS[name], "muted"), self.boxes[name])),
            ]

        layout = row(margin=8, spacing=12)
        for axis, parts, stretch in (
            (self.first, heading("Stage 1: minutiae, Ms", "low", "high"), 10),
            (self.second, heading("Stage 2: fused score", "threshold"), 7),
        ):
            line = row(*parts)
            line.setStretch(0, 1)
            layout.addLayout(column(line, axis, spacing=4), stretch)
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for place, (name, explanation) in enumerate(_RATES.items()):
            grid.addWidget(caption := label(name, "muted"), place, 0)
            grid.addWidget(self.rates[name], place, 1)
            caption.setToolTip(f"{explanation}, measured on real prints")
        grid.setColumnMinimumWidth(1, self.fontMetrics().horizontalAdvance("rarer than 1 in 1,000,000"))
        save = button("Save", self.save, "Start with these settings next time")
        reset = button("Reset", self.reset, "Return to the fitted thresholds, and forget the saved ones")
        layout.addLayout(
            column(
                row(self.preset, self.fusion),
                grid,
                None,
                row(self.legend, None, column(None, row(save, reset))),
            )
        )
        self.setLayout(layout)

    def set_threshold(self, name: str, value: float) -> None:
        """TL and TH stop at each other."""
        cascade = self.session.cascade
        value = (
            min(value, cascade.high)
            if name == "low"
            else max(value, cascade.low)
            if name == "high"
            else value
        )
        self.session.set_cascade(replace(cascade, **{name: value}))  # type: ignore[arg-type]

    def set_fusion(self, fusion: str) -> None:
        """Each rule has its own scale, so the final threshold becomes that rule's fitted one."""
        cascade = self.session.cascade
        threshold = default_cascade(cascade.preset, fusion).threshold
        self.session.set_cascade(replace(cascade, fusion=fusion, threshold=threshold))

    def save(self) -> None:
        self._store(asdict(self.session.cascade), "The cascade's settings are saved.")

    def reset(self) -> None:
        self.session.set_cascade(default_cascade())
        self._store({}, "The cascade is back at its defaults.")

    def _store(self, values: dict[str, object], done: str) -> None:
        settings = self.main.settings
        settings.set("cascade", values)
        self.main.notify(done) if settings.save() else self.main.show_error(f"Cannot write {settings.path}.")

    def show_comparison(self, comparison: Comparison | None) -> None:
        self.first.show_mark(comparison.ms if comparison else None)
        self.second.show_mark(comparison.fused if comparison else None)

    def _show_key(self) -> None:
        def colour(name: str) -> tuple[int, int, int, int]:
            value = QColor(getattr(colours(), name))
            return value.red(), value.green(), value.blue(), 255

        kinds = [Key(f"{kind} pairs", colour(kind), "area") for kind in ("genuine", "impostor")]
        self.legend.show_keys([*kinds, Key("this pair", colour("text"), "down")])

    def _show_cascade(self) -> None:
        cascade = self.session.cascade
        choose(self.preset, cascade.preset)
        choose(self.fusion, cascade.fusion)
        self._show_distributions(cascade)
        for name, box in self.boxes.items():
            box.show_value(getattr(cascade, name))
            (self.second if name == "threshold" else self.first).show_threshold(name, getattr(cascade, name))
        point = operating_point(cascade)
        texts = (odds_text(point.fmr), f"{point.fnmr:.1%}", f"{point.stage2_share:.1%}")
        for rate, text in zip(self.rates.values(), texts, strict=True):
            rate.setText(text)

    def _show_distributions(self, cascade: Cascade) -> None:
        """Stage 2 shows only the pairs that reach it."""
        known = reference(cascade.preset)
        kinds = {
            "genuine": (known.genuine, known.genuine_weight),
            "impostor": (known.impostor, known.impostor_weight),
        }
        if self._drawn.get(self.first) != (source := (cascade.preset,)):
            self._drawn[self.first] = source
            first = {kind: (scores.ms, weights) for kind, (scores, weights) in kinds.items()}
            self.first.show_distributions(first)
        if self._drawn.get(self.second) != (
            band := (cascade.preset, cascade.fusion, cascade.low, cascade.high)
        ):
            self._drawn[self.second] = band
            second = {
                kind: (route(scores, cascade).fused, weights) for kind, (scores, weights) in kinds.items()
            }
            self.second.show_distributions(second)
