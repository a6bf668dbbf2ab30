"""Editing marks in a case, and opening a large one, in the real window."""

from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path

from workbench.casework import Case, Desk, intake_of
from workbench.casework.marks import proposals_of
from workbench.evaluation.bench.child import in_child
from workbench.evaluation.bench.figures import Context, Figure
from workbench.formats import load
from workbench.ridges import analyse

_EDITS_A_PRINT = 5


def measure(context: Context) -> Iterator[Figure]:
    count = 4 if context.quick else 200
    case = _marked_case(context, count)
    context.progress("Editing marks", 0.8)
    arguments = context.folder / "casework-settings", case, 3 if context.quick else 100
    times = in_child("workbench.ui.bench.casework:work", *arguments, env={"QT_QPA_PLATFORM": "offscreen"})
    note = "95th percentile, turning a mark in Compare"
    yield Figure("edit of a mark to repaint", times["edit"], "ms", 16, note=note)
    yield Figure("edit of a mark to its new score", times["score"], "ms", 100, note=f"{note}; saved too")
    note = f"to the first print on screen; {_EDITS_A_PRINT} edits a print"
    yield Figure(f"opening a case of {count} prints", times["open"] / 1000, "s", 1, note=note)


def _marked_case(context: Context, count: int) -> Path:
    path = context.folder / "bench.fpcase"
    analyses = [analyse(load(file)[0]) for file in context.rolled[:count]]
    with closing(Case.create(path)) as case:
        desk, ids = Desk(case, "Examiner A"), []
        for number, analysis in zip(range(count), cycle(analyses)):
            context.progress("Making a case", 0.8 * number / count)
            ids.append(id := desk.take_in(intake_of(analysis.print)).id)
            desk.proposals[id] = proposals_of(analysis)
            for mark in desk.marks(id)[:_EDITS_A_PRINT]:
                desk.change_mark(id, mark, confidence="green")
        desk.conclude((ids[0], ids[1]), "inconclusive", "For timing only")
        desk.show_score((ids[0], ids[1]))
    return path
