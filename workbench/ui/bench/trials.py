"""What a user would wait for. Times are in ms, and end when the result has been painted."""

import math
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from time import perf_counter, time

from PySide6.QtCore import Qt, QTimer

from workbench.ui.bench.driver import has_verdict, paint, running_window, settle, wait_until
from workbench.ui.window import MainWindow


def start(settings: str) -> dict[str, float]:
    """The clock times, in seconds, of a start on the samples."""
    with running_window(settings) as window:
        paint()
        moments = {"shown": time()}
        wait_until(lambda: window.session.current and window.session.current.print)
        moments["usable"] = time()
        wait_until(lambda: has_verdict(window))
        return moments | {"verdict": time()}


def interact(settings: str, files: list[str], fine: str, frames: int) -> dict[str, float]:
    """Open `files` one by one, then pan, zoom and drag sliders on the 1000 ppi print `fine`."""
    from workbench.layers import LAYERS

    with running_window(settings) as window:
        settle(window)
        overlay, verdict = map(median, zip(*(_open(window, file) for file in files), strict=True))
        _open(window, fine)
        inspect = window.workspace("inspect")
        inspect.show_layers(layer.name for layer in LAYERS)
        canvas, (x, y) = inspect.canvas, inspect.canvas.viewport.centre

        def move(step: int) -> None:
            canvas.zoom_by(1.06 if step % 60 < 30 else 1 / 1.06)
            canvas.centre_on((x + 200 * math.sin(step / 9), y + 200 * math.cos(step / 13)))

        times = {"overlay": overlay, "verdict": verdict, "frame": _slow_frame(window, move, frames)}
        slider = inspect.verdict.slider
        times["back-off"] = _slow_frame(window, lambda step: slider.setValue(11 + step % 80), frames)
        window.compare(window.session.entry_for(files[0]), window.session.current)
        line = window.workspace("compare").cascade.first.lines["high"]
        times["threshold"] = _slow_frame(window, lambda step: line.setValue(0.5 + step % 80 / 200), frames)
        return times


def _open(window: MainWindow, file: str) -> tuple[float, float]:
    """To the first overlay, and to the verdict."""
    window.session.close(window.session.entries)
    settle(window)
    canvas, began = window.workspace("inspect").canvas, perf_counter()
    window.open_paths([file])
    wait_until(lambda: canvas.shapes("skeleton") or has_verdict(window))
    overlay = perf_counter()
    wait_until(lambda: has_verdict(window))
    return 1000 * (overlay - began), 1000 * (perf_counter() - began)


def _slow_frame(window: MainWindow, change: Callable[[int], object], frames: int) -> float:
    """The 95th percentile of the time from a change to its frame."""
    settle(window)
    times = []
    for step in range(frames):
        began = perf_counter()
        change(step)
        paint()
        times.append(1000 * (perf_counter() - began))
    return sorted(times)[int(0.95 * frames)]


def crowd(settings: str, batch: str, crowded: str) -> dict[str, float | None]:
    """Analyse every print of the folder `batch`, then list the folder `crowded`."""
    from workbench.evaluation.bench.child import peak_megabytes

    with running_window(settings, [batch]) as window:
        session = window.session
        settle(window)
        ticks = [perf_counter()]
        timer = QTimer(window, interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(perf_counter()))
        timer.start()
        session.analyse_all()
        wait_until(lambda: not session.scheduler.backlog)
        timer.stop()
        stall = max(later - earlier for earlier, later in pairwise([*ticks, perf_counter()]))
        megabytes = peak_megabytes()

        session.close(session.entries)
        began = perf_counter()
        window.open_paths([crowded])
        wait_until(lambda: session.entries)
        window.prints.scrollToBottom()
        paint()
        return {"stall": 1000 * stall, "megabytes": megabytes, "listed": 1000 * (perf_counter() - began)}
