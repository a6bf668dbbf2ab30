"""`workbench classify` on a large folder, and how it scales from one core to two."""

from collections.abc import Iterator
from pathlib import Path

from workbench.batch import Workers, each_print
from workbench.batch.workers import available_cores
from workbench.classify import classify
from workbench.evaluation.bench.child import in_child, peak_megabytes
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.inputs import filled_folder
from workbench.evaluation.bench.timing import timed
from workbench.prints import Print
from workbench.ridges import analyse


def measure(context: Context) -> Iterator[Figure]:
    files, sample, rounds = (4, 2, 1) if context.quick else (1000, 100, 3)
    context.progress(f"Classifying {files:,} files", 0.0)
    (_, megabytes), milliseconds = timed(in_child, f"{__name__}:whole_run", filled_folder(context, files))
    name = f"folder of {files:,} files"
    yield Figure(
        f"{name}, classified", milliseconds / 1000, "s", note=f"whole process, {available_cores()} cores"
    )
    yield Figure(f"{name}, peak memory", megabytes, "MB")

    name = "throughput on two cores against one"
    if available_cores() < 2:
        yield Figure(name, None, "x", note="needs two cores")
        return
    context.progress("One core against two", 0.5)
    folder = filled_folder(context, sample)
    times = [[timed(_classify_folder, folder, jobs)[1] for jobs in (1, 2)] for _ in range(rounds)]
    one, two = map(min, zip(*times, strict=True))
    yield Figure(name, one / two, "x", 1.6, 1.9, True, f"{1000 * sample / two:.0f} prints a second on two")


def _top_class(impression: Print) -> str | None:
    return classify(analyse(impression)).top


def _classify_folder(folder: Path | str, jobs: int | None) -> int:
    with Workers(jobs) as workers:
        return sum(outcome.error is None for outcome in each_print(_top_class, [folder], workers))


def whole_run(folder: str) -> tuple[int, float | None]:
    """In a child process."""
    return _classify_folder(folder, None), peak_megabytes()
