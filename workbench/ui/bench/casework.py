"""What an examiner would wait for. Times are in ms, and end when the result has been painted."""

from time import perf_counter

from PySide6.QtCore import QCoreApplication

from workbench.ui.bench.driver import running_window, settle, wait_until
from workbench.ui.casework import Casework


def work(settings: str, case: str, edits: int) -> dict[str, float]:
    """Open the case, then turn a mark of its first comparison `edits` times."""
    with running_window(settings) as window:
        settle(window)
        window.settings.set("examiner", "Examiner A")
        began, session = perf_counter(), window.session
        window.open_paths([case])
        wait_until(lambda: session.current and session.current.print)
        opened = perf_counter() - began

        window.show_workspace("compare")
        compare, casework = window.workspace("compare"), window.findChild(Casework)
        assert casework
        casework.toolbox.take("select")
        settle(window)
        casework.editor.step(1)
        shown, scored = [], []
        for _ in range(edits):
            old, began = compare.comparison, perf_counter()
            casework.editor.turn(5)
            QCoreApplication.sendPostedEvents()  # the frame, which the event loop draws before any timer
            shown.append(perf_counter() - began)
            wait_until(lambda old=old: compare.comparison not in (None, old))  # type: ignore[misc]
            scored.append(perf_counter() - began)
            wait_until(lambda: not window.worker.jobs)
        window.close()
        slow = int(0.95 * edits)
        return {
            "open": 1000 * opened,
            "edit": 1000 * sorted(shown)[slow],
            "score": 1000 * sorted(scored)[slow],
        }
