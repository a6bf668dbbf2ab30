"""Processes that take work off the threads of a long batch.

About a quarter of an analysis holds the GIL, so threads alone cannot fill the cores. Each process here reads
calls from a pipe and ends when the pipe closes. Unlike `multiprocessing`'s pools, that leaves nothing behind
after Ctrl-C or a kill, and never runs the user's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SERVE = "from workbench.batch.processes import serve; serve()"


class Processes:
    def __init__(self) -> None:
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def start(self, count: int) -> None:
        """Have at least `count`."""
        while len(self._all) < count:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            self._all.append(process)
            self._idle.put(process)

    def call(self, function: Callable[[T], R], item: T) -> R:
        """In an idle process, else on this thread. If a process fails, it is dropped and we take over."""
        with suppress(Empty, OSError, EOFError, ValueError, pickle.UnpicklingError):
            process = self._idle.get_nowait()
            process.stdin.write(pickle.dumps((function, item)))
            process.stdin.flush()
            result: R = pickle.load(process.stdout)
            self._idle.put(process)
            return result
        return function(item)

    def stop(self) -> None:
        for process in self._all:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    from workbench.batch.workers import hold_libraries_to_one_thread

    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the pipe
    hold_libraries_to_one_thread()
    while True:  # until the end of the input raises
        function, item = pickle.load(sys.stdin.buffer)
        results.write(pickle.dumps(function(item)))
        results.flush()
