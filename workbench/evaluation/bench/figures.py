"""What a section of the bench is given, and the rows that it gives back."""

from dataclasses import dataclass
from pathlib import Path

from workbench.prints import Progress


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None if it could not be measured; the note says why
    unit: str
    floor: float | None = None  # the worst that is acceptable
    target: float | None = None
    higher_is_better: bool = False
    note: str = ""

    @property
    def verdict(self) -> str:
        """The best goal that the value meets: "target", "floor" or "missed"; "" if it has none."""
        if self.value is None or (self.floor is None and self.target is None):
            return ""
        sign = 1 if self.higher_is_better else -1
        for name, goal in (("target", self.target), ("floor", self.floor)):
            if goal is not None and sign * self.value >= sign * goal:
                return name
        return "missed"


@dataclass(frozen=True)
class Context:
    folder: Path  # for scratch files; removed afterwards
    all_plain: list[Path]  # files of plain impressions, those of one finger and of one folder together
    all_rolled: list[Path]  # files of rolled prints, the first of them about 512x512
    quick: bool  # a smoke test: tiny sizes, and no meaningful figures
    progress: Progress
    card: Path | None = None  # a tenprint card, in place of a synthetic one

    @property
    def plain(self) -> list[Path]:
        """Enough for a timing: six FVC sets."""
        return self.all_plain[:480]

    @property
    def rolled(self) -> list[Path]:
        return self.all_rolled[:100]
