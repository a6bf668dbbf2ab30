"""What an examiner would wait for. Times are in ms, and end when the result has been painted."""

from time import perf_counter

from PySide6.QtCore import QEvent, QObject

from workbench.ui.bench.driver import running_window, settle, wait_until
from workbench.ui.casework import Casework


class _Frames(QObject):
    """Notes when the widget that it filters has finished each painting."""

    def __init__(self) -> None:
        super().__init__()
        self.ends: list[float] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Paint:
            return False
        watched.event(event)
        self.ends.append(perf_counter())
        return True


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
        canvas, frames = window.active_canvas(), _Frames()
        assert canvas
        canvas.installEventFilter(frames)
        shown, scored = [], []
        for _ in range(edits):
            old, began, frames.ends = compare.comparison, perf_counter(), []
            casework.editor.turn(5)
            wait_until(lambda: frames.ends)
            shown.append(frames.ends[0] - began)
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
