"""One open print, and what is known of it so far. No Qt, and no heavy import until there are results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.classify import Classification, Decision, Scores
    from workbench.prints import Array, Minutiae, Print, SingularPoint
    from workbench.ridges.records import Analysis, Resolution
    from workbench.ui.canvas import Adjustments
    from workbench.ui.options import Options


def file_stamp(path: str) -> tuple[int, int] | None:
    """Changes when the file is written."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(eq=False, repr=False)
class Entry:
    """Read it anywhere on the GUI thread. Change it through the `Session`."""

    name: str
    load: Callable[[], Print] | None = None  # runs on the worker; None reads `path`
    path: str = ""
    index: int = 0  # among the prints of its file
    finger: int | None = None  # from 1, where the image holds several
    unopened: bool = False  # the file's other prints join the list when it is first read

    # What the user set.
    ppi: float | None = None
    preparation: Callable[[Print], Print] | None = None
    minutiae: Minutiae | None = None
    singular_points: tuple[SingularPoint, ...] | None = None
    adjustments: Adjustments | None = None

    # Large results. They are None until computed, and again once memory is needed for other prints.
    print: Print | None = None
    machine_analysis: Analysis | None = None
    analysis: Analysis | None = None  # with the user's corrections
    scores: Scores | None = None

    # Small results, which stay.
    error: str = ""
    failed_step: int = 0  # the scheduler's step that gave the error; earlier ones can be done again
    stamp: tuple[int, int] | None = None  # of its file when it was read
    skipped: tuple[str, ...] = ()  # records of its file that are not read
    thumbnail: Array | None = None
    resolution: Resolution | None = None
    quality: float | None = None
    template_size: int | None = None  # its minutiae, if it has no image
    lean_scores: Scores | None = None  # without features and evidence
    scored_with: Options | None = None
    decision: Decision | None = None
    _verdict: Classification | None = field(default=None, init=False)

    @property
    def verdict(self) -> Classification | None:
        """The class under the session's present decision settings. It may lack its evidence."""
        scores, known = self.scores or self.lean_scores, self._verdict
        if scores is None or self.decision is None:
            return None
        if known is None or known.scores is not scores or known.decision != self.decision:
            from workbench.classify import decide

            self._verdict = decide(scores, self.decision)
        return self._verdict

    @property
    def classification(self) -> Classification | None:
        """The verdict, while its evidence is in memory."""
        return self.verdict if self.scores else None

    def stands_for(self, path: str) -> bool:
        """Whether it reads this file, and the file has not changed since."""
        return self.path == path and self.load is None and self.stamp in (None, file_stamp(path))

    @property
    def size(self) -> int:
        """About how many bytes `unload` would free."""
        working = self.analysis.ridges.image.size if self.analysis else 0
        return (self.print.pixels.size if self.print else 0) + 5 * working

    def unload(self) -> None:
        """Free the large results. Pixels that the user has marked stay, in case their file changes."""
        self.machine_analysis = self.analysis = self.scores = self._verdict = None
        if self.minutiae is None and self.preparation is None:
            self.print = None

    def forget_results(self) -> None:
        self.machine_analysis = self.analysis = self.resolution = self.quality = None
        self.forget_scores()

    def forget_scores(self) -> None:
        self.scores = self.lean_scores = self.scored_with = self._verdict = None
        self.error = ""
