"""The prints that the bench runs on."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from PIL import Image

from workbench.errors import WorkbenchError
from workbench.evaluation.bench.figures import Context
from workbench.formats import find_files
from workbench.prints import CLASSES, Progress
from workbench.synthesis import synthesise


def write_print(path: Path, seed: int, impression: int = 0, ppi: int = 500, **options: Any) -> Path:
    """A synthetic print as a PNG file that states its resolution."""
    made = synthesise(CLASSES[-1 - seed % len(CLASSES)], seed, impression, ppi=ppi, **options)
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(made.print.pixels).save(path, dpi=(ppi, ppi))
    return path


def prepare(
    folder: Path,
    plain: Sequence[str],
    rolled: Sequence[str],
    card: Path | None,
    quick: bool,
    progress: Progress,
) -> Context:
    """The given prints, and synthetic ones for a kind that was not given."""

    def synthetic(kind: str, fingers: int, impressions: int) -> list[Path]:
        files = []
        for seed, number in product(range(2 if quick else fingers), range(1 if quick else impressions)):
            progress(f"Making {kind} prints", seed / fingers)
            files.append(
                write_print(folder / kind / f"{seed}_{number}.png", seed, number, rolled=kind != "plain")
            )
        return files

    return Context(
        folder,
        _found(plain, quick) if plain else synthetic("plain", 10, 8),  # as an FVC set
        _found(rolled, quick) if rolled else synthetic("rolled", 10, 2),
        quick,
        progress,
        card,
    )


def _found(paths: Sequence[str], quick: bool) -> list[Path]:
    if files := find_files(paths):
        return [Path(file).resolve() for file in files[: 2 if quick else None]]
    raise WorkbenchError(f"There are no print files in {', '.join(paths)}.")


def filled_folder(context: Context, count: int) -> Path:
    """A folder of `count` files: the rolled prints, over and over."""
    folder = context.folder / f"folder-of-{count}"
    if not folder.exists():
        folder.mkdir()
        for number in range(count):
            source = context.rolled[number % len(context.rolled)]
            copy = folder / f"{number:05}{source.suffix}"
            if number < len(context.rolled):
                copy.write_bytes(source.read_bytes())
            else:
                copy.hardlink_to(folder / f"{number % len(context.rolled):05}{source.suffix}")
    return folder
