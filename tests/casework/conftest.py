import pytest

import workbench
from workbench.casework import Case, Desk, intake_of
from workbench.casework.marks import proposals_of
from workbench.synthesis.samples import sample_path


@pytest.fixture(scope="session")
def analyses():
    return [workbench.analyse(workbench.load(sample_path("L", number))[0]) for number in (3, 1)]


@pytest.fixture
def desk(tmp_path, analyses):
    """A case with two impressions of one finger, whose ids are "a" and "b"."""
    desk = Desk(Case.create(tmp_path / "case.fpcase"), "Examiner A")
    for id, analysis in zip("ab", analyses, strict=True):
        desk.take_in(intake_of(analysis.print, id=id))
        desk.proposals[id] = proposals_of(analysis)
    yield desk
    desk.case.close()
