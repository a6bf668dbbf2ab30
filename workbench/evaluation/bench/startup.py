"""Whole processes of the command line, from start to exit."""

from collections.abc import Iterator

from workbench.evaluation.bench.child import run_python
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.timing import median_ms, timed


def measure(context: Context) -> Iterator[Figure]:
    def seconds(*words: object) -> float:
        return median_ms(lambda: run_python("-m", "workbench", *words), 1 if context.quick else 5) / 1000

    context.progress("Starting commands", 0.0)
    yield Figure("workbench --help", seconds("--help"), "s", 0.3, 0.1)
    yield Figure("workbench classify, one file, warm", seconds("classify", context.rolled[0]), "s", 2, 0.8)
    if not context.quick:
        yield Figure("workbench compare, two files, warm", seconds("compare", *context.rolled[:2]), "s")
        context.progress("Compiling every kernel afresh", 0.5)
        empty = {"NUMBA_CACHE_DIR": str(context.folder / "kernels-of-a-command")}
        _, milliseconds = timed(run_python, "-m", "workbench", "classify", context.rolled[0], env=empty)
        yield Figure("workbench classify, first run after install", milliseconds / 1000, "s")
