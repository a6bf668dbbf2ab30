"""How many prints each step of a search kept."""

import math

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from workbench.gallery import SearchResult
from workbench.ui.widgets import label

_STEPS = {
    "In the gallery": "Every enrolled print.",
    "Kept by class": "Their back-off set overlaps the probe's. Each side's set allows for its own error.",
    "Added from other classes": "Searched too, unless a candidate of a fitting class is convincing.",
    "Kept by the index": "The best by a rough score of minutia codes. The cascade compares these.",
    "Sent to stage 2": "Their stage 1 score lay between TL and TH.",
}


class Funnel(QWidget):
    """Bars are on a log scale, so that 200 of 100,000 can be seen."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = [label() for _ in _STEPS]
        self._bars = [QProgressBar(textVisible=False) for _ in _STEPS]
        self.setLayout(grid := QGridLayout())
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        for row, (name, meaning) in enumerate(_STEPS.items()):
            self._bars[row].setMaximumHeight(8)
            for place, widget in enumerate((label(name, "muted"), self.counts[row], self._bars[row])):
                widget.setToolTip(meaning)
                grid.addWidget(widget, row, place)
        self.show_result(None)

    def show_result(self, result: SearchResult | None) -> None:
        kept = list(vars(result.steps).values()) if result else [0] * len(_STEPS)
        for count, text, bar in zip(kept, self.counts, self._bars, strict=True):
            text.setText(f"{count:,}" if result else "-")
            bar.setValue(round(100 * math.log1p(count) / math.log1p(max(kept[0], 1))))
