import shutil
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench.casework import Case, CaseError, Desk, Finding, Mark, Markup, Pair, intake_of
from workbench.casework.analysis import likely_direction
from workbench.casework.codec import decoded, encoded
from workbench.formats import Finger
from workbench.synthesis.samples import sample_path

AB = ("a", "b")


def test_origins_stay_apart_after_reopening(desk):
    first, second, *_ = desk.marks("a")
    desk.change_mark("a", first, x=first.x + 3)
    desk.change_mark("a", desk.marks("a")[0], kind="minutia")
    desk.delete_marks("a", [second])
    desk.add_mark("a", Mark(0, "ending", 10, 20, 1, confidence="red"))
    desk.case.close()
    with closing(Case.open(desk.case.path)) as case:
        markup = Desk(case, "Examiner A").markup("a")
    assert [mark.origin for mark in (*markup.marks[:2], markup.marks[-1])] == [
        "corrected",
        "machine",
        "manual",
    ]
    assert markup.marks[0].proposed == (first.kind, first.x, first.y, first.angle)
    assert markup.deleted == (second,)
    assert markup.features()[0].reliability[-1] == pytest.approx(0.4)


def test_undo_restores_a_deleted_marks_pair_and_only_adds_to_the_history(desk):
    desk.set_pairs(AB, [Pair(1, 2, "added")])
    desk.delete_marks("b", [desk.marks("b")[1]])
    assert desk.finding(AB).pairs == ()
    length = desk.case.length
    desk.undo()
    assert desk.finding(("b", "a")).pairs == (Pair(2, 1, "added"),)
    desk.redo()
    assert desk.finding(AB).pairs == ()
    assert desk.case.length == length + 2


def test_renewing_proposals_respects_corrections_and_deletions(desk):
    first, second, *rest = desk.marks("a")
    moved = desk.change_mark("a", first, x=0, y=0)
    desk.delete_marks("a", [second])
    desk.clear_proposals("a")
    assert desk.marks("a") == (moved,)
    desk.renew_proposals("a", 500)
    places = {mark.xy for mark in desk.marks("a")}
    assert moved.xy in places
    assert rest[-1].xy in places
    assert not places & {first.xy, second.xy}


def test_a_click_finds_the_direction_that_the_extractor_finds(analyses):
    analysis = analyses[1]
    found = analysis.minutiae
    kinds = np.array(["minutia", "ending", "bifurcation"])[found.kind]
    guesses = [likely_direction(analysis, xy, kind) for xy, kind in zip(found.xy, kinds, strict=True)]
    assert np.mean(np.cos(guesses - found.angle) > 0.8) > 0.85


def test_the_history_notes_when_the_score_was_asked_for_and_undo_cannot_hide_it(desk):
    desk.conclude(AB, "inconclusive", "first look")
    assert not desk.score_shown(AB)
    assert not desk.finding(AB).score_seen
    desk.show_score(("b", "a"))
    assert "asked for the machine's score" in desk.case.events()[-1].action
    desk.undo()
    desk.conclude(AB, "identification", "second look")
    assert desk.finding(AB).score_seen


def test_a_conclusion_shows_later_changes_to_what_it_rests_on(desk):
    desk.conclude(AB, "exclusion", "no pairs")
    assert not desk.changed_since_concluded(AB, "")
    desk.add_mark("b", Mark(0, "core", 5, 5, 0))
    assert desk.changed_since_concluded(AB, "")


def test_verification_is_blind_until_the_differences_are_seen(desk):
    with pytest.raises(CaseError, match="nothing to verify"):
        desk.start_verification("Examiner B")
    own = desk.add_mark("a", Mark(0, "ending", 3, 3, 0))
    desk.set_pairs(AB, [Pair(1, 1, "added"), Pair(2, 2, "added")])
    desk.conclude(AB, "identification", "two pairs")
    with pytest.raises(CaseError, match="someone other"):
        desk.start_verification("examiner a")

    desk.start_verification("Examiner B/2")
    assert (desk.marks("a"), desk.finding(AB), desk.undoable) == (desk.proposals["a"], Finding(AB), "")
    with pytest.raises(CaseError, match="once the verifier"):
        desk.show_differences(AB)
    desk.set_pairs(AB, [Pair(2, 2, "added")])
    desk.conclude(AB, "inconclusive", "one pair")
    assert desk.finding(AB).blind

    desk.show_differences(AB)
    differences = desk.differences(AB, "Examiner B/2", (500, 500))
    assert (differences.agree, differences.shared_pairs, differences.marks[0].only_first) == (
        False,
        1,
        (own,),
    )
    desk.conclude(AB, "identification", "persuaded")
    assert not desk.finding(AB).blind


def test_a_changed_file_is_not_taken_for_the_original(desk, tmp_path):
    file = shutil.copy(sample_path("W", 1), tmp_path / "print.png")
    (found,) = workbench.load(file)
    shutil.copy(sample_path("A", 1), file)
    exhibit = desk.take_in(intake_of(found))
    assert exhibit.original == ""
    assert np.array_equal(exhibit.load(desk.case).pixels, found.pixels)


def test_a_finger_keeps_its_slap_as_the_original_and_its_own_pixels(desk, analyses):
    whole = analyses[1].print
    finger = Finger(**vars(replace(whole, pixels=whole.pixels[20:300, 10:200])), number=2, origin=(10, 20))
    exhibit = desk.take_in(intake_of(finger))
    again = exhibit.load(desk.case)
    assert desk.case.file(exhibit.original) == sample_path("L", 1).read_bytes()
    assert (again.number, again.ppi) == (2, 500)
    assert np.array_equal(again.pixels, finger.pixels)


numbers = st.floats(-1e4, 1e4)
marks = st.builds(Mark, st.integers(1, 99), st.sampled_from(["ending", "core"]), numbers, numbers, numbers)


@given(st.builds(Markup, st.none() | st.lists(marks).map(tuple), notes=st.text()))
def test_markup_survives_json(markup):
    assert decoded(Markup, encoded(markup)) == markup


@pytest.mark.parametrize(
    "text", ["[]", '{"value":"great"}', '{"marks":[{"id":1}]}', '{"notes":3}', '{"other":1}', "{"]
)
def test_other_json_is_not_markup(text):
    with pytest.raises(ValueError):
        decoded(Markup, text)
