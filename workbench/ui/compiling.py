"""Hears when numba compiles a kernel, which happens on the first start and needs explaining."""

from numba.core import event


class CompileWatch(event.Listener):
    """The compiling thread writes its fields, and the status bar reads them."""

    def __init__(self) -> None:
        self.depth = 0  # above 0 while a kernel compiles
        self.finished = 0

    def on_start(self, _: event.Event) -> None:
        self.depth += 1

    def on_end(self, ended: event.Event) -> None:
        self.depth -= 1
        self.finished += ended.data["dispatcher"].py_func.__module__.startswith("workbench")


WATCH = CompileWatch()
event.register("numba:compile", WATCH)
