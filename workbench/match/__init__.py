"""Two Analyses -> Comparison, by Zhao's cascade: minutiae triangles first, and the ridges only in doubt."""

from workbench.match.alignment import Alignment
from workbench.match.batch import score_pairs
from workbench.match.calibration import (
    Decisions,
    OperatingPoint,
    Reference,
    decide_all,
    default_cascade,
    odds_text,
    operating_point,
    rarest_fmr,
    reference,
)
from workbench.match.cascade import FUSIONS, PRESETS, Cascade, PairScores
from workbench.match.comparison import Comparison, compare, decide
from workbench.match.evidence import Evidence, Term, measure
from workbench.match.jiang_yau import jiang_yau_scores
from workbench.match.templates import Template, template, template_version

__all__ = [
    "FUSIONS",
    "PRESETS",
    "Alignment",
    "Cascade",
    "Comparison",
    "Decisions",
    "Evidence",
    "OperatingPoint",
    "PairScores",
    "Reference",
    "Template",
    "Term",
    "compare",
    "decide",
    "decide_all",
    "default_cascade",
    "jiang_yau_scores",
    "measure",
    "odds_text",
    "operating_point",
    "rarest_fmr",
    "reference",
    "score_pairs",
    "template",
    "template_version",
]
