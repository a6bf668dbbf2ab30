"""What the tour shows and says. Every number in it is read from the results on screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workbench.classify import TITLES, Classification
from workbench.match import Comparison, odds_text
from workbench.prints import CLASS_NAMES
from workbench.ridges import Analysis
from workbench.synthesis.samples import sample_path, tour_pair


@dataclass(frozen=True)
class PrintStop:
    """A stop in Inspect."""

    title: str
    text: str
    file: Path
    finding: Callable[[Analysis, Classification], str]
    layers: tuple[str, ...] = ()
    classifier: str = ""  # whose evidence is shown


@dataclass(frozen=True)
class PairStop:
    """A stop in Compare."""

    title: str
    text: str
    files: tuple[Path, Path]

    def finding(self, comparison: Comparison) -> str:
        odds = f" False match rate: {odds_text(comparison.fmr)}." if comparison.fmr is not None else ""
        return comparison.reason + (odds if comparison.decision == "accept" else "")


def _flow(analysis: Analysis, _: Classification) -> str:
    flow = analysis.ridges.flow
    return (
        f"Ridges lie {flow.period[flow.mask].mean():.1f} px apart, with a clarity of {analysis.quality:.2f}."
    )


def _ridges(analysis: Analysis, _: Classification) -> str:
    kinds = [point.kind for point in analysis.singular_points]
    return (
        f"Minutiae: {len(analysis.minutiae)}. Cores: {kinds.count('core')}. Deltas: {kinds.count('delta')}."
    )


def _vote(name: str, _: Analysis, verdict: Classification) -> str:
    values = verdict.likelihoods[name]
    best = max(values, key=values.__getitem__)
    return f"On this print it favours the {CLASS_NAMES[best]}, with {values[best]:.0%}."


def _posterior(_: Analysis, verdict: Classification) -> str:
    ranked = sorted(verdict.posterior.items(), key=lambda item: -item[1])
    return "Posterior: " + ", ".join(f"{CLASS_NAMES[name]} {value:.1%}" for name, value in ranked[:3]) + "."


def _backoff(_: Analysis, verdict: Classification) -> str:
    names = ", ".join(CLASS_NAMES[name] for name in verdict.backoff)
    accepted = verdict.decision.accepted_error
    return f"At {accepted:.1%} accepted error, search: {names}. That is {verdict.searched:.0%} of a database."


def _classifier(name: str, pattern: str, text: str) -> PrintStop:
    return PrintStop(TITLES[name], text, sample_path(pattern), partial(_vote, name), classifier=name)


STOPS = (
    PrintStop(
        "Ridge flow",
        "First the print is parted from its background, and the direction and spacing of its ridges are "
        "measured. The samples are synthetic, and all that you see is computed as you go.",
        sample_path("L"),
        _flow,
        ("mask", "orientation"),
    ),
    PrintStop(
        "Ridges and minutiae",
        "Filtered along that flow, the ridges are thinned to a skeleton, which ends or divides at the "
        "minutiae. Hover over a mark for its numbers. Hold H to see the bare print.",
        sample_path("L"),
        _ridges,
        ("skeleton", "minutiae", "singular-points"),
    ),
    _classifier(
        "hmm_horizontal",
        "W",
        "Seven classifiers now vote on the pattern. This one walks along horizontal lines, and asks which "
        "class best explains the spacing, slope and bend of the ridges that it crosses.",
    ),
    _classifier(
        "hmm_vertical",
        "W",
        "The same model reads vertical lines. It crosses other ridges, so it makes other mistakes.",
    ),
    _classifier(
        "trees",
        "W",
        "Each tree asks where the ridges turn, and how those points lie to each other. Page through the "
        "trees below the print to read their questions.",
    ),
    _classifier(
        "pnn",
        "W",
        "As in PCASYS, a coarse grid of ridge directions is centred on the pattern and compared with "
        "stored prints of each class.",
    ),
    _classifier(
        "pseudoridge",
        "W",
        "Curves are traced through the flow. A lobe that opens upward is seldom found outside a whorl.",
    ),
    _classifier(
        "network",
        "R",
        "A small convolutional network sees the whole flow. The map shows the parts that moved its vote.",
    ),
    _classifier(
        "rules",
        "R",
        "As an examiner would, it reasons from the number and places of the cores and deltas.",
    ),
    PrintStop(
        "Fusion",
        "The votes in the grid on the right are weighted and joined with how common each class is. Untick a "
        "classifier, or change the priors, and watch the posterior move.",
        sample_path("T"),
        _posterior,
        ("singular-points",),
    ),
    PrintStop(
        "Back-off",
        "A plain impression shows less of the finger. Where the class is in doubt, a search takes in other "
        "classes too. Drag Accepted error on the right to trade misses against the size of the search.",
        sample_path("T", 3),
        _backoff,
        ("singular-points",),
    ),
    PairStop(
        "A clear match",
        "Two impressions of one finger. Stage 1 grows a framework of minutiae triangles that fits both. "
        "Hover over a triangle to light its partner.",
        tour_pair("accept"),
    ),
    PairStop(
        "A clear non-match",
        "Two different fingers. A few triangles agree by chance, but the framework cannot grow.",
        tour_pair("reject"),
    ),
    PairStop(
        "A closer look",
        "Between the thresholds TL and TH the minutiae alone do not decide, so stage 2 aligns the prints and "
        "compares their ridges. Drag a threshold below to see what it costs.",
        tour_pair("stage 2"),
    ),
)
