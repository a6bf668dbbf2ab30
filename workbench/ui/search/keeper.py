"""The open gallery, and the jobs that change it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.batch import Outcome, Workers
from workbench.gallery import Enrolled, Gallery, enrol
from workbench.prints import Progress
from workbench.ui.worker import Lane

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_FAILURES_SHOWN = 8


class Keeper(QObject):
    changed = Signal()  # another gallery, or other prints in it

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.gallery: Gallery | None = None
        self.prints: list[Enrolled] = []

    def open(
        self, path: Path, *, create: bool = False, then: Mapping[float | None, Sequence[str]] | None = None
    ) -> None:
        """`then` is enrolled once the gallery is open."""

        def work(_: Progress) -> tuple[Gallery, list[Enrolled]]:
            gallery = Gallery(path, create=create)
            return gallery, gallery.prints()

        def done(opened: tuple[Gallery, list[Enrolled]]) -> None:
            self.gallery = opened[0]
            self.window.settings.set("gallery", str(self.gallery.path))
            self._listed(*opened)
            if then:
                self.enrol(then)

        self.window.worker.submit(work, done, key=self, title="Opening the gallery")

    def _reload(self, gallery: Gallery) -> None:
        self.window.worker.submit(lambda _: gallery.prints(), partial(self._listed, gallery), lane=Lane.LIST)

    def _listed(self, gallery: Gallery, prints: list[Enrolled]) -> None:
        if gallery is self.gallery:
            self.prints = prints
            self.changed.emit()

    def enrol(self, paths: Mapping[float | None, Sequence[str]]) -> None:
        """`paths` holds files and folders under the resolution that the user gave them, or under None."""
        gallery = self.gallery
        assert gallery is not None

        def work(progress: Progress) -> list[Outcome[str]]:
            with Workers() as workers:
                runs = (enrol(gallery, paths[ppi], workers, ppi=ppi, progress=progress) for ppi in paths)
                return [outcome for run in runs for outcome in run]

        def done(outcomes: list[Outcome[str]]) -> None:
            self._reload(gallery)
            counts = Counter(outcome.value or "failed" for outcome in outcomes)
            self.window.notify(f"Enrolment: {', '.join(f'{n:,} {what}' for what, n in counts.items())}.")
            if failures := [f"{each.file}: {each.error}" for each in outcomes if each.error]:
                self.window.show_error(
                    "\n".join([f"Not enrolled: {len(failures):,}.", *failures[:_FAILURES_SHOWN]])
                )

        def failed(message: str) -> None:
            self._reload(gallery)
            self.window.show_error(message)

        cancelled = partial(self._reload_after_batch, gallery)
        self.window.worker.submit(
            work, done, lane=Lane.BATCH, title="Enrolling", failed=failed, cancelled=cancelled
        )

    def _reload_after_batch(self, gallery: Gallery) -> None:
        """A cancelled job may still be writing."""
        self.window.worker.submit(bool, lambda _: self._reload(gallery), lane=Lane.BATCH)

    def remove(self, entries: Sequence[Enrolled]) -> None:
        gallery = self.gallery
        assert gallery is not None

        def done(count: int) -> None:
            self._reload(gallery)
            self.window.notify(f"Removed {count:,} from the gallery. Their files are untouched.")

        self.window.worker.submit(
            lambda _: gallery.remove([entry.id for entry in entries]), done, lane=Lane.LIST
        )
