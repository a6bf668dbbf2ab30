"""The current print under earlier settings, beside the main canvas and moving with it."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.prints import Progress
from workbench.ui import steps
from workbench.ui.canvas import Canvas
from workbench.ui.entry import Entry
from workbench.ui.inspect.scene import Scene
from workbench.ui.inspect.stages import Stage
from workbench.ui.inspect.verdict import headline

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class BeforeView(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow, after: Canvas) -> None:
        super().__init__(after)
        self.session, self.worker, self.after = window.session, window.worker, after
        self.canvas = Canvas()
        self.canvas.hide()
        self.options = self.session.options
        self._scene = Scene(self.canvas, self.worker)
        self._wanted = self._leading = False
        self._earlier: Entry | None = None  # a private copy of the entry, which the session does not list
        self._source: tuple[object, ...] = ()
        after.view_changed.connect(self._follow_after)
        after.adjusted.connect(self._follow_after)
        self.canvas.view_changed.connect(self._lead_after)

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self.canvas.setVisible(wanted)
        self.changed.emit()

    def keep(self) -> None:
        self.options = self.session.options
        self.changed.emit()

    def show(self, entry: Entry | None, opacities: dict[str, float], stage: Stage) -> None:
        entry = entry if self._wanted and entry and entry.print else None
        source = (
            entry,
            self.options,
            entry and (entry.ppi, entry.preparation, entry.minutiae, entry.singular_points),
        )
        if source != self._source:
            self._source, self._earlier = source, None
            self.worker.drop(self)
            if entry:
                self._compute(copy(entry))
        if self._earlier:
            self._earlier.decision = self.session.decision
        self._leading = True
        self._scene.show(self._earlier, opacities, stage)
        self._leading = False
        self._follow_after()
        self.canvas.set_notice("before", _summary("Before", self._earlier))
        self.after.set_notice("after", _summary("After", entry))

    def _compute(self, earlier: Entry) -> None:
        options = self.options

        def work(progress: Progress) -> None:
            earlier.forget_scores()
            earlier.machine_analysis = steps.find_ridges(earlier, options, progress)
            earlier.analysis = steps.corrected(earlier)
            earlier.scores = steps.score_classes(earlier, options, progress)

        def finish(error: str | None) -> None:
            if error:
                earlier.forget_results()
            earlier.error, self._earlier = error or "", earlier
            self.changed.emit()

        self.worker.submit(work, finish, key=self, title="Analysing with the earlier settings", failed=finish)

    def _follow_after(self) -> None:
        if self._wanted and not self._leading:
            self._leading = True
            self.canvas.set_adjustments(self.after.adjustments)
            self.canvas.set_viewport(self.after.viewport)
            self._leading = False

    def _lead_after(self) -> None:
        if self._wanted and not self._leading:
            self._leading = True
            self.after.set_viewport(self.canvas.viewport, self.canvas.fitted)
            self._leading = False


def _summary(moment: str, entry: Entry | None) -> str:
    if entry is None or entry.analysis is None:
        return ""
    verdict = entry.classification
    pattern = "\n" + ". ".join(headline(verdict)) if verdict else ""
    count, quality = len(entry.analysis.minutiae), 100 * entry.analysis.quality
    return f"{moment}: {count} minutiae, quality {quality:.0f}{pattern}"
