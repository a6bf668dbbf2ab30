import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from workbench import Print
from workbench.casework import Pair, intake_of
from workbench.casework.report.charts import leader_ends

AB = ("a", "b")


def reported(desk, command):
    desk.case.close()
    assert command("report", desk.case.path)[0] == 0
    pages = PdfReader(desk.case.path.with_suffix(".pdf")).pages
    return " ".join(" ".join(page.extract_text() for page in pages).replace("\0", "").split())


def test_users_text_appears_literally_in_any_script(desk, command):
    words = ["<b>bold</b>", '"quoted"', "=1+1", "**stars**", "{nb}", "Größe", "Привет", "华裔"]
    desk.annotate("a", "edited the notes", notes=" ".join(words) + " 😀")
    desk.conclude(AB, "inconclusive", "a very long reason " * 600)
    desk.take_in(intake_of(Print(np.zeros((50, 50), np.uint8)), "blank \udcff"))
    text = reported(desk, command)
    assert [
        word for word in [*words, "[U+1F600]", "No friction ridges", "Machine's class"] if word not in text
    ] == []


def test_the_score_of_an_open_comparison_is_withheld(desk, command):
    desk.set_pairs(AB, [Pair(1, 1, "added")])
    text = reported(desk, command)
    assert "Withheld" in text
    assert "False match rate" not in text


def test_a_report_never_replaces_its_case(desk, command, tmp_path):
    desk.case.close()
    (tmp_path / "link.pdf").symlink_to(desk.case.path)
    status, _, errors = command("report", desk.case.path, "--out", tmp_path / "link.pdf")
    assert status == 1
    assert "inputs are never replaced" in errors


@given(st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70)), min_size=2, max_size=40))
def test_chart_numbers_lie_apart_on_the_border(points):
    ends = leader_ends(np.array(points, float))
    assert np.allclose(np.abs(ends).max(axis=1), 1)
    gaps = np.linalg.norm(ends[:, None] - ends, axis=2) + 9 * np.eye(len(ends))
    assert gaps.min() > 3.9 / len(ends)
