"""The verdict on a print's class, and the settings that decide it. None of them waits for the worker."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.classify import Classification, Decision
from workbench.parameters import settings_of
from workbench.prints import CLASS_NAMES
from workbench.ui.entry import Entry
from workbench.ui.inspect.grid import LikelihoodGrid, percent
from workbench.ui.widgets import choice, choose, column, label, panel, row, slider, tooltip

if TYPE_CHECKING:
    from workbench.ui.inspect.curve import BackoffCurve
    from workbench.ui.window import MainWindow

_STEPS = 1000  # of the slider, to an error of 1
_CHOICES = {"fusion": "Fusion", "priors": "Priors", "backoff": "Back-off rule"}


class VerdictPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.session = window.session
        self.title, self.detail = label(role="title"), label(role="muted")
        self.notes, self.cost = label(role="warning", wrap=True), label(role="muted", wrap=True)
        self.cost.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so the panel does not jump
        self.grid = LikelihoodGrid()
        self.grid.switched.connect(
            lambda name, on: self.session.set_decision(self.session.decision.switched(name, on))
        )
        self.accepted = label()
        self.accepted.setMinimumWidth(self.fontMetrics().horizontalAdvance("10.0%"))
        self.slider = slider(
            "Accepted error", 0, 100, 10, lambda at: self._decide("accepted_error", at / _STEPS)
        )
        self.slider.setToolTip(tooltip(settings_of(Decision)["accepted_error"].help))
        self.curve: BackoffCurve | None = None
        self._curve_place = panel(column())
        self._curve_place.setMinimumHeight(110)
        self._curve_place.setMaximumHeight(260)
        self._verdict: Classification | None = None

        choices = QGridLayout()
        choices.setVerticalSpacing(2)
        self.choices = {}
        for place, (name, title) in enumerate(_CHOICES.items()):
            rule = settings_of(Decision)[name]
            self.choices[name] = choice(
                title, {each: each for each in rule.choices}, partial(self._decide, name)
            )
            self.choices[name].setToolTip(tooltip(rule.help))
            choices.addWidget(label(title, "muted"), 0, place)
            choices.addWidget(self.choices[name], 1, place)
        backoff = row(label("Accepted error"), self.slider, self.accepted)
        layout = column(
            column(self.title, self.detail, spacing=0), self.notes, self.grid, backoff, self.cost, margin=10
        )
        layout.addWidget(self._curve_place, 100)
        layout.addLayout(choices)
        layout.addStretch(1)
        self.setLayout(layout)
        window.after_screen_work(self._add_curve)

    def _add_curve(self) -> None:
        from workbench.ui.inspect.curve import BackoffCurve

        self.curve = BackoffCurve()
        self._curve_place.layout().addWidget(self.curve)  # type: ignore[union-attr]
        self.curve.show_verdict(self._verdict)

    def _decide(self, name: str, value: Any) -> None:
        self.session.set_decision(replace(self.session.decision, **{name: value}))

    def show_entry(self, entry: Entry | None) -> None:
        decision, scheduler = self.session.decision, self.session.scheduler
        self._verdict = verdict = entry.verdict if entry and scheduler.is_listed(entry) else None
        title, detail = headline(verdict) if verdict else _waiting(entry, scheduler.paused)
        self.title.setText(title)
        self.detail.setText(detail)
        self.notes.setText("\n".join(_notes(entry, verdict)))
        self.notes.setVisible(bool(self.notes.text()))
        self.grid.show_verdict(verdict, decision)
        self.cost.setText(_cost(verdict) if verdict else "")
        self.accepted.setText(f"{decision.accepted_error:.1%}")
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(decision.accepted_error * _STEPS))
        for name, box in self.choices.items():
            choose(box, getattr(decision, name))
        if self.curve:
            self.curve.show_verdict(verdict)


def headline(verdict: Classification) -> tuple[str, str]:
    """The class, and how sure it is."""
    if verdict.top is None:
        return "Don't know", "Every class stays in the back-off set"
    count = "" if verdict.ridge_count is None else f", ridge count {verdict.ridge_count}"
    return CLASS_NAMES[
        verdict.top
    ].capitalize(), f"Posterior {percent(verdict.posterior[verdict.top])}%{count}"


def _waiting(entry: Entry | None, paused: bool) -> tuple[str, str]:
    if entry is None:
        return "No print", "Open one with Ctrl+O"
    if entry.error:
        return "No class", ""
    return ("Cancelled", "Press F5 to analyse it") if paused else ("…", "Working on it")


def _notes(entry: Entry | None, verdict: Classification | None) -> list[str]:
    notes = list(verdict.notes if verdict else ())
    if entry and entry.analysis and entry.analysis.tone_reversed:
        notes.append("The ridges are light on dark: tones were reversed for analysis.")
    if entry and entry.skipped:
        notes.append(f"Also in the file, and not read: {', '.join(entry.skipped)}.")
    return [entry.error, *notes] if entry and entry.error else notes


def _cost(verdict: Classification) -> str:
    point = verdict.operating_point
    return (
        f"Searching {', '.join(verdict.backoff)} covers {verdict.searched:.0%} of a database. On test prints "
        f"this setting misses {point.error:.1%}, at efficiency {point.efficiency:.2f}."
    )
