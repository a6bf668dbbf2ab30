"""Starts and ends the Qt application."""

import builtins
import gc
import os
import signal
import sys
from collections.abc import Sequence
from os import PathLike

from PySide6.QtCore import QMessageLogContext, QObject, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from workbench.ui import LIBRARY_ADVICE
from workbench.ui.settings import Settings
from workbench.ui.window import TITLE, MainWindow

_NO_DISPLAY = (
    "The window cannot open: there is no display to show it on.\n"
    "Start it from a desktop session, or connect with `ssh -X`.\n"
    "The batch commands need no window: see `workbench --help`."
)


def run(paths: Sequence[str | PathLike[str]], ppi: float | None) -> int:
    """Show the window until the user closes it."""
    application = create_application()
    window = MainWindow(Settings())
    sys.excepthook = lambda kind, error, trace: window.failures.report(error)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    window.show()
    window.start(paths, ppi)
    status = application.exec()
    if not window.worker.join(timeout=1.0):
        # A kernel is still compiling and cannot be interrupted. Finalising Python under it may abort.
        sys.stdout.flush()
        os._exit(status)
    return status


def create_application() -> QApplication:
    """The application, or an exit with advice where Qt would abort."""
    complaints: list[str] = []

    def explain(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        complaints.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(_advice(complaints), file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(explain)
    application = QApplication(["workbench"])
    qInstallMessageHandler(None)
    application.setApplicationName(TITLE)
    # PySide hooks `import` to read each new module's source, for a naming option that we do not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    sys.setswitchinterval(0.001)  # the GUI thread waits this long for the GIL after each call into Qt
    GuiThreadCollector(application)
    return application


def _advice(complaints: list[str]) -> str:
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not has_display or any("could not connect to display" in text for text in complaints):
        return _NO_DISPLAY
    return f"The window cannot open. Qt says: {complaints[0]}\n{LIBRARY_ADVICE}"


class GuiThreadCollector(QTimer):
    """Collects garbage on the GUI thread only: a Qt object freed on a worker thread crashes the process."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=250)
        gc.disable()
        self._modules = 0
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        if len(sys.modules) != self._modules:
            self._modules = len(sys.modules)
            gc.freeze()  # a library's objects stay for good, and visiting them all would stall the window
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
