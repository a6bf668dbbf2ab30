"""A print's features as tables of numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from workbench.classify.records import TURNING_KINDS
from workbench.prints import Array, MinutiaKind
from workbench.ui.entry import Entry
from workbench.ui.print_list import Index

_ROOT = QModelIndex()


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    values: Array
    spec: str = "z.0f"
    help: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    xy: Array = field(default_factory=lambda: np.zeros((0, 2)))  # (n, 2), original px
    columns: Sequence[Column] = ()
    line: Array | None = None  # (n,): each frame's fiducial line, from 1


def _points(xy: Array, kinds: Sequence[str], *more: Column) -> Table:
    number, kind = Column("#", np.arange(1, len(xy) + 1)), Column("Kind", np.array(kinds), "")
    return Table(xy, (number, kind, Column("x", xy[:, 0]), Column("y", xy[:, 1]), *more))


def _direction(angle: Array) -> Column:
    return Column("Dir.", np.rint(-np.degrees(angle)) % 360, help="Degrees counter-clockwise from east")


def _minutiae(entry: Entry) -> Table:
    if entry.analysis is None:
        return Table()
    found = entry.analysis.minutiae
    kinds = [MinutiaKind(kind).name.lower() for kind in found.kind]
    return _points(
        found.xy, kinds, _direction(found.angle), Column("Rel.", found.reliability, ".2f", "Reliability")
    )


def _singular_points(entry: Entry) -> Table:
    points = entry.analysis.singular_points if entry.analysis else ()
    numbers = np.array([(each.x, each.y, each.angle, each.certainty) for each in points]).reshape(-1, 4)
    certainty = Column("Cert.", numbers[:, 3], ".2f", "Certainty")
    return _points(numbers[:, :2], [each.kind for each in points], _direction(numbers[:, 2]), certainty)


def _turning_points(entry: Entry) -> Table:
    if entry.scores is None:
        return Table()
    found = entry.scores.features.turning_points
    return _points(entry.scores.placement.to_original(found.xy), [TURNING_KINDS[kind] for kind in found.kind])


def _frames(direction: str, entry: Entry) -> Table:
    if entry.scores is None:
        return Table()
    found = getattr(entry.scores.features, direction)
    line = np.searchsorted(found.starts, np.arange(len(found.xy)), side="right")
    angle, change, curvature = np.degrees(found.frames[:, 1:]).T
    columns = (
        Column("Line", line),
        Column("Gap", found.frames[:, 0], ".1f", "Distance since the last crossing, px"),
        Column("Angle", angle, help="Angle to the line, degrees"),
        Column("Change", change, help="Change of angle, degrees"),
        Column("Curv.", curvature, "z.2f", "Curvature, degrees a px"),
    )
    return Table(entry.scores.placement.to_original(found.xy), columns, line)


TABLES: dict[str, tuple[str, Callable[[Entry], Table]]] = {
    "minutiae": ("Minutiae", _minutiae),
    "singular-points": ("Cores and deltas", _singular_points),
    "turning-points": ("Turning points", _turning_points),
    "horizontal-fiducials": ("Frames of the horizontal lines", partial(_frames, "horizontal")),
    "vertical-fiducials": ("Frames of the vertical lines", partial(_frames, "vertical")),
}
"""Each table's title and builder, under the name of the layer that shows its points."""


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.order = Table(), np.zeros(0, int)  # the feature in each row

    def show_table(self, table: Table, order: Array | None = None) -> None:
        self.beginResetModel()
        self.table, self.order = table, np.arange(len(table.xy)) if order is None else order
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.table.columns):
            rising = np.argsort(self.table.columns[column].values, kind="stable")
            self.show_table(self.table, rising if order == Qt.SortOrder.AscendingOrder else rising[::-1])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        column = self.table.columns[index.column()]
        return format(column.values[self.order[index.row()]], column.spec)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        texts: dict[int, str] = {
            Qt.ItemDataRole.DisplayRole: column.title,
            Qt.ItemDataRole.ToolTipRole: column.help,
        }
        return texts.get(role)
