"""Forms generated from parameter records."""

from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLabel, QWidget

from workbench.parameters import Setting, settings_of, updated
from workbench.ui.widgets import choice, choose, column, having, label, row

FieldPath = tuple[str, ...]


class NumberBox(QDoubleSpinBox):
    """Reports a typed number when it is complete, and leaves the wheel to the panel unless focused."""

    def __init__(
        self, name: str, low: float, high: float, decimals: int, step: float, unit: str = ""
    ) -> None:
        super().__init__()
        having(self, accessibleName=name, keyboardTracking=False, decimals=decimals, singleStep=step)
        self.setRange(low, high)
        self.setSuffix(unit if unit in ("", "°") else f" {unit}")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class RecordForm(QWidget):
    """One editor for each setting of a record and of the records inside it. Changed ones are marked."""

    edited = Signal(object)  # the new record

    def __init__(self, record: Any, title: str = "") -> None:
        super().__init__()
        self.record = self._defaults = record
        self.editors: dict[FieldPath, QWidget] = {}
        self._captions: dict[FieldPath, QLabel] = {}
        self._form = column(spacing=4)
        self.setLayout(self._form)
        self._title = title

    def showEvent(self, event: QShowEvent) -> None:
        if not self.editors:  # built late: most starts never show a form
            self._add(self._defaults, (), self._title)
            self.show_record(self.record)

    def show_record(self, record: Any) -> None:
        self.record = record
        for path, editor in self.editors.items():
            value = _value(record, path)
            with QSignalBlocker(editor):
                if isinstance(editor, QComboBox):
                    choose(editor, value)
                elif isinstance(editor, QCheckBox):
                    editor.setChecked(value)
                elif isinstance(editor, NumberBox):
                    editor.setValue(value)
            font = self.font()
            font.setBold(value != _value(self._defaults, path))
            self._captions[path].setFont(font)

    def _add(self, record: Any, path: FieldPath, title: str) -> None:
        rules = settings_of(record)
        if rules:
            self._form.addSpacing(6)
            self._form.addWidget(label(title, "heading"))
        for name, rule in rules.items():
            editor = self.editors[*path, name] = self._editor((*path, name), getattr(record, name), rule)
            editor.setFixedWidth(self.fontMetrics().horizontalAdvance("-45.0 degrees") + 34)
            editor.setToolTip(".".join((*path, name)))
            self._captions[*path, name] = label(rule.help, wrap=True)
            self._form.addLayout(row(self._captions[*path, name], editor))
        for name in (field.name for field in fields(record) if is_dataclass(getattr(record, field.name))):
            self._add(getattr(record, name), (*path, name), name.capitalize())

    def _editor(self, path: FieldPath, value: Any, rule: Setting) -> QWidget:
        name, change = rule.help, partial(self._change, path)
        if rule.choices:
            return choice(name, {each: each for each in rule.choices}, change)
        if isinstance(value, bool):
            box = having(QCheckBox(), accessibleName=name)
            box.toggled.connect(change)
            return box
        low, high = rule.limits or (-1e6, 1e6)
        whole, span = isinstance(value, int), high - low
        decimals, step = (0, 1) if whole else (2, 0.05) if span <= 2 else (1, 0.1) if span < 5 else (1, 1)
        number = NumberBox(name, low, high, decimals, step, rule.unit)
        number.valueChanged.connect(lambda typed: change(type(value)(typed)))
        return number

    def _change(self, path: FieldPath, value: Any) -> None:
        for name in reversed(path):
            value = {name: value}
        self.show_record(updated(self.record, value))
        self.edited.emit(self.record)


def _value(record: Any, path: FieldPath) -> Any:
    for name in path:
        record = getattr(record, name)
    return record
