"""Starts the real window as `workbench` does, and waits for what it paints."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

from workbench.errors import WorkbenchError
from workbench.ui.application import create_application
from workbench.ui.settings import Settings
from workbench.ui.window import MainWindow

_PATIENCE = 150  # seconds


@contextmanager
def running_window(settings: str, paths: Sequence[str] = ()) -> Iterator[MainWindow]:
    create_application()
    window = MainWindow(Settings(Path(settings)))
    window.resize(1366, 768)
    window.show()
    window.start(paths)
    try:
        yield window
    finally:
        window.worker.join(_PATIENCE)


def paint() -> None:
    """Draw what has changed, as the event loop would next."""
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents()


def wait_until(condition: Callable[[], object]) -> None:
    """Run the event loop until `condition` holds and that state is painted."""
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise WorkbenchError("The window did not reach the state that the bench waits for.")
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    paint()


def settle(window: MainWindow) -> None:
    """Wait until the worker has nothing left, and the canvases have come to rest."""
    busy = True
    while busy:
        wait_until(lambda: not window.worker.jobs)
        pause = QEventLoop()
        QTimer.singleShot(150, pause.quit)
        pause.exec()
        busy = bool(window.worker.jobs)


def has_verdict(window: MainWindow) -> bool:
    entry = window.session.current
    if entry and entry.error:
        raise WorkbenchError(f"{entry.name}: {entry.error}")
    return bool(entry and entry.scores)
