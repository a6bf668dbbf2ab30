"""Every stage's parameters. An edit runs only the stages after it again."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.ui.forms import RecordForm
from workbench.ui.inspect.model_sets import ModelChooser
from workbench.ui.widgets import button, column, having, row

if TYPE_CHECKING:
    from workbench.ui.inspect.before import BeforeView
    from workbench.ui.window import MainWindow


class ParameterPanel(QWidget):
    def __init__(self, window: MainWindow, before: BeforeView) -> None:
        super().__init__()
        self.session = session = window.session
        self.models = ModelChooser(window)
        self.ridges, self.classify = (
            RecordForm(session.options.ridges),
            RecordForm(session.options.classify, "Classification"),
        )
        self.ridges.edited.connect(
            lambda record: session.set_options(replace(session.options, ridges=record))
        )
        self.classify.edited.connect(
            lambda record: session.set_options(replace(session.options, classify=record))
        )
        self.before = having(
            QCheckBox("Before and after"), toolTip="Show the print under the earlier settings too"
        )
        self.before.toggled.connect(before.set_wanted)
        keep = button("Keep as before", before.keep, "Make the present settings the ones to compare with")
        self.reset = button(
            "Reset", self._reset, "Return to the parameters that the models were trained with"
        )
        parts = (self.models, self.before, row(keep, self.reset, None), self.ridges, self.classify, None)
        self.setLayout(column(*parts, margin=10, spacing=8))
        session.options_changed.connect(self._follow)

    def _reset(self) -> None:
        self.models.use(self.session.options.models)

    def _follow(self) -> None:
        self.ridges.show_record(self.session.options.ridges)
        self.classify.show_record(self.session.options.classify)
