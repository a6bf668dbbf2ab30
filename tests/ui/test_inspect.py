import io
import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt

import workbench
from workbench.classify import TITLES, Decision, classify
from workbench.layers import LAYERS
from workbench.models import SHIPPED
from workbench.synthesis.samples import sample_path
from workbench.ui.inspect.arrays import as_npz
from workbench.ui.inspect.stages import STAGES

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def inspect(window, open_samples):
    open_samples("L1")
    return window.workspace("inspect")


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_the_window_shows_what_the_python_api_computes(inspect):
    expected = classify(workbench.analyse(workbench.load(sample_path("L"))[0]))
    assert inspect.verdict.title.text() == "Left loop"
    assert inspect.verdict.grid.posterior.verdict.posterior == expected.posterior
    assert {name: row.values for name, row in inspect.verdict.grid.rows.items()} == expected.likelihoods


def test_each_layer_and_stage_changes_the_picture(inspect, qtbot, settle):
    def picture():
        settle()
        image = inspect.canvas.grab().toImage()
        return bytes(image.constBits())

    inspect.suppress_layers([])
    inspect.show_layers([])
    pictures = {picture()}
    for switch in inspect.layers.switches.values():
        qtbot.keyClick(switch, Qt.Key.Key_Space)
        pictures.add(picture())
        qtbot.keyClick(switch, Qt.Key.Key_Space)
    for button in inspect.stages.buttons.buttons():
        qtbot.mouseClick(button, LEFT)
        pictures.add(picture())
    assert len(pictures) == len(LAYERS) + len(STAGES)


def test_deciding_never_waits_for_the_worker(inspect, window, qtbot):
    verdict, entry = inspect.verdict, window.session.current
    scores, efficiency = entry.scores, entry.verdict.operating_point.efficiency
    qtbot.keyClick(verdict.slider, Qt.Key.Key_Home)
    assert verdict.accepted.text() == "0.0%"
    assert verdict.curve.point.data["y"][0] == entry.verdict.operating_point.efficiency < efficiency
    for name in ("fusion", "priors", "backoff"):
        qtbot.keyClick(verdict.choices[name], Qt.Key.Key_Down)
    qtbot.keyClick(verdict.grid.switches["pnn"], Qt.Key.Key_Space)
    assert window.session.decision == Decision("uniform", "neural", "ratio", 0.0).switched("pnn", False)
    assert verdict.grid.posterior.verdict.decision == window.session.decision
    assert entry.scores is scores and not window.worker.jobs
    window.session.set_decision(Decision().only())
    assert verdict.title.text() == "Don't know"


def test_selecting_a_classifier_shows_its_evidence(inspect, qtbot, settle):
    for name, row in inspect.verdict.grid.rows.items():
        qtbot.mouseClick(row, LEFT)
        settle()
        assert inspect.evidence.isVisible() and TITLES[name] in inspect.evidence.text.toPlainText()
    assert inspect.canvas.shapes("evidence")
    qtbot.mouseClick(row, LEFT)
    assert not inspect.evidence.isVisible() and not inspect.canvas.shapes("evidence")


def test_an_upside_down_print_says_so(window, settle):
    window.session.add_print(workbench.Print(workbench.load(sample_path("L"))[0].pixels[::-1, ::-1], ppi=500))
    settle()
    verdict = window.workspace("inspect").verdict
    assert verdict.title.text() == "Left loop" and "upside down" in verdict.notes.text()


def test_a_parameter_reruns_only_later_stages_and_shows_before_and_after(inspect, window, qtbot, settle):
    entry, panel = window.session.current, inspect.parameters
    old = entry.analysis
    inspect.panels.setCurrentIndex(2)
    panel.before.click()
    type_into(qtbot, panel.classify.editors["fiducials", "spacing"], "32")
    settle()
    assert entry.analysis is old and entry.scores.parameters.fiducials.spacing == 32
    assert "other parameters" in inspect.verdict.notes.text()
    type_into(qtbot, panel.ridges.editors["minutiae", "margin"], "40")
    settle()
    assert entry.analysis.ridges.skeleton is old.ridges.skeleton
    assert (
        len(entry.analysis.minutiae) < len(inspect.before.canvas.entry.analysis.minutiae) == len(old.minutiae)
    )
    inspect.canvas.zoom_by(2)
    assert inspect.before.canvas.viewport == inspect.canvas.viewport
    panel.reset.click()
    settle()
    assert entry.scores.as_trained and panel.classify.editors["fiducials", "spacing"].value() != 32


def test_tables_and_canvas_point_at_each_other(inspect, window, qtbot, settle):
    features, canvas = inspect.features, inspect.canvas
    inspect.panels.setCurrentWidget(features)
    xy = window.session.current.analysis.minutiae.xy
    features.view.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    features.view.setCurrentIndex(features.model.index(0, 0))
    assert canvas.shapes("selected feature")[0].xy[0, 0] == xy[:, 0].max()
    qtbot.mouseClick(canvas, LEFT, pos=canvas.to_screen(xy[3]).toPoint())
    assert features.view.currentIndex().siblingAtColumn(0).data() == "4"

    features.show_kind("vertical-fiducials")
    type_into(qtbot, features.plot.line, "9")
    found = window.session.current.scores.features.vertical
    angles = np.degrees(found.frames[found.starts[8] : found.starts[9], 1])
    assert len(angles) and features.plot.curve.yData == pytest.approx(angles)


def test_the_arrays_load_without_pickle(inspect, window):
    entry = window.session.current
    arrays = dict(np.load(io.BytesIO(as_npz(entry.analysis, entry.classification))))
    assert np.array_equal(arrays["ridges.skeleton"], entry.analysis.ridges.skeleton)
    assert {"ridges.flow.orientation", "features.horizontal.frames", "minutiae.xy", "posterior.L"} <= set(
        arrays
    )


def test_switching_model_sets(inspect, window, settle, tmp_path):
    chooser, mine = inspect.parameters.models, shutil.copytree(SHIPPED, tmp_path / "mine")
    chooser.use(mine)
    settle()
    assert window.session.current.scores.models == mine and chooser.sets.currentText() == "mine"
    chooser.use(tmp_path)
    settle()
    assert "not a model set" in window.failures.box.text() and chooser.sets.currentText() == "mine"


def test_training_replaces_nothing(inspect, window, settle, tmp_path):
    (tmp_path / "kept.txt").touch()
    inspect.parameters.models.train(sample_path("L").parent, tmp_path)
    settle()
    assert "not empty" in window.failures.box.text()


def test_the_menus_set_the_verdict(inspect, window):
    priors = window.menus.menus["Priors"]
    natural, uniform = priors.actions()
    uniform.trigger()
    window.menus.menus["Verdict"].actions()[0].trigger()
    assert window.session.decision == Decision(priors="uniform").switched("hmm_horizontal", False)

    window.session.set_decision(Decision())
    priors.aboutToShow.emit()
    assert (natural.isChecked(), uniform.isChecked()) == (True, False)
