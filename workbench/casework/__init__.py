"""An examiner's work: markup, comparisons, verification and the case file that keeps them."""

from workbench.casework.desk import Desk, login_name
from workbench.casework.exhibits import Exhibit, Intake, intake_of
from workbench.casework.findings import Finding, Pair
from workbench.casework.marks import Mark, Markup
from workbench.casework.store import SUFFIX, Case, CaseError

__all__ = [
    "SUFFIX",
    "Case",
    "CaseError",
    "Desk",
    "Exhibit",
    "Finding",
    "Intake",
    "Mark",
    "Markup",
    "Pair",
    "intake_of",
    "login_name",
]
