import json
import shutil

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QFileDialog

from workbench.synthesis.samples import sample_path

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def space(window, settle, tmp_path, qtbot, monkeypatch):
    """A finished run of four prints, of which the right loop is labelled wrongly."""
    (folder := tmp_path / "set").mkdir()
    for name in ("L1", "L3", "W3", "R1"):
        shutil.copy(sample_path(name[0], int(name[1])), folder / f"{name}.png")
    (folder / "labels.csv").write_text("file;class;finger\nL1;L;1\nL3;L;1\nW3;W;2\nR1;L;3\n")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    window.show_workspace("evaluate")
    qtbot.mouseClick(window.workspace("evaluate").run_button, LEFT)
    settle()
    return window.workspace("evaluate")


def click_cell(qtbot, view, row, column):
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())


def point(plot, x, y):
    return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))


def show(space, qapp, page):
    space.pages.show_page(page)
    qapp.processEvents()


def listed(space):
    return [case.name for case in space.cases.model.selection]


def test_from_a_matrix_cell_to_the_print(window, space, qtbot):
    click_cell(qtbot, space.pages.tables["confusion"].grid, 0, 4)
    assert listed(space) == ["R1.png"]
    click_cell(qtbot, space.cases.view, 0, 0)
    assert (window.workspace_name, window.session.current.name) == ("inspect", "R1.png")


def test_from_a_bar_to_the_pair(window, space, qtbot, qapp):
    show(space, qapp, "Thresholds")
    plot = space.pages.charts["stage-1"].plot
    genuine = plot.chart.series[0].xy
    qtbot.mouseClick(plot.viewport(), LEFT, pos=point(plot, genuine[genuine[:, 1].argmax(), 0], 0.1))
    assert listed(space) == ["L1.png and L3.png"]
    click_cell(qtbot, space.cases.view, 0, 0)
    assert window.workspace_name == "compare"
    assert [entry.name for entry in window.session.pair] == ["L1.png", "L3.png"]


def test_a_curve_answers_the_mouse_and_the_keys(space, qtbot, qapp):
    show(space, qapp, "Matching")
    plot = space.pages.charts["det-default"].plot
    qtbot.mouseClick(plot.viewport(), LEFT, pos=point(plot, 1, 0))
    assert len(listed(space)) == 5  # every impostor is accepted there
    qtbot.keyClick(plot, Qt.Key.Key_Right)
    assert len(listed(space)) < 5


def test_a_dragged_threshold_changes_the_figures_and_reaches_compare_when_applied(
    window, space, qtbot, qapp, settle
):
    show(space, qapp, "Thresholds")
    plot, before = space.pages.charts["stage-1"].plot, window.session.cascade
    start, end = point(plot, before.low, 0.8), point(plot, -0.02, 0.8)
    qtbot.mouseMove(plot.viewport(), start)
    qtbot.mousePress(plot.viewport(), LEFT, pos=start)
    for place in ((start + end) / 2, end):
        qtbot.wait(20)  # pyqtgraph drops moves that come too fast
        qtbot.mouseMove(plot.viewport(), place)
    live = space.thresholds.rates.text()
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=end)
    settle()
    share = next(figure for figure in space.report.sets[0].figures if figure.key == "stage2_share")
    assert share.value > 0.5
    assert live.endswith(share.cell.text)
    assert window.session.cascade == before
    qtbot.mouseClick(space.thresholds.apply, LEFT)
    assert window.session.cascade.low == 0
    space.thresholds.boxes["low"].setValue(1)
    assert space.thresholds.cascade.low == before.high


def test_two_runs_and_export(window, space, qtbot, qapp, settle, tmp_path, monkeypatch):
    window.session.set_decision(window.session.decision.only("pseudoridge"))
    assert "run it again" in space.notes.text()
    qtbot.mouseClick(space.run_button, LEFT)
    settle()
    assert space.report.run.computed == 0
    show(space, qapp, "Two runs")
    click_cell(qtbot, space.pages.tables["changed-figures"].grid, 0, 0)
    assert "R1.png" in listed(space)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    qtbot.mouseClick(space.export_button, LEFT)
    settle()
    assert not json.loads((tmp_path / "out/run.json").read_text())["parameters"]["decision"]["use"]["pnn"]
    assert "R1.png" in (tmp_path / "out/changed.csv").read_text()


def test_a_cancelled_or_refused_run_leaves_the_last_one_on_show(
    window, space, qtbot, settle, tmp_path, monkeypatch
):
    report, errors = space.report, []
    monkeypatch.setattr(window.failures, "show", errors.append)
    space.use_samples()
    assert space.run_button.text() == "Cancel"
    qtbot.mouseClick(space.run_button, LEFT)
    space.start([tmp_path / "missing"])
    settle()
    assert "is not a folder" in errors[0]
    assert (space.report, space.run_button.text()) == (report, "Run")
