"""What the software measures on a case's prints, worked out again from what the case stores."""

from dataclasses import dataclass, replace
from functools import lru_cache

from workbench.casework.analysis import analyse_marked, corrected
from workbench.casework.desk import Desk
from workbench.casework.documents import Settings
from workbench.casework.marking import Prints
from workbench.casework.marks import Mark, confined, proposals_of
from workbench.classify import Classification, classify
from workbench.errors import LimitError, NoRidgesError
from workbench.match import Comparison, compare
from workbench.prints import WORKING_PPI, Print
from workbench.ridges import Analysis


@dataclass(frozen=True, eq=False)
class Examined:
    print: Print
    marks: tuple[Mark, ...]
    analysis: Analysis | None = None  # with the examiner's corrections
    problem: str = ""  # why there is none

    @property
    def ppi(self) -> float:
        return self.analysis.resolution.ppi if self.analysis else self.print.ppi or WORKING_PPI


class Results:
    def __init__(self, desk: Desk) -> None:
        settings = desk.get("settings", Settings())
        self.desk, self.exhibits = desk, {exhibit.id: exhibit for exhibit in desk.exhibits()}
        self.ridges, self.classifiers, self.decision, self.cascade = settings.records()
        self.models = settings.models or None
        self.examined = lru_cache(maxsize=4)(self._examined)

    def _examined(self, id: str) -> Examined:
        found, markup = self.exhibits[id].load(self.desk.case), self.desk.markup(id, "")
        if ppi := self.desk.setup(id).ppi:
            found = replace(found, ppi=ppi, ppi_y=None, ppi_source="user")
        minutiae, points = (None, None) if markup.marks is None else markup.features()
        try:
            source = confined(markup.region, found) if markup.region else found
            machine = analyse_marked(source, self.ridges, minutiae)
        except (NoRidgesError, LimitError) as error:
            return Examined(found, markup.marks or (), problem=str(error))
        marks = proposals_of(machine) if markup.marks is None else markup.marks
        return Examined(found, marks, corrected(machine, minutiae, points))

    def classification(self, analysis: Analysis) -> Classification:
        return classify(analysis, self.classifiers, self.decision, models=self.models)

    def comparison(self, prints: Prints) -> Comparison | None:
        a, b = (self.examined(id).analysis for id in prints)
        return compare(a, b, self.cascade) if a and b else None
