from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from workbench.casework import Case, Desk
from workbench.classify import TITLES
from workbench.ui.casework.binding import Binding
from workbench.ui.tour.guide import Guide
from workbench.ui.tour.stops import STOPS, PairStop, PrintStop


def start(window):
    (action,) = (each for each in window.menus.menus["Help"].actions() if each.text() == "Guided &tour")
    action.trigger()
    return window.findChild(Guide)


def test_every_stop_shows_a_live_result_and_the_pairs_take_the_three_routes(window, settle, qtbot):
    guide, routes = start(window), []
    for stop in STOPS:
        settle()
        assert guide.isVisible() and guide.title.text() == stop.title
        if isinstance(stop, PairStop):
            comparison = window.workspace("compare").comparison
            assert guide.finding.text().startswith(comparison.reason)
            routes.append(comparison.decision if comparison.stage == 1 else "stage 2")
        else:
            entry, inspect = window.session.current, window.workspace("inspect")
            assert guide.finding.text() == stop.finding(entry.analysis, entry.verdict)
            assert inspect.classifier == stop.classifier
            assert all(inspect.canvas.shapes(name) for name in stop.layers)
        qtbot.mouseClick(guide.next, Qt.MouseButton.LeftButton)
    assert routes == ["accept", "reject", "stage 2"]
    assert not guide.isVisible()


def test_every_classifier_has_a_stop():
    assert [stop.classifier for stop in STOPS if isinstance(stop, PrintStop) and stop.classifier] == list(
        TITLES
    )


def test_the_finding_follows_the_slider(window, settle):
    guide = start(window)
    guide.go_to([stop.title for stop in STOPS].index("Back-off"))
    settle()
    window.workspace("inspect").verdict.slider.setValue(50)
    assert guide.finding.text().startswith("At 5.0% accepted error")


@pytest.mark.parametrize("closing", [False, True])
def test_the_users_prints_and_settings_come_back(window, open_samples, settle, closing):
    session, inspect = window.session, window.workspace("inspect")
    entries = open_samples("A2", "R2")
    session.set_decision(decision := replace(session.decision, priors="uniform"))
    session.set_cascade(cascade := replace(session.cascade, threshold=0.123))
    inspect.show_layers(["quality"])
    guide = start(window)
    guide.go_to(len(STOPS) - 1)
    settle()
    assert session.cascade != cascade
    window.close() if closing else guide.leave.click()
    assert (session.entries, session.current) == (entries, entries[0])
    assert (session.decision, session.cascade) == (decision, cascade)
    assert (window.workspace_name, window.settings.get("layers", [])) == ("inspect", ["quality"])


def test_no_sample_gets_into_an_open_case(window, settle, tmp_path, monkeypatch):
    errors = []
    monkeypatch.setattr(window, "show_error", errors.append)
    window.findChild(Binding).use(Desk(Case.create(tmp_path / "a.fpcase"), "Examiner A"))
    guide = start(window)
    settle()
    assert not guide.isVisible() and not window.session.entries
    assert "Close the case" in errors[0]
