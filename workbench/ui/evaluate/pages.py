"""The tabs that show one set of a report, and the whole report beside another."""

from dataclasses import asdict

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QTabWidget, QWidget

from workbench.evaluation.runs.differences import Differences
from workbench.evaluation.runs.report import Report, SetReport
from workbench.evaluation.runs.views import Chart
from workbench.match import PRESETS
from workbench.ui.evaluate.charts import ChartView
from workbench.ui.evaluate.tables import TableView
from workbench.ui.evaluate.thresholds import Thresholds
from workbench.ui.widgets import column, panel, row, scrolling

_TABLES = ("classification", "confusion", "classifiers", "matching", "matchers")
_CHARTS = ("efficiency", "calibration", "stage-1", "stage-2", *(f"det-{preset}" for preset in PRESETS))
_LONG_TABLES = ("summary", "changed-parameters", "changed-figures")


class Pages(QTabWidget):
    picked = Signal(object)  # a Selection

    def __init__(self, thresholds: Thresholds, earlier: QBoxLayout) -> None:
        """`earlier` holds the controls that choose the run to set against."""
        super().__init__()
        self.thresholds = thresholds
        self.tables = {name: TableView(scrolls=name in _LONG_TABLES) for name in _TABLES + _LONG_TABLES}
        self.charts = {name: ChartView() for name in _CHARTS}
        tables, charts = self.tables, self.charts
        views: list[TableView | ChartView] = [*tables.values(), *charts.values()]
        for view in views:
            view.picked.connect(self.picked)
        for name in ("stage-1", "stage-2"):
            charts[name].plot.dragged.connect(thresholds.move_to)
            charts[name].plot.dropped.connect(thresholds.settled)
        thresholds.moved.connect(self._place_lines)
        thresholds.settled.connect(self._place_lines)

        side_by_side = row(tables["changed-figures"], tables["changed-parameters"], spacing=12)
        side_by_side.setStretch(0, 3)
        side_by_side.setStretch(1, 2)
        self.curves = QTabWidget()
        for preset in PRESETS:
            self.curves.addTab(
                panel(column(charts[f"det-{preset}"], margin=4)), f"{preset.capitalize()} scores"
            )
        layouts = {
            "Classification": _beside([tables["classification"], tables["confusion"]], charts["efficiency"]),
            "Classifiers": column(tables["classifiers"], charts["calibration"], spacing=8),
            "Matching": _beside([tables["matching"], tables["matchers"]], self.curves),
            "Thresholds": column(thresholds, charts["stage-1"], charts["stage-2"]),
            "All figures": column(tables["summary"]),
            "Two runs": column(earlier, side_by_side),
        }
        layouts["Two runs"].setStretch(1, 1)
        for title, layout in layouts.items():
            layout.setContentsMargins(8, 8, 8, 8)
            self.addTab(scrolling(panel(layout)), title)
        self._titles = list(layouts)

    def show_page(self, title: str) -> None:
        self.setCurrentIndex(self._titles.index(title))

    def show_set(self, part: SetReport) -> None:
        for name, view in part.views.items():
            if isinstance(view, Chart):
                self.charts[name].show_chart(view)
            else:
                self.tables[name].show_table(view)
        self.thresholds.show_pairs(part.set.pairs)
        for index, results in enumerate((part.classes, part.classes, part.matching, part.matching)):
            self.setTabEnabled(index, results is not None)

    def show_report(self, report: Report, changes: Differences | None) -> None:
        self.tables["summary"].show_table(report.summary())
        for table in changes.tables if changes else ():
            self.tables[table.name].show_table(table)

    def _place_lines(self) -> None:
        for name in ("stage-1", "stage-2"):
            self.charts[name].plot.show_thresholds(asdict(self.thresholds.cascade))


def _beside(tables: list[QWidget], chart: QWidget) -> QBoxLayout:
    layout = row(column(*tables, None, spacing=8), chart, spacing=12)
    layout.setStretch(1, 1)
    return layout
