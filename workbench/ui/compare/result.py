"""What the cascade made of this pair, and the switches for what the canvases show."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.match import Comparison, odds_text
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.controls import fade_slider
from workbench.ui.compare.measured import OVERLAYS
from workbench.ui.compare.terms import TermBars
from workbench.ui.legend import Legend
from workbench.ui.widgets import column, label, row


class ResultPanel(QWidget):
    overlays_changed = Signal()

    def __init__(self, canvases: Sequence[Canvas]) -> None:
        super().__init__()
        self.title, self.odds, self.route = (
            label(role="title"),
            label(wrap=True),
            label(role="muted", wrap=True),
        )
        heading = "Terms of the score, in log odds: + is better than a typical impostor pair"
        self.terms_heading, self.terms = label(heading, "heading", wrap=True), TermBars()
        self.switches: dict[str, QCheckBox] = {}
        overlays = column(spacing=3)
        for name, (title, keys) in reversed(OVERLAYS.items()):
            switch, legend = QCheckBox(title), Legend(keys)
            self.switches[name] = switch
            legend.hide()
            switch.toggled.connect(legend.setVisible)
            switch.toggled.connect(self.overlays_changed)
            overlays.addWidget(switch)
            overlays.addWidget(legend)
        self.fade = fade_slider(canvases)
        overlays.addLayout(row(label("Fade", "muted"), self.fade))
        self.setLayout(
            column(
                self.title, self.odds, self.route, overlays, self.terms_heading, self.terms, None, margin=10
            )
        )
        for name in ("triangles", "unpaired"):
            self.switches[name].setChecked(True)

    def show_comparison(self, comparison: Comparison) -> None:
        stage = "" if comparison.decision == "no value" else f" at stage {comparison.stage}"
        self.title.setText(comparison.decision.capitalize() + stage)
        odds = (
            "This is not a rejection."
            if comparison.fmr is None
            else f"Chance of a score this high from different fingers: {odds_text(comparison.fmr)}."
        )
        self.odds.setText(odds)
        mo = "" if comparison.mo is None else f" Mo is {comparison.mo:.3f}."
        self.route.setText(f"{len(comparison.evidence.pairs)} minutiae are paired. {comparison.reason}{mo}")
        self.terms.show_terms(comparison.evidence.terms)
        self.terms_heading.setVisible(bool(comparison.evidence.terms))

    def show_message(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.odds.setText(advice)
        self.route.clear()
        self.terms.show_terms(())
        self.terms_heading.hide()
