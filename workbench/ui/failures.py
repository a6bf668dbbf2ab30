"""Tells the user of errors without stopping the window, and logs the unexpected ones."""

import traceback
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench import __version__
from workbench.errors import WorkbenchError

_LOG_LIMIT = 1_000_000  # bytes, after which the log starts afresh


class Failures:
    """One message box at a time, however many errors arrive."""

    def __init__(self, window: QWidget, log: Path) -> None:
        self.log = log
        self.box: QMessageBox | None = None
        self._window = window

    def show(self, text: str) -> None:
        if self.box is None:
            self.box = QMessageBox(QMessageBox.Icon.Warning, "Fingerprint Workbench", "", parent=self._window)
            self.box.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setText(text)
        self.box.open()

    def report(self, error: BaseException) -> None:
        """Show and log an error that the program did not expect."""
        if isinstance(error, WorkbenchError):  # such as a damaged model, met outside the worker
            self.show(str(error))
            return
        try:
            self._write(error)
            where = f"The details are in {self.log}, which holds no print."
        except OSError as refusal:
            where = f"The log could not be written: {refusal}"
        summary = f"{type(error).__name__}: {str(error)[:300]}"
        self.show(f"Something went wrong. Your prints and your work are still open.\n\n{summary}\n\n{where}")

    def _write(self, error: BaseException) -> None:
        """Log the kind of error and its stack. Its message is left out: it may quote pixels or names."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        full = self.log.exists() and self.log.stat().st_size > _LOG_LIMIT
        with self.log.open("w" if full else "a", encoding="utf-8") as file:
            print(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, version {__version__}", file=file)
            traceback.print_tb(error.__traceback__, file=file)
            print(f"{type(error).__name__}\n", file=file)
