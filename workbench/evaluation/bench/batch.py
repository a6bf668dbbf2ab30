"""`workbench classify` on a large folder, and how it scales from one core to two."""

from collections.abc import Iterator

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
    files = 4 if context.quick else 1000
    folder, name = filled_folder(context, files), f"folder of {files:,} files"
    context.progress(f"Classifying {files:,} files", 0.0)
    (_, megabytes), milliseconds = timed(in_child, f"{__name__}:classify_folder", folder, None)
    yield Figure(
        f"{name}, classified", milliseconds / 1000, "s", note=f"whole process, {available_cores()} cores"
    )
    yield Figure(f"{name}, peak memory", megabytes, "MB", note="the main process")

    name = "throughput on two cores against one"
    if available_cores() < 2:
        yield Figure(name, None, "x", note="needs two cores")
        return
    context.progress("One core against two", 0.3)
    one, two = (in_child(f"{__name__}:classify_folder", folder, jobs)[0] for jobs in (1, 2))
    yield Figure(name, two / one, "x", 1.6, 1.9, True, f"{two:.0f} prints a second on two")


def _top_class(impression: Print) -> str | None:
    return classify(analyse(impression)).top


def classify_folder(folder: str, jobs: int | None) -> tuple[float, float | None]:
    """In a child process: prints a second once the first is done, and peak memory."""
    with Workers(jobs, processes=True) as workers:
        outcomes = each_print(_top_class, [folder], workers)
        next(outcomes)
        done, milliseconds = timed(sum, (outcome.error is None for outcome in outcomes))
    return 1000 * done / milliseconds, peak_megabytes()
