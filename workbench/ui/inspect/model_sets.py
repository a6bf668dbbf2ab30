"""Switches between model sets, and trains one on the user's own folder."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from workbench.classify import ModelSet, model_set
from workbench.errors import WorkbenchError
from workbench.prints import Progress
from workbench.ui.options import Options
from workbench.ui.widgets import button, choice, choose, column, label, row
from workbench.ui.worker import Lane

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class ModelChooser(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main = window
        self.sets = choice("Model set", {}, lambda folder: self.use(Path(folder) if folder else None))
        self.sets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        load = button("Load…", self.ask_to_load, "Use the model set in a folder")
        train = button("Train…", self.ask_to_train, "Train a model set on your own labelled prints")
        line = row(self.sets, load, train)
        line.setStretch(0, 1)
        self.setLayout(column(label("Model set", "heading"), line, spacing=4))
        window.session.options_changed.connect(self._list_sets)
        self._list_sets()

    def _list_sets(self) -> None:
        self.sets.clear()
        self.sets.addItem("Shipped", "")
        for folder in self.main.settings.texts("model sets", []):
            self.sets.addItem(Path(folder).name, folder)
        choose(self.sets, str(self.main.session.options.models or ""))

    def use(self, folder: Path | None) -> None:
        """Switch to a model set, and to the parameters that it was trained with."""

        def switch(trained: ModelSet) -> None:
            if folder:
                known = dict.fromkeys([*self.main.settings.texts("model sets", []), str(folder)])
                self.main.settings.set("model sets", list(known))
            self.main.session.set_options(Options(trained.ridge_parameters, trained.parameters, folder))

        def refuse(message: str) -> None:
            self._list_sets()
            self.main.show_error(message)

        self.main.worker.submit(lambda _: model_set(folder), switch, key=self, failed=refuse)

    def ask_to_load(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder of a model set"):
            self.use(Path(folder))

    def ask_to_train(self) -> None:
        data = QFileDialog.getExistingDirectory(self, "Labelled prints: labels.csv, or one folder a class")
        if data and (out := QFileDialog.getExistingDirectory(self, "An empty folder for the new model set")):
            self.train(Path(data), Path(out))

    def train(self, data: Path, out: Path) -> None:
        """Train with the parameters in force, then switch to the result."""
        options = self.main.session.options

        def work(progress: Progress) -> dict[str, Any]:
            if out.exists() and any(out.iterdir()):
                raise WorkbenchError(
                    f"{out} is not empty. Choose an empty folder, so that nothing is replaced."
                )
            try:
                from workbench.evaluation.training.classifiers import train_classifiers

                return train_classifiers(
                    data, out, progress=progress, parameters=options.classify, ridge_parameters=options.ridges
                )
            except ModuleNotFoundError as error:
                advice = 'pip install "fingerprint-workbench[train]"'
                raise WorkbenchError(f"Training needs {error.name}. Install it with: {advice}") from error

        def finish(figures: dict[str, Any]) -> None:
            self.use(out)
            self.main.notify(f"Trained the model set {out}, which is now in use.")
            if skipped := [f"{file}: {reason}" for file, reason in figures["skipped"].items()]:
                self.main.show_error("\n".join([f"Training left out {len(skipped)} files.", *skipped[:10]]))

        self.main.worker.submit(work, finish, lane=Lane.BATCH, title="Training")
