"""The real window, driven in child processes by `workbench.ui.bench`."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

from workbench.evaluation.bench.child import in_child
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.inputs import filled_folder, write_print


def measure(context: Context) -> Iterator[Figure]:
    for done, part in enumerate((_starts, _interaction, _crowds)):
        context.progress("Driving the window", done / 3)
        yield from part(context)


def _trial(context: Context, name: str, *arguments: Any, **env: str) -> Any:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        env["QT_QPA_PLATFORM"] = "offscreen"
    settings = tempfile.mkdtemp(dir=context.folder)
    return in_child(f"workbench.ui.bench.trials:{name}", settings, *arguments, env=env)


def _starts(context: Context) -> Iterator[Figure]:
    def start(**env: str) -> dict[str, float]:
        began = time.time()
        return {name: moment - began for name, moment in _trial(context, "start", **env).items()}

    starts = [start() for _ in range(1 if context.quick else 6)][-5:]  # the first warms the caches
    shown, usable, verdict = (
        median(each[name] for each in starts) for name in ("shown", "usable", "verdict")
    )
    note = f"the first sample shows; window at {shown:.2f} s, verdict at {verdict:.2f} s"
    yield Figure("start to usable window, warm", usable, "s", 2, 0.8, note=note)
    if not context.quick:
        first = start(NUMBA_CACHE_DIR=str(context.folder / "kernels-of-the-window"))
        yield Figure("first start after install, to the verdict", first["verdict"], "s", 45, 10)


def _interaction(context: Context) -> Iterator[Figure]:
    fine = write_print(context.folder / "1000-ppi.png", 0, ppi=1000)
    times = _trial(context, "interact", context.rolled[:11], fine, 3 if context.quick else 180)
    yield Figure("opening a rolled print, to first overlay", times["overlay"], "ms", 120, 40, note="median")
    yield Figure("opening a rolled print, to the verdict", times["verdict"], "ms", 200, 80, note="median")
    for name, key in (
        ("pan and zoom, all layers, 1000 ppi", "frame"),
        ("back-off slider to repaint", "back-off"),
        ("cascade threshold to repaint", "threshold"),
    ):
        yield Figure(name, times[key], "ms", 33, 16, note="95th percentile")


def _crowds(context: Context) -> Iterator[Figure]:
    opened, listed = (4, 20) if context.quick else (500, 5000)
    found = _trial(context, "crowd", filled_folder(context, opened), filled_folder(context, listed))
    yield Figure("longest stall during a batch", found["stall"], "ms", 100, 30, note=f"of {opened} prints")
    yield Figure(f"memory with {opened} prints open and analysed", found["megabytes"], "MB", 1000, 500)
    yield Figure(f"folder of {listed:,} prints listed and scrolled", found["listed"] / 1000, "s", 2, 0.5)
