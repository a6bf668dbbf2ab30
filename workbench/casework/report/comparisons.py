"""The report's pages on one comparison."""

from collections.abc import Sequence

import numpy as np

from workbench.casework import shapes
from workbench.casework.findings import Finding
from workbench.casework.marks import Mark, Markup, machine_pairs
from workbench.casework.report.charts import HEIGHT, Chart, draw_charts
from workbench.casework.report.paper import Paper
from workbench.casework.report.results import Examined, Results
from workbench.match import Comparison, odds_text

_MEANING = (
    "Scores run from 0 to 1, and higher is more alike. Ms compares the minutiae. At or below TL it rejects, "
    "and at or above TH it accepts. Between them, stage 2 adds the ridges' evidence, such as the orientation "
    "score Mo, and the fused score decides. The false match rate is the share of pairs from different "
    "fingers, in the reference data, that scored as high. It is not the chance that this conclusion is wrong."
)


def chart_of(caption: str, examined: Examined, markup: Markup, paired: Sequence[Mark]) -> Chart:
    """With pairs, the machine's other marks are left out so that the ridges show."""
    shown = [mark for mark in examined.marks if not paired or mark.is_own or mark in paired]
    drawn = [*shapes.region_shapes(markup.region), *shapes.mark_shapes(shown, examined.ppi)]
    focus = np.vstack([shapes.positions(examined.marks), np.reshape(markup.region, (-1, 2))])
    return Chart(caption, examined.print.pixels, examined.ppi, drawn, focus, shapes.positions(paired))


def comparison_section(paper: Paper, results: Results, number: int, finding: Finding) -> None:
    desk, prints = results.desk, finding.prints
    sides = [results.examined(id) for id in prints]
    withheld = not finding.conclusion and not desk.score_shown(prints)
    comparison = None if withheld else results.comparison(prints)
    pairs: list[tuple[int, int, str]] = [(pair.a, pair.b, pair.status) for pair in finding.charted]
    whose = "The numbered pairs are those that the examiner accepted or added."
    if not pairs:
        whose = "The examiner charted no pairs."
    if (
        not finding.pairs
        and finding.conclusion != "exclusion"
        and comparison
        and comparison.decision == "accept"
    ):
        analyses = [side.analysis.minutiae for side in sides if side.analysis]
        proposed = machine_pairs(comparison.evidence.pairs, analyses, [side.marks for side in sides])
        pairs = [(a, b, "proposed") for a, b in proposed]
        whose += " The numbered pairs are the machine's, and were not checked."
    by_id = [{mark.id: mark for mark in side.marks} for side in sides]
    paired = [[by_id[side][int(pair[side])] for pair in pairs] for side in (0, 1)]

    paper.heading(f"Comparison {number}", room=HEIGHT + 40)
    charts = [
        chart_of(f"{letter}: {desk.names[id]}", side, desk.markup(id, ""), marks)
        for letter, id, side, marks in zip("AB", prints, sides, paired, strict=True)
    ]
    draw_charts(paper, charts)
    paper.note(f"The images are the originals, without enhancement. {whose} {shapes.KEY}")
    _conclusion(paper, results, finding, "Examiner's conclusion", "")
    for verifier in desk.verifiers(prints):
        _conclusion(paper, results, desk.finding(prints, verifier), "Verification", verifier)
    paper.heading("The machine's measurement", 2)
    if comparison:
        _scores(paper, comparison)
    else:
        problem = " ".join(side.problem for side in sides).strip()
        paper.paragraph(
            "Withheld: the examiner has neither concluded nor asked for it." if withheld else problem
        )
    if pairs:
        paper.heading("Paired minutiae", 2)
        rows = [
            [str(count), f"{a.origin} {a}", f"{b.origin} {b}", pair[2]]
            for count, (a, b, pair) in enumerate(zip(*paired, pairs, strict=True), 1)
        ]
        paper.grid(["", "On A (x, y in px)", "On B", "Pair"], rows, (1, 11, 11, 2.5))


def _conclusion(paper: Paper, results: Results, finding: Finding, title: str, layer: str) -> None:
    desk, prints = results.desk, finding.prints
    paper.heading(f"{title}: {finding.conclusion or 'none yet'}", 2)
    if not finding.conclusion:
        return
    circumstances = [f"{'After' if finding.score_seen else 'Without'} sight of the machine's score."]
    if layer:
        circumstances.append(
            f"{'Blind to' if finding.blind else 'Not blind: after sight of'} the examiner's work."
        )
    if desk.changed_since_concluded(prints, layer):
        circumstances.append("The markup or the pairs have changed since; see the history.")
    ppi = [results.examined(id).ppi for id in prints]
    rejected = len(finding.pairs) - len(finding.charted)
    paper.facts(
        [
            ("Reason", finding.reason),
            ("By", f"{finding.concluded_by}, {finding.concluded_at.replace('T', ' ')}"),
            ("Reached", " ".join(circumstances)),
            ("Pairs", f"{len(finding.charted)} charted, {rejected} of the machine's rejected"),
            ("Differences", "\n".join(desk.differences(prints, layer, ppi).sentences()) if layer else ""),
        ]
    )


def _scores(paper: Paper, comparison: Comparison) -> None:
    cascade = comparison.cascade
    limits = f"TL {cascade.low:.3f}, TH {cascade.high:.3f}"
    if not comparison.evidence.has_ridges:
        limits = f"threshold {cascade.alone:.3f}"
    fused = "" if comparison.fused is None else f"{comparison.fused:.3f} (threshold {cascade.threshold:.3f})"
    paper.facts(
        [
            ("Decision", f"{comparison.decision}, at stage {comparison.stage}. {comparison.reason}"),
            ("Ms", f"{comparison.ms:.3f} ({limits})"),
            ("Mo", "" if comparison.mo is None else f"{comparison.mo:.3f}"),
            ("Fused score", fused),
            ("Ranking score", f"{comparison.score:.3f}"),
            ("False match rate", "" if comparison.fmr is None else odds_text(comparison.fmr)),
        ]
    )
    paper.note(_MEANING)
