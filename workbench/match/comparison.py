"""Compares two prints, and says in words how the cascade decided."""

from dataclasses import dataclass, field
from typing import Literal

from workbench.errors import WorkbenchError
from workbench.match.calibration import Decisions, decide_all, default_cascade
from workbench.match.cascade import Cascade
from workbench.match.evidence import Evidence, measure
from workbench.ridges import Analysis


@dataclass(frozen=True, eq=False)
class Comparison:
    """What the software measured. The conclusion is the examiner's."""

    ms: float  # stage 1's score
    mo: float | None  # the orientation score, if stage 2 was used
    fused: float | None
    score: float  # ranks all pairs: higher is more alike
    stage: int
    decision: Literal["accept", "reject", "no value"]
    fmr: float | None  # the estimated share of impostor pairs that score as high
    reason: str
    cascade: Cascade
    evidence: Evidence = field(repr=False)


def _reason(evidence: Evidence, cascade: Cascade, decided: Decisions) -> str:
    ms = f"Ms {evidence.ms:.3f}"
    if not evidence.sufficient:
        return "One of the prints has too little detail to compare."
    reaches = "reaches" if decided.accepted[0] else "is below"
    if not evidence.has_ridges:
        return f"Stage 2 needs two images, so stage 1 decides alone: {ms} {reaches} {cascade.alone:.3f}."
    if evidence.ms >= cascade.high:
        return f"{ms} reaches TH {cascade.high:.3f}, so stage 1 accepts."
    if evidence.ms <= cascade.low:
        return f"{ms} does not pass TL {cascade.low:.3f}, so stage 1 rejects."
    second = f"Stage 2's {cascade.fusion} score {decided.fused[0]:.3f} {reaches} {cascade.threshold:.3f}"
    scant = ", but the prints overlap too little for a rejection" if decided.no_value[0] else ""
    return f"{ms} lies between TL {cascade.low:.3f} and TH {cascade.high:.3f}. {second}{scant}."


def decide(evidence: Evidence, cascade: Cascade) -> Comparison:
    """Apply thresholds to what `measure` found. Cheap enough for a slider."""
    lacking = evidence.has_ridges and evidence.mo is None and cascade.low < evidence.ms < cascade.high
    if evidence.preset != cascade.preset or lacking:
        raise WorkbenchError("These settings need scores that were not measured. Compare the prints again.")
    decided = decide_all(evidence.scores, cascade)
    stage, no_value = int(decided.stage[0]), bool(decided.no_value[0])
    return Comparison(
        ms=evidence.ms,
        mo=evidence.mo if stage == 2 else None,
        fused=float(decided.fused[0]) if stage == 2 else None,
        score=float(decided.score[0]),
        stage=stage,
        decision="no value" if no_value else "accept" if decided.accepted[0] else "reject",
        fmr=None if no_value else float(decided.fmr[0]),
        reason=_reason(evidence, cascade, decided),
        cascade=cascade,
        evidence=evidence,
    )


def compare(
    a: Analysis, b: Analysis, cascade: Cascade | None = None, *, preset: str = "default"
) -> Comparison:
    """Run the cascade on two analysed prints, with `cascade`'s settings or else the defaults of `preset`."""
    cascade = cascade or default_cascade(preset)
    return decide(measure(a, b, cascade.preset, (cascade.low, cascade.high)), cascade)
