import gc

import pytest
from PySide6.QtCore import QEvent

from workbench.synthesis.samples import sample_path
from workbench.ui.settings import Settings
from workbench.ui.window import MainWindow

PATIENCE = 300_000  # ms: the first test may have to compile every kernel


@pytest.fixture
def make_window(qapp, tmp_path):
    """Builds windows that share one settings folder. No window may leave a thread or an unexpected error."""
    windows, crashes = [], []

    def make():
        window = MainWindow(Settings(tmp_path / "settings"))
        window.worker.crashed.connect(crashes.append)
        windows.append(window)
        window.resize(1366, 740)
        window.show()
        window.furnish()
        window.activateWindow()
        qapp.processEvents()
        return window

    gc.disable()  # as in the application, no collection may run on a worker thread
    yield make
    for window in windows:
        window.close_guards.clear()
        window.close()
        assert window.worker.join(PATIENCE / 1000)
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    if crashes:
        raise crashes[0]


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def settle(qapp, qtbot):
    """Waits until no window's worker has anything left to do."""

    def idle():
        qapp.processEvents()
        qapp.processEvents()
        return not any(each.worker.jobs for each in qapp.topLevelWidgets() if isinstance(each, MainWindow))

    return lambda: qtbot.waitUntil(idle, timeout=PATIENCE)


@pytest.fixture
def open_samples(window, settle):
    """Opens samples named by class and impression, such as "L1", and gives their entries."""

    def open_(*names):
        entries = window.session.add_files(str(sample_path(name[0], int(name[1]))) for name in names)
        settle()
        return entries

    return open_
