import hashlib
import shutil

from pypdf import PdfReader

from workbench.synthesis.samples import sample_path


def test_a_case_from_intake_to_report_and_reopened(examiner, examiner_at, make_window, tmp_path):
    window, session = examiner.window, examiner.window.session
    case, report = tmp_path / "case 7.fpcase", tmp_path / "report.pdf"
    files = [tmp_path / "<b>mark.png", tmp_path / "known.png"]
    for file, impression in zip(files, (3, 1), strict=True):
        shutil.copy(sample_path("L", impression), file)
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]

    # Intake
    examiner.answer(ask_case_to_write=case, ask_output=report, ask_name="Examiner B")
    examiner.menu("Case", "New case")
    window.open_paths(files)
    examiner.settle()
    mark, known = session.entries
    assert [exhibit.original for exhibit in examiner.desk.exhibits()] == hashes

    # Analysis
    found = len(mark.analysis.minutiae)
    examiner.press("E", "2")
    examiner.drag((150, 60), (190, 60))
    assert len(mark.analysis.minutiae) == found + 1
    examiner.work.markup.notes.setPlainText("=Clear <i>core</i>")
    examiner.work.markup.value.setCurrentIndex(1)
    examiner.work.markup.value.activated.emit(1)

    # Comparison and evaluation
    window.compare(mark, known)
    examiner.settle()
    compare, pairs = window.workspace("compare"), examiner.work.pairs
    prints = examiner.id(mark), examiner.id(known)
    assert compare.score_hidden
    assert not pairs.rows
    examiner.drag((256, 60), canvas=compare.canvases[1])
    added = [examiner.desk.marks(id)[-1] for id in prints]
    assert [each.colour for each in added] == ["yellow", "orange"]
    examiner.press("P")
    for canvas, each in zip(compare.canvases, added, strict=True):
        examiner.drag(each.xy, canvas=canvas)
    examiner.work.conclusion.score_button.click()
    examiner.settle()
    assert not compare.score_hidden
    pairs.table.setCurrentItem(pairs.table.topLevelItem(1))
    examiner.press("A", "A", "X")  # each answer moves on to the next proposal
    statuses = [pair.status for pair in examiner.desk.finding(prints).pairs]
    assert statuses == ["added", "accepted", "accepted", "rejected"]
    examiner.conclude("identification", "")
    assert "reason" in examiner.errors.pop()
    examiner.conclude("identification", "Three pairs agree")
    score = compare.comparison.ms

    # Blind verification
    examiner.menu("Case", "Verify blind")
    assert len(mark.analysis.minutiae) == found
    assert compare.score_hidden
    assert not pairs.rows
    assert [canvas.viewport.rotation for canvas in compare.canvases] == [0, 0]
    assert examiner.work.markup.notes.toPlainText() == examiner.work.conclusion.reason.toPlainText() == ""
    examiner.menu("Case", "Export the report")
    assert "verifying blind" in examiner.errors.pop()
    examiner.conclude("inconclusive", "Too few pairs")
    examiner.work.conclusion.differences_button.click()
    examiner.settle()
    assert "The conclusions differ" in examiner.work.conclusion.verification.text()
    assert compare.canvases[0].shapes("casework differences")[0].xy.tolist() == [list(added[0].xy)]
    examiner.menu("Case", "End the verification")

    # Report
    examiner.menu("Case", "Export the report")
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(report).pages).split())
    expected = [
        "<b>mark.png",
        "=Clear <i>core</i>",
        "Three pairs agree",
        "Blind to the examiner's work",
        *hashes,
    ]
    expected += [f"Ms {score:.3f}", "asked for the machine's score", "value for identification"]
    assert [words for words in expected if words not in text] == []
    assert window.close()

    # Another day, with the originals gone
    for file in files:
        file.unlink()
    again = examiner_at(make_window())
    again.window.open_paths([case])
    again.window.show_workspace("compare")
    again.settle()
    assert [entry.name for entry in again.window.session.pair] == ["<b>mark.png", "known.png"]
    assert again.desk.marks(prints[0])[-1] == added[0]
    assert again.window.workspace("compare").comparison.ms == score
    assert "Examiner A recorded identification" in again.work.conclusion.recorded.text()
    assert again.work.markup.notes.toPlainText() == "=Clear <i>core</i>"
    assert examiner.errors == again.errors == []
