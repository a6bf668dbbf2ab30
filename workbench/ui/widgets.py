"""Small builders that keep spacing uniform, and users' text plain."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSlider,
    QVBoxLayout,
    QWidget,
)

Q = TypeVar("Q", bound=QObject)
Part = QWidget | QLayout | None
"""In `row` and `column`, None is a stretch."""


def having(target: Q, **properties: object) -> Q:
    """Set Qt properties. A constructor would take them too, but its type stub lacks the inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(f"{type(target).__name__} cannot take {name}={value!r}")
    return target


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Plain text. Roles are muted, heading, title and warning."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def tooltip(text: str) -> str:
    """`text` for `setToolTip`, which would otherwise guess whether it is markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def button(text: str, slot: Callable[[], object], tip: str = "") -> QPushButton:
    widget = having(QPushButton(text), toolTip=tip)
    widget.clicked.connect(lambda: slot())
    return widget


def choice(name: str, options: Mapping[str, str], slot: Callable[[str], object]) -> QComboBox:
    """A drop-down list of value -> title. `slot` hears the user's choices only."""
    box = having(QComboBox(), accessibleName=name)
    for value, title in options.items():
        box.addItem(title, value)
    box.activated.connect(lambda: slot(box.currentData()))
    return box


def choose(box: QComboBox, value: str) -> None:
    box.setCurrentIndex(box.findData(value))


def slider(name: str, low: int, high: int, value: int, slot: Callable[[int], object]) -> QSlider:
    widget = having(QSlider(Qt.Orientation.Horizontal), minimum=low, maximum=high, accessibleName=name)
    widget.setValue(value)
    widget.valueChanged.connect(slot)
    return widget


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """`widget` in an area that scrolls when it does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


class ElidedLabel(QLabel):
    """One line of plain text that shortens itself and never widens the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(text and tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.contentsRect().width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)
