"""The selected mark, the tool in hand, and the commands that act on them."""

from math import radians
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.casework import Mark
from workbench.casework.marks import Confidence, Kind
from workbench.ui.casework.binding import Binding
from workbench.ui.entry import Entry

_OTHER_KIND: dict[Kind, Kind] = {
    "ending": "bifurcation",
    "bifurcation": "minutia",
    "minutia": "ending",
    "core": "delta",
    "delta": "core",
}


class Editor(QObject):
    changed = Signal()

    def __init__(self, binding: Binding) -> None:
        super().__init__(binding)
        self.binding = binding
        self.tool = "pan"
        self.confidence: Confidence = "green"  # of the next new mark
        self.selection: dict[Entry, int] = {}  # a mark's id on each print
        self.preview: tuple[Entry, Mark] | None = None  # a mark in the middle of a drag

    def selected(self, entry: Entry | None) -> Mark | None:
        id = self.selection.get(entry) if entry else None
        return next((mark for mark in self.binding.marks(entry) if mark.id == id), None) if id else None

    def select(self, entry: Entry, mark: Mark | None, alone: bool = True) -> None:
        others = {} if alone else {each: id for each, id in self.selection.items() if each is not entry}
        self.selection = others | ({entry: mark.id} if mark else {})
        self.changed.emit()

    def show_preview(self, entry: Entry, mark: Mark) -> None:
        self.preview = entry, mark
        self.changed.emit()

    def reset(self, keep_selection: bool = False) -> None:
        self.selection, self.preview = self.selection if keep_selection else {}, None
        self.changed.emit()

    def shown_marks(self, entry: Entry) -> list[Mark]:
        marks = list(self.binding.marks(entry))
        if self.preview and self.preview[0] is entry:
            moving = self.preview[1]
            marks = [*(mark for mark in marks if mark.id != moving.id), moving]
        return marks

    def add(self, entry: Entry, mark: Mark) -> None:
        def work() -> None:
            self.select(entry, self.binding.desk.add_mark(self.binding.editable(entry), mark))

        self.preview = None
        self.binding.attempt(work)

    def change(self, entry: Entry, mark: Mark, **changes: Any) -> None:
        """The change is drawn before it is saved, so a slow disk does not hold it up."""
        self.show_preview(entry, mark.changed(**changes))
        for canvas in (each for each in self.binding.window.canvases if each.entry is entry):
            canvas.repaint()
        self.preview = None
        self.binding.attempt(
            lambda: self.binding.desk.change_mark(self.binding.editable(entry), mark, **changes)
        )

    # Commands, for the selected mark of the print in view

    def _target(self, quiet: bool = False) -> tuple[Entry, Mark] | None:
        window = self.binding.window
        for entry in (canvas.entry for canvas in window.canvases if canvas.isVisibleTo(window)):
            if entry and (mark := self.selected(entry)):
                return entry, mark
        if not quiet:
            window.notify("Select a mark first: press V and click it, or press N.")
        return None

    def turn(self, degrees: float) -> None:
        if target := self._target():
            self.change(*target, angle=target[1].angle + radians(degrees))

    def retype(self) -> None:
        if target := self._target():
            self.change(*target, kind=_OTHER_KIND[target[1].kind])

    def set_confidence(self, confidence: Confidence) -> None:
        self.confidence = confidence
        if target := self._target(quiet=True):
            self.change(*target, confidence=confidence)
        self.changed.emit()

    def delete(self) -> None:
        if target := self._target():
            entry, mark = target
            self.binding.attempt(lambda: self.binding.desk.delete_marks(self.binding.editable(entry), [mark]))

    def step(self, offset: int) -> None:
        """Select the next mark down the print, or the one before."""
        canvas = self.binding.window.active_canvas()
        entry = canvas.entry if canvas else None
        if (
            canvas
            and entry
            and (marks := sorted(self.binding.marks(entry), key=lambda mark: (mark.y, mark.x)))
        ):
            old = self.selected(entry)
            mark = marks[(marks.index(old) + offset) % len(marks) if old else min(offset, 0)]
            self.select(entry, mark, alone=self.tool != "pair")
            canvas.setFocus()
            if not canvas.rect().contains(canvas.to_screen(mark.xy).toPoint()):
                canvas.centre_on(mark.xy)
            self.binding.window.notify(f"Selected {mark.origin} {mark}")
