from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import workbench
from workbench.match import default_cascade
from workbench.prints import Minutiae
from workbench.synthesis.samples import sample_path
from workbench.ui.compare.blend import aligned_image

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def compare(window, open_samples, settle):
    open_samples("L1", "L2", "W1")
    window.show_workspace("compare")
    settle()
    return window.workspace("compare")


def drag(qtbot, axis, name, to):
    def at(score):
        return axis.mapFromScene(axis.getViewBox().mapViewToScene(QPointF(score, -3)))

    start, surface = axis.lines[name].value(), axis.viewport()
    qtbot.mouseMove(surface, at(start))
    qtbot.mousePress(surface, LEFT, pos=at(start))
    for score in np.linspace(start, to, 4)[1:]:
        qtbot.wait(15)  # pyqtgraph drops moves that come faster
        qtbot.mouseMove(surface, at(score))
    qtbot.mouseRelease(surface, LEFT, pos=at(to))


def test_the_first_two_prints_are_compared_and_the_list_chooses_b(compare, window, qtbot, settle):
    a, b, other = window.session.entries
    assert compare.comparison.score == pytest.approx(workbench.compare(a.analysis, b.analysis).score)
    assert compare.result.title.text().startswith("Accept")
    assert all(canvas.shapes("triangles") for canvas in compare.canvases)
    row = window.prints.visualRect(window.prints.prints.index(2))
    qtbot.mouseClick(window.prints.viewport(), LEFT, pos=row.center())
    assert compare.comparison is None and not compare.canvases[0].shapes("triangles")
    settle()
    assert window.session.pair == (a, other) and compare.comparison.decision == "reject"


def test_dragging_thresholds_changes_route_and_rates_at_once(compare, window, qtbot):
    panel, evidence = compare.cascade, compare.comparison.evidence
    share = panel.rates["Sent to stage 2"].text()
    drag(qtbot, panel.first, "high", 1.02)
    assert window.session.cascade.high == panel.boxes["high"].value() == 1
    assert compare.comparison.stage == 2 and "stage 2" in compare.result.title.text()
    assert panel.rates["Sent to stage 2"].text() != share
    drag(qtbot, panel.second, "threshold", 1.02)
    assert compare.comparison.decision == "reject"
    assert compare.comparison.evidence is evidence and not window.worker.jobs


def test_tl_stops_at_th(compare, window):
    compare.cascade.boxes["low"].setValue(1)
    assert (
        window.session.cascade.low
        == window.session.cascade.high
        == compare.cascade.first.lines["low"].value()
    )


def test_preset_and_fusion_are_saved_and_reset(compare, window, make_window, qtbot, settle):
    qtbot.keyClick(compare.cascade.preset, Qt.Key.Key_Down)
    qtbot.keyClick(compare.cascade.fusion, Qt.Key.Key_Down)
    settle()
    assert compare.comparison.cascade == default_cascade("paper", "dempster-shafer")
    compare.cascade.save()
    assert make_window().session.cascade == window.session.cascade
    compare.cascade.reset()
    assert make_window().session.cascade == default_cascade()


@pytest.mark.parametrize("mirrored", [False, True])
def test_linked_views_show_a_turned_and_enlarged_copy_in_the_same_place(window, settle, mirrored):
    pixels = workbench.load(sample_path("L"))[0].pixels
    turned = cv2.resize(np.ascontiguousarray(np.rot90(pixels)), None, fx=2, fy=2)
    window.compare(
        *(window.session.add_print(workbench.Print(*each)) for each in ((pixels, 500), (turned, 1000)))
    )
    settle()
    compare = window.workspace("compare")
    a, b = compare.canvases

    def twin(x, y):
        return 2 * y + 0.5, 2 * (pixels.shape[1] - 1 - x) + 0.5

    for leader in (a, b):
        leader.set_adjustments(replace(leader.adjustments, mirrored=mirrored, rotation=20))
        leader.zoom_by(1.1)
        for xy in ((200, 180), (330, 300)):
            assert (a.to_screen(xy) - b.to_screen(twin(*xy))).manhattanLength() < 8
    a.point_at((200, 180))
    assert b.twin_xy == pytest.approx(twin(200, 180), abs=6)
    image, ridges = aligned_image(compare.measured).rgba, a.entry.analysis.ridges
    solid = image[..., 3] == 255
    assert np.corrcoef(image[..., 0][solid], ridges.image[solid])[0, 1] > 0.7


def test_hovering_lights_the_partner(compare):
    (a, b), pair = compare.measured.analyses, compare.comparison.evidence.pairs[0]
    compare.canvases[1].point_at(tuple(b.minutiae.xy[pair[1]]))
    assert compare.canvases[0].shapes("partner")[-1].xy[0] == pytest.approx(a.minutiae.xy[pair[0]])
    compare.canvases[1].point_at(None)
    assert not compare.canvases[0].shapes("partner")


def test_blend_flicker_and_disagreement(compare, qtbot, settle):
    canvas = compare.canvases[0]
    qtbot.keyClick(compare.blend.mode, Qt.Key.Key_Down)
    settle()
    assert canvas.shapes("blend") and canvas.overlays.groups["blend"].opacity == 0.5
    qtbot.keyClick(compare.blend.mode, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: canvas.overlays.groups["blend"].opacity == 0, timeout=60_000)
    compare.result.switches["disagreement"].click()
    assert (
        sum(len(shape.xy) for shape in canvas.shapes("disagreement"))
        == len(compare.comparison.evidence.disagreement)
        > 0
    )


def test_a_hidden_score_leaves_no_trace(compare):
    compare.blend.set_mode("blend")
    compare.set_score_hidden(True)
    assert compare.result.title.text() == "Score hidden"
    assert not (
        compare.result.route.text() or compare.result.terms.terms or len(compare.cascade.first.mark.data)
    )
    assert not compare.linked.isChecked() and compare.canvases[1].viewport.rotation == 0
    assert not any(
        canvas.shapes(key) for canvas in compare.canvases for key in ("triangles", "unpaired", "blend")
    )
    compare.set_score_hidden(False)
    assert compare.result.title.text().startswith("Accept") and compare.canvases[0].shapes("triangles")


def test_an_edit_is_scored_again_and_moves_no_view(compare, window, settle):
    b, views = window.session.pair[1], [canvas.viewport for canvas in compare.canvases]
    paired = len(compare.comparison.evidence.pairs)
    window.session.set_minutiae(b, b.analysis.minutiae.select(slice(None, None, 2)))
    assert compare.comparison is None
    settle()
    assert len(compare.comparison.evidence.pairs) < paired
    assert [canvas.viewport for canvas in compare.canvases] == views
    window.session.set_minutiae(b, Minutiae.of([], []))
    settle()
    assert compare.result.title.text() == "No value"


def test_a_blank_print_has_no_value_and_closing_empties_the_side(compare, window, settle):
    blank = window.session.add_print(workbench.Print(np.full((300, 300), 255, np.uint8)))
    window.compare(window.session.pair[0], blank)
    settle()
    assert compare.result.title.text() == "No value" and compare.result.odds.text().startswith(
        "B: No friction"
    )
    window.session.close([blank])
    assert compare.result.title.text() == "No pair" and compare.canvases[1].entry is None


def test_the_menu_chooses_the_preset(compare, window, settle):
    window.menus.menus["Preset"].actions()[1].trigger()
    settle()
    assert window.session.cascade == default_cascade("paper")
