"""What the report says, section by section."""

from collections import Counter
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench import __version__
from workbench.casework import shapes
from workbench.casework.desk import Desk
from workbench.casework.documents import Details, named_values
from workbench.casework.exhibits import Exhibit
from workbench.casework.report.charts import HEIGHT, draw_charts
from workbench.casework.report.comparisons import chart_of, comparison_section
from workbench.casework.report.paper import Paper
from workbench.casework.report.results import Results
from workbench.casework.store import now
from workbench.errors import WorkbenchError
from workbench.formats import atomic_output
from workbench.models import model_version
from workbench.prints import CLASS_NAMES, Progress, no_progress
from workbench.ridges import Analysis

_SOURCES = {
    "user": "set by the examiner",
    "file": "stated in the file",
    "estimated": "estimated from the ridges",
    "assumed": "assumed",
}


def write_report(desk: Desk, path: str | PathLike[str], progress: Progress = no_progress) -> None:
    """`desk` comes from `Desk.for_report`."""
    results = Results(desk)
    inputs = [desk.case.path or "", *(exhibit.path for exhibit in desk.exhibits())]
    with atomic_output(path, inputs) as partial, TemporaryDirectory() as scratch:
        footing = f"Fingerprint Workbench {__version__}. History digest {desk.case.digest[:16]}."
        paper = Paper(footing, Path(scratch))
        _opening(paper, desk)
        findings, exhibits = desk.findings(""), desk.exhibits()
        for number, finding in enumerate(findings, 1):
            progress("Reporting the comparisons", 0.4 * number / len(findings))
            comparison_section(paper, results, number, finding)
        paper.heading("Prints", room=120)
        charted = {id for finding in findings for id in finding.prints}
        for number, exhibit in enumerate(exhibits, 1):
            progress("Reporting the prints", 0.4 + 0.5 * number / len(exhibits))
            _print_section(paper, results, exhibit, exhibit.id in charted)
        _settings(paper, results)
        progress("Reporting the history", 0.9)
        _history(paper, desk)
        partial.write_bytes(paper.output())


def _opening(paper: Paper, desk: Desk) -> None:
    details = desk.get("case", Details())
    paper.set_title("Friction ridge examination report")
    paper.add_page()
    paper.paragraph("Friction ridge examination report", 18, bold=True)
    paper.facts(
        [
            ("Case", details.title),
            ("Reference", details.reference),
            ("Case file", desk.case.path.name if desk.case.path else "none: this work is not in a case"),
            ("Reported", f"{_time(now())} by {desk.user}"),
            ("Notes", details.notes),
        ]
    )
    paper.note(
        "The software measures, and the examiner concludes. It is not validated for use as evidence. "
        "Its figures were worked out for this report from the stored originals, markup and settings."
    )
    rows = []
    for number, found in enumerate(desk.findings(""), 1):
        theirs = ((name, desk.finding(found.prints, name)) for name in desk.verifiers(found.prints))
        verified = "; ".join(f"{own.conclusion} ({name})" for name, own in theirs)
        concluded = f"{found.conclusion} ({found.concluded_by})" if found.conclusion else "none yet"
        rows.append([str(number), *(desk.names[id] for id in found.prints), concluded, verified or "none"])
    if rows:
        paper.grid(["", "Print A", "Print B", "Examiner's conclusion", "Verification"], rows, (1, 7, 7, 7, 7))


def _print_section(paper: Paper, results: Results, exhibit: Exhibit, compared: bool) -> None:
    examined, markup = results.examined(exhibit.id), results.desk.markup(exhibit.id, "")
    pictured = not compared and markup.marks is not None
    paper.heading(exhibit.name, 2, room=35 + HEIGHT * pictured)
    if pictured:
        draw_charts(paper, [chart_of(exhibit.name, examined, markup, [])])
        paper.note(shapes.KEY)
    found, analysis = examined.print, examined.analysis
    size = f"{found.width} x {found.height} px" + ("" if found.has_image else ", minutiae without an image")
    if analysis:
        size += f", {examined.ppi:g} ppi ({_SOURCES[analysis.resolution.source]})"
    part = f", print {exhibit.index + 1}" * bool(exhibit.index) + f", finger {exhibit.finger}" * bool(
        exhibit.finger
    )
    origins = Counter(mark.origin for mark in examined.marks) + Counter(deleted=len(markup.deleted))
    paper.facts(
        [
            ("File", Path(exhibit.path).name + part),
            ("SHA-256", exhibit.original or "none: the original file was not there to be stored"),
            ("Copy's SHA-256", exhibit.copy),
            ("Image", size),
            ("Region", "only the examiner's region of interest was analysed" * bool(markup.region)),
            ("Marks", ", ".join(f"{count} {origin}" for origin, count in origins.items())),
            ("Examiner's value", markup.value),
            ("Examiner's class", CLASS_NAMES.get(markup.pattern, "cannot be classed" * bool(markup.pattern))),
            *(_machine_class(results, analysis) if analysis else [("Not analysed", examined.problem)]),
            ("Notes", markup.notes),
        ]
    )


def _machine_class(results: Results, analysis: Analysis) -> list[tuple[str, str]]:
    try:
        verdict = results.classification(analysis)
    except WorkbenchError as error:
        return [("Machine's class", f"none. {error}")]
    if verdict.top is None:
        return [("Machine's class", " ".join(verdict.notes))]
    shares = ", ".join(f"{CLASS_NAMES[name]} {share:.1%}" for name, share in verdict.posterior.items())
    backoff = ", ".join(CLASS_NAMES[name] for name in verdict.backoff)
    return [
        (
            "Machine's class",
            " ".join([f"{CLASS_NAMES[verdict.top]}. Back-off set: {backoff}.", *verdict.notes]),
        ),
        ("Posterior", shares),
    ]


def _settings(paper: Paper, results: Results) -> None:
    paper.heading("Software and settings")
    records = {
        "Ridges": results.ridges,
        "Classifiers": results.classifiers,
        "Class decision": results.decision,
        "Cascade": results.cascade,
    }
    own = (
        f"; classifiers {model_version(Path(results.models))} from {results.models}" if results.models else ""
    )
    paper.facts([("Software", f"Fingerprint Workbench {__version__}"), ("Models", model_version() + own)])
    paper.facts((name, ", ".join(named_values(asdict(record)))) for name, record in records.items())  # type: ignore[call-overload]


def _history(paper: Paper, desk: Desk) -> None:
    paper.heading("History")
    rows, versions = [], ("", "")
    for number, event in enumerate(desk.case.events(), 1):
        changed = (event.software, event.models) != versions
        versions = event.software, event.models
        using = f" (software {event.software}, models {event.models})" * changed
        rows.append([str(number), _time(event.time), event.who, event.action + using])
    paper.grid(["", "When", "Who", "What"], rows, (9, 41, 26, 102))
    paper.facts([("History digest", desk.case.digest)])
    paper.note("Each entry's SHA-256 digest covers the one before, so the last vouches for all of them.")


def _time(text: str) -> str:
    return text.replace("T", " ")
