"""The images on the way from the original to the skeleton, and the strip that chooses among them."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton, QWidget

from workbench.prints import Array
from workbench.ridges.records import Analysis, Ridges
from workbench.ui.steps import THUMBNAIL_SIDE, thumbnail
from workbench.ui.widgets import having, row


@dataclass(frozen=True)
class Stage:
    title: str
    help: str
    image: Callable[[Ridges], Array] | None  # grey or RGBA, over the working image; None is the print itself


def _flow(ridges: Ridges) -> Array:
    levels = (ridges.flow.orientation * (255 / np.pi)).astype(np.uint8)
    rgba = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_TWILIGHT), cv2.COLOR_BGR2RGBA)
    rgba[~ridges.flow.mask] = 255
    return rgba


STAGES = (
    Stage("Original", "The print as it was given", None),
    Stage("Prepared", "Cropped, at 500 ppi, with dark ridges", lambda ridges: ridges.image),
    Stage("Flow", "Each colour is one ridge direction", _flow),
    Stage("Enhanced", "Filtered along the ridges", lambda ridges: 127 - ridges.enhanced.view(np.uint8)),
    Stage("Binary", "Ridge or valley", lambda ridges: ~ridges.binary * np.uint8(255)),
    Stage("Skeleton", "Ridges thinned to one pixel", lambda ridges: ~ridges.skeleton * np.uint8(255)),
)


def stage_thumbnails(analysis: Analysis) -> list[Array]:
    """Squares from the middle: large ones of the original and the flow, else so small that ridges show."""

    squares = []
    for stage in STAGES:
        image = stage.image(analysis.ridges) if stage.image else analysis.print.pixels
        side = min(image.shape[:2]) if stage.image in (None, _flow) else min(*image.shape, THUMBNAIL_SIDE)
        top, left = ((length - side) // 2 for length in image.shape[:2])
        squares.append(thumbnail(image[top : top + side, left : left + side]))
    return squares


class StageStrip(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = QButtonGroup(self)
        for index, stage in enumerate(STAGES):
            tool = having(
                QToolButton(), text=stage.title, toolTip=stage.help, checkable=True, iconSize=QSize(44, 44)
            )
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tool.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.buttons.addButton(tool, index)
        self.setLayout(row(*self.buttons.buttons(), margin=4, spacing=2))
        self.buttons.button(0).setChecked(True)
        self.buttons.idToggled.connect(lambda index, on: self.chosen.emit(index) if on else None)
        self.show_thumbnails([])

    def choose(self, index: int) -> None:
        self.buttons.button(index % len(STAGES)).setChecked(True)

    def show_thumbnails(self, images: list[Array]) -> None:
        blank = np.zeros((44, 44, 4), np.uint8)
        for tool, pixels in zip(self.buttons.buttons(), images or [blank] * len(STAGES), strict=True):
            kind = QImage.Format.Format_RGBA8888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
            image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)
            tool.setIcon(QIcon(QPixmap.fromImage(image.copy())))
