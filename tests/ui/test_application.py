"""The whole process: how it starts, and how it ends."""

import os
import subprocess
import sys

import pytest

CLOSE_MID_JOB = """
import sys, threading, time
from PySide6.QtCore import QTimer
from workbench.ui import launch, window

def start(self, paths, ppi):
    assert not {"numpy", "numba", "pyqtgraph"} & set(sys.modules), "the window waited for a heavy import"
    started = threading.Event()
    def work(progress):
        started.set()
        while True:
            %s
    self.worker.submit(work, print)
    started.wait()
    QTimer.singleShot(0, self.close)

window.MainWindow.start = start
sys.exit(launch())
"""


def run(code, **environment):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    inherited = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, "-c", code], env=inherited | environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("step", ["progress('', 0)", "time.sleep(1)"], ids=["cancellable", "deaf to cancel"])
def test_closing_in_the_middle_of_a_job_exits_cleanly(step):
    result = run(CLOSE_MID_JOB % step)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_gives_advice_and_no_abort():
    result = run("import sys, workbench.ui; sys.exit(workbench.ui.launch())", QT_QPA_PLATFORM="xcb")
    assert result.returncode == 1
    assert "no display" in result.stderr


def test_a_missing_qt_library_gives_the_install_line():
    result = run(
        "import sys, workbench.ui; sys.modules['PySide6.QtWidgets'] = None; sys.exit(workbench.ui.launch())"
    )
    assert result.returncode == 1
    assert "apt install" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_libraries_that_load_on_the_worker_import_no_qt():
    result = run(
        "import importlib, sys; from workbench.ui.registry import LIBRARIES; "
        "list(map(importlib.import_module, LIBRARIES)); sys.exit('PySide6' in sys.modules)"
    )
    assert result.returncode == 0, result.stderr
