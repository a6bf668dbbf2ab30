"""Opens files, folders and the samples, and remembers what was opened."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

RECENT_COUNT = 10


class Opener:
    def __init__(self, window: MainWindow) -> None:
        self.window = window

    @property
    def recent(self) -> list[str]:
        return self.window.settings.texts("recent", [])

    @property
    def folder(self) -> str:
        """Where file dialogs start."""
        return str(Path(self.recent[0]).parent) if self.recent else ""

    def open(self, paths: Sequence[str | PathLike[str]], ppi: float | None = None) -> None:
        self.window.furnish()
        given = [Path(path).absolute() for path in paths]
        recent = dict.fromkeys([*map(str, given[:RECENT_COUNT]), *self.recent])
        self.window.settings.set("recent", list(recent)[:RECENT_COUNT])
        prints = [path for path in given if not any(opener(path) for opener in self.window.openers)]
        if prints:
            self._find(prints, ppi)

    def open_samples(self) -> None:
        from workbench.synthesis.samples import sample_paths

        self.window.furnish()
        self._find(sample_paths(), None)
        self.window.notify("These samples are synthetic. Drop your own prints anywhere, or press Ctrl+O.")

    def ask_for_files(self) -> None:
        from workbench.formats.kinds import SUFFIXES

        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        kinds = f"Prints and templates ({patterns});;All files (*)"
        options = QFileDialog.Option.HideNameFilterDetails
        paths, _ = QFileDialog.getOpenFileNames(
            self.window, "Open prints", self.folder, kinds, options=options
        )
        self.open(paths)

    def ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self.window, "Open a folder of prints", self.folder):
            self.open([folder])

    def _find(self, paths: list[Path], ppi: float | None) -> None:
        from workbench.formats import find_files

        def show(files: list[str]) -> None:
            if files:
                self.window.choose(self.window.session.add_files(files, ppi)[0])
            else:
                self.window.show_error(f"There are no print files in {paths[0]}.")

        self.window.worker.submit(lambda _: find_files(paths), show, title="Looking for prints")
