"""The status bar: messages, progress with cancel, the cursor, and the resolution with its source."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from workbench.ui.entry import Entry
from workbench.ui.session import Session
from workbench.ui.widgets import ElidedLabel, having, label
from workbench.ui.worker import Job, Lane

if TYPE_CHECKING:
    from workbench.ridges.records import Resolution
    from workbench.ui.compiling import CompileWatch

_SOURCES = {
    "user": "set by you",
    "file": "from the file",
    "estimated": "estimated from the ridges",
    "assumed": "assumed",
}


def resolution_text(resolution: Resolution) -> str:
    vertical = f" by {resolution.ppi_y:.0f}" if round(resolution.ppi_y) != round(resolution.ppi) else ""
    overruled = f"; the file's {resolution.overruled:.0f} does not fit them" if resolution.overruled else ""
    return f"{resolution.ppi:.0f}{vertical} ppi, {_SOURCES[resolution.source]}{overruled}"


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.session = session
        self.message, self.activity = ElidedLabel(), ElidedLabel("muted")
        self.position, self.resolution = label(role="muted"), label(role="muted")
        self.progress = having(QProgressBar(), textVisible=False, accessibleName="Progress")
        self.progress.setFixedSize(130, 6)
        self.cancel_button = having(QToolButton(), text="Cancel", toolTip="Stop the running work (Ctrl+.)")
        self.cancel_button.clicked.connect(self.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.setMinimumHeight(self.cancel_button.sizeHint().height() + 6)
        self.addWidget(self.message, 1)
        for widget in (self.activity, self.progress, self.cancel_button, self.position, self.resolution):
            self.addPermanentWidget(widget)
            widget.setContentsMargins(6, 0, 6, 0)

        self.compiling: CompileWatch | None = None  # set once numba has loaded
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self.message.clear)
        self._poll = QTimer(self, interval=100)  # quicker jobs never flash a bar
        self._poll.timeout.connect(self.show_progress)
        session.worker.jobs_changed.connect(self._watch)
        self.show_progress()

    def notify(self, text: str) -> None:
        self.message.setText(text)
        self._fade.start()

    def show_print(self, entry: Entry | None, xy: tuple[float, float] | None) -> None:
        resolution = entry.resolution if entry else None
        text = f"x {xy[0]:.0f}, y {xy[1]:.0f} px" if xy else ""
        if xy and resolution:
            from workbench.layers.geometry import MM_PER_INCH

            x, y = xy[0] / resolution.ppi * MM_PER_INCH, xy[1] / resolution.ppi_y * MM_PER_INCH
            text += f"  ({x:.2f}, {y:.2f} mm)"
        self.position.setText(text)
        self.resolution.setText(resolution_text(resolution) if resolution else "")

    def cancel(self) -> None:
        """Stop the work that the bar shows."""
        if job := self._shown_job():
            job.cancel()
        else:
            self.session.scheduler.backlog.clear()
        self.show_progress()

    def _watch(self) -> None:
        if not self._poll.isActive():
            self._poll.start()

    def _shown_job(self) -> Job | None:
        """A long run keeps the bar while the user browses, so that Cancel means one thing."""
        titled = (job for job in self.session.worker.jobs if job.title)
        return min(titled, key=lambda job: job.lane is not Lane.BATCH, default=None)

    def show_progress(self) -> None:
        job, scheduler = self._shown_job(), self.session.scheduler
        text, share = "", 0.0
        if job:
            text, share = (f"{job.title}: {job.what}" if job.what else job.title), job.share
        elif scheduler.backlog and not scheduler.paused:
            done = scheduler.backlog_total - len(scheduler.backlog)
            text, share = f"Analysed {done:,} of {scheduler.backlog_total:,}", done / scheduler.backlog_total
        if job and self.compiling and self.compiling.depth:
            text, share = (
                f"First use: compiling kernel {self.compiling.finished + 1}. Later starts skip this",
                0.0,
            )
        self.activity.setText(text)
        self.progress.setRange(0, 0 if text and not share else 1000)
        self.progress.setValue(round(1000 * share))
        for widget in (self.activity, self.progress, self.cancel_button):
            widget.setVisible(bool(text))
        if not self.session.worker.jobs:
            self._poll.stop()
