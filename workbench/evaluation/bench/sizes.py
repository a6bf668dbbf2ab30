"""Time and peak memory from a file to its verdict and template, for each size of input."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import workbench
from workbench.evaluation.bench.child import in_child, peak_megabytes
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.timing import median_ms

_SIZES = {  # width and height, ppi, and whether it is rolled
    "300x300 plain": ((300, 300), 500, False),
    "512x512 rolled": ((512, 512), 500, True),
    "832x768 rolled": ((832, 768), 500, True),
    "1024x1024 at 1000 ppi": ((1024, 1024), 1000, True),
}


def measure(context: Context) -> Iterator[Figure]:
    for done, (name, file) in enumerate(_inputs(context)):
        context.progress(name, done / (len(_SIZES) + 2))
        milliseconds, megabytes = in_child(f"{__name__}:process", file, 1 if context.quick else 7)
        yield Figure(f"{name}, file to verdict", milliseconds, "ms")
        yield Figure(f"{name}, peak memory", megabytes, "MB")


def _inputs(context: Context) -> Iterator[tuple[str, Path]]:
    from workbench.evaluation.bench.inputs import write_print

    for name, (size, ppi, rolled) in _SIZES.items():
        yield name, write_print(context.folder / "size.png", 0, ppi=ppi, size=size, rolled=rolled)
        if context.quick:
            return
    middle = np.asarray(Image.open(write_print(context.folder / "size.png", 0)))[94:-94, 94:-94]
    Image.fromarray(np.tile(middle, (5, 5))).save(context.folder / "size.png", dpi=(500, 500))
    yield "1620x1620, ridges all over", context.folder / "size.png"  # ten times 512x512
    if context.card:
        yield f"card of {len(workbench.load(context.card))} images", context.card
    else:
        files = [
            write_print(context.folder / f"card-{seed}.png", seed, size=(832, 768)) for seed in range(10)
        ]
        first, *others = map(Image.open, files)
        first.save(context.folder / "card.tif", save_all=True, append_images=others, dpi=(500, 500))
        yield "card of ten 832x768 prints", context.folder / "card.tif"


def process(file: str, repeats: int) -> tuple[float, float | None]:
    """In a child process, on one thread."""
    from workbench.batch.workers import hold_libraries_to_one_thread
    from workbench.classify import classify
    from workbench.formats import fingers, load
    from workbench.match import template

    def once() -> None:
        for whole in load(file):
            for analysis in map(workbench.analyse, fingers(whole)):
                classify(analysis)
                template(analysis)

    hold_libraries_to_one_thread()
    return median_ms(once, repeats), peak_megabytes()
