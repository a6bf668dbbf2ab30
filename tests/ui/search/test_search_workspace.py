import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QPushButton

from workbench.gallery import Gallery
from workbench.prints import Minutiae
from workbench.synthesis.samples import sample_path


@pytest.fixture
def press(qtbot, window, settle):
    def press_(text):
        [found] = [
            each for each in window.workspace("search").findChildren(QPushButton) if each.text() == text
        ]
        qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        settle()

    return press_


@pytest.fixture
def space(window, open_samples, press, tmp_path, monkeypatch):
    """A gallery of two prints, and a mate of each in the list."""
    (folder := tmp_path / "prints").mkdir()
    shutil.copy(sample_path("L", 1), folder / "<b>loop.png")
    shutil.copy(sample_path("W", 3), folder / "whorl.png")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "new"), ""))
    open_samples("L2", "W1")
    window.show_workspace("search")
    press("Enrol a folder…")
    return window.workspace("search")


def best(space):
    return space.candidates.model().index(0, 0).data()


def test_from_enrolment_to_a_candidate_in_compare(window, space, press, settle):
    assert best(space) == "<b>loop.png"
    assert space.preview.entry.print.width == 512
    assert [count.text() for count in space.funnel.counts[:4]] == ["2", "1", "0", "1"]
    score = space.result.candidates[0].score
    press("Open in Compare")
    assert window.workspace_name == "compare"
    assert [entry.name for entry in window.session.pair] == [sample_path("L", 2).name, "<b>loop.png"]
    assert window.workspace("compare").comparison.score == pytest.approx(score)


def test_candidates_always_belong_to_the_print_on_show(window, space, settle):
    loop, whorl = window.session.entries
    for entry in (whorl, loop, whorl):
        window.session.select(entry)
        assert space.result is None
    settle()
    assert best(space) == "whorl.png"
    window.session.set_minutiae(whorl, Minutiae.of([], []))
    settle()
    assert {found.odds for found in space.result.candidates} == {"no value"}
    window.session.close([loop, whorl])
    assert best(space) is None


def test_removal(space, press, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    space.tabs.setCurrentIndex(1)
    qtbot.keyClicks(space.filter, "LOOP.PNG")
    space.enrolled.selectAll()
    press("Remove…")
    assert [entry.source.name for entry in Gallery(tmp_path / "new.fpgallery").prints()] == ["whorl.png"]
    assert best(space) == "whorl.png"
    assert (tmp_path / "prints/<b>loop.png").exists()


def test_a_replaced_original_is_not_shown_as_the_candidate(window, space, press, tmp_path, monkeypatch):
    errors = []
    monkeypatch.setattr(window.failures, "show", errors.append)
    shutil.copy(sample_path("R", 1), tmp_path / "prints/<b>loop.png")
    press("Open in Compare")
    assert window.workspace_name == "search"
    assert "has changed" in errors[0]


def test_a_gallery_opens_like_any_file(space, make_window, tmp_path, settle):
    other = make_window()
    other.open_paths([tmp_path / "new.fpgallery"])
    settle()
    assert other.workspace_name == "search"
    assert len(other.workspace("search").enrolled.records) == 2
