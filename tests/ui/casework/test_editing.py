import numpy as np
import pytest
from PySide6.QtCore import Qt

from workbench import Print
from workbench.synthesis.samples import sample_path
from workbench.ui.casework.questions import Answer


@pytest.fixture
def entry(open_samples):
    return open_samples("L1")[0]


def last_mark(examiner, entry):
    return examiner.desk.marks(examiner.id(entry))[-1]


def test_the_mouse_moves_and_turns_a_machine_mark_and_undo_restores_it(examiner, entry):
    before = examiner.desk.marks(examiner.id(entry))
    mark = before[0]
    examiner.press("V")
    examiner.drag(mark.xy, (mark.x + 20, mark.y))
    moved = examiner.desk.marks(examiner.id(entry))[0]
    assert (moved.origin, moved.proposed[1:3]) == ("corrected", mark.xy)
    assert moved.xy == pytest.approx((mark.x + 20, mark.y), abs=1.5)
    assert entry.analysis.minutiae.xy[0] == pytest.approx(moved.xy, abs=0.01)

    examiner.drag(moved.xy, (moved.x, moved.y + 40), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert entry.analysis.minutiae.angle[0] == pytest.approx(np.pi / 2, abs=0.05)

    examiner.undo()
    examiner.undo()
    assert examiner.desk.marks(examiner.id(entry)) == before
    assert entry.analysis is entry.machine_analysis
    examiner.menu("Edit", "Redo")
    assert examiner.desk.marks(examiner.id(entry))[0] == moved


def test_marks_are_added_and_edited_by_keyboard_alone(examiner, entry):
    found = len(entry.analysis.minutiae)
    examiner.press("B", "Right", "Return")
    added = last_mark(examiner, entry)
    assert (added.kind, added.origin, added.xy) == ("bifurcation", "manual", examiner.canvas.viewport.centre)

    examiner.press("V", "Down", "Down", "BracketRight", "T", "3")
    edited = last_mark(examiner, entry)
    assert edited.xy == pytest.approx((added.x, added.y + 2))
    assert np.degrees(edited.angle - added.angle) % 360 == pytest.approx(5)
    assert (edited.kind, edited.confidence, edited.origin) == ("minutia", "red", "manual")

    examiner.press("Delete", "N", "Delete")
    assert len(examiner.desk.markup(examiner.id(entry)).deleted) == 2
    assert len(entry.analysis.minutiae) == found - 1


def test_a_new_analysis_leaves_corrections_alone(examiner, entry):
    examiner.press("D")
    examiner.drag((100, 400))
    marks = examiner.desk.marks(examiner.id(entry))
    examiner.window.session.set_ppi(entry, 600.0)
    examiner.settle()
    assert examiner.desk.marks(examiner.id(entry)) == marks
    assert entry.analysis.singular_points[-1].x == pytest.approx(marks[-1].x, abs=0.01)


def test_a_region_confines_the_analysis_and_not_the_print(examiner, entry):
    pixels, found = entry.print.pixels.copy(), len(entry.analysis.minutiae)
    examiner.press("R")
    examiner.drag((150, 150), (350, 350))
    xy = entry.analysis.minutiae.xy
    assert 0 < len(xy) < found
    assert ((xy > 140) & (xy < 360)).all()
    assert np.array_equal(entry.print.pixels, pixels)
    examiner.undo()
    assert len(entry.analysis.minutiae) == found


def test_a_ruler_sets_the_resolution_that_distances_use(examiner, entry):
    examiner.answer(ask_millimetres=12.7)
    examiner.press("U")
    examiner.drag((100, 200), (400, 200))
    assert (entry.resolution.ppi, entry.resolution.source) == (pytest.approx(600, abs=3), "user")
    examiner.press("M")
    examiner.drag((100, 200), (400, 200))
    assert examiner.work.toolbox.tools["measure"].reading.startswith("12.70 mm")
    examiner.undo()
    assert entry.resolution.ppi == 500

    examiner.answer(ask_millimetres=900.0)
    examiner.press("U")
    examiner.drag((100, 200), (400, 200))
    assert "must be 100 to 5000 ppi" in examiner.errors.pop()


def test_ridges_are_counted_along_a_line(examiner):
    y, x = np.mgrid[:300, :300]
    rings = np.uint8(128 + 100 * np.cos(2 * np.pi * np.hypot(x - 150, y - 150) / 10))
    examiner.window.session.add_print(Print(rings, 500))
    examiner.settle()
    examiner.press("K")
    examiner.drag((180, 150), (260, 150))  # from a valley to a valley, eight periods apart
    assert examiner.work.toolbox.tools["count"].reading.startswith("8 ridges")


def test_a_mark_too_faint_for_the_machine_can_be_marked_by_hand(examiner):
    entry = examiner.window.session.add_print(Print(np.full((300, 300), 200, np.uint8), 500))
    examiner.settle()
    assert entry.analysis is None
    examiner.press("E")
    for xy in ((100, 100), (200, 120), (150, 220)):
        examiner.drag(xy)
    assert len(entry.analysis.minutiae) == 3


def test_view_adjustments_are_undone_too(examiner, entry):
    examiner.canvas.toggle("mirrored")
    examiner.undo()
    assert not examiner.canvas.adjustments.mirrored


def test_work_outside_a_case_is_not_dropped_unasked(examiner, entry, tmp_path):
    window = examiner.window
    examiner.work.markup.notes.setPlainText("typed just now")
    examiner.answer(choose_answer=Answer.Cancel)
    assert not window.close()
    assert not window.session.close([entry])

    examiner.answer(choose_answer=Answer.Save, ask_case_to_write=None)  # the file dialog is cancelled
    assert not window.session.close([entry])
    examiner.answer(ask_case_to_write=tmp_path / "missing" / "a.fpcase")
    assert not window.session.close([entry])
    assert "Cannot write" in examiner.errors.pop()

    examiner.answer(ask_case_to_write=tmp_path / "a.fpcase")
    assert window.session.close([entry])
    window.open_paths([sample_path("L", 1)])  # the same file finds its work again
    examiner.settle()
    assert examiner.work.markup.notes.toPlainText() == "typed just now"
    assert len(examiner.desk.exhibits()) == 1


def test_discarded_work_leaves_no_trace_in_a_later_case(examiner, open_samples, tmp_path):
    kept, dropped = open_samples("L1", "L2")
    examiner.window.compare(kept, dropped)
    examiner.settle()
    examiner.conclude("exclusion", "a trial")
    examiner.answer(choose_answer=Answer.Discard, ask_case_to_write=tmp_path / "a.fpcase")
    assert examiner.window.session.close([dropped])
    examiner.menu("Case", "Save the work")
    assert [exhibit.name for exhibit in examiner.desk.exhibits()] == [kept.name]
    assert examiner.desk.findings() == []


def test_a_case_opened_to_verify_never_shows_the_examiners_marks(examiner, open_samples, tmp_path):
    a, b = open_samples("L1", "L2")
    found = len(a.analysis.minutiae)
    examiner.press("N", "Delete")
    examiner.window.compare(a, b)
    examiner.settle()
    examiner.conclude("identification", "many pairs")
    case = tmp_path / "a.fpcase"
    examiner.answer(ask_case_to_write=case, ask_case_to_open=case, ask_name="Examiner B")
    examiner.menu("Case", "Save the work")
    examiner.menu("Case", "Close the case")
    assert examiner.window.session.entries == []

    examiner.menu("Case", "Open a case to verify")
    assert len(examiner.window.session.pair[0].analysis.minutiae) == found
    assert examiner.window.workspace("compare").score_hidden
    assert {event.who for _, event in examiner.desk.visible_history()} == {"Examiner B"}


def test_markup_is_exported_and_imported(examiner, entry, tmp_path):
    examiner.press("N", "Delete")
    exported = entry.analysis.minutiae
    examiner.answer(ask_output=tmp_path / "marks.xyt", ask_file=tmp_path / "marks.xyt")
    examiner.menu("File", "Export the markup")
    examiner.undo()
    examiner.menu("File", "Import minutiae")
    assert entry.analysis.minutiae.xy == pytest.approx(exported.xy, abs=0.51)
    assert last_mark(examiner, entry).origin == "imported"


def test_a_damaged_case_is_refused_and_the_open_prints_stay(examiner, entry, tmp_path):
    (tmp_path / "a.fpcase").write_bytes(b"not a case" * 100)
    examiner.window.open_paths([tmp_path / "a.fpcase"])
    assert "damaged, or not a case" in examiner.errors.pop()
    assert examiner.window.session.entries == [entry]


def test_a_score_seen_before_the_case_began_counts_as_seen(examiner, open_samples, tmp_path):
    examiner.window.compare(*open_samples("L1", "L2"))
    examiner.answer(ask_case_to_write=tmp_path / "a.fpcase")
    examiner.menu("Case", "Save the work")
    examiner.conclude("identification", "many pairs")
    assert examiner.desk.findings()[0].score_seen


def test_proposed_pairs_are_accepted_one_after_another(examiner, open_samples):
    examiner.window.compare(*open_samples("L1", "L2"))
    examiner.settle()
    table = examiner.work.pairs.table
    table.setCurrentItem(table.topLevelItem(0))
    examiner.press("A", "A", "A")  # the first stores the marks, which starts a new comparison
    assert [row[0] for row in examiner.work.pairs.rows[:4]] == ["1", "2", "3", ""]
