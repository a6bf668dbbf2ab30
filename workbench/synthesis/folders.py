"""Writes a folder of synthetic prints, with `labels.csv` and `truth.json`."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

from workbench.batch import Workers
from workbench.errors import WorkbenchError
from workbench.formats import write_output
from workbench.prints import WORKING_PPI, Progress, no_progress
from workbench.synthesis.impression import synthesise
from workbench.synthesis.samples import IMPRESSIONS, SAMPLES, SEEDS, sample_path

TRUTH_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    """A file's name, and the arguments of `synthesise` that make it."""

    file: str
    pattern: str
    seed: int
    impression: int
    rolled: bool = True
    size: tuple[int, int] | None = None
    ppi: float = WORKING_PPI
    wear: float = 0.3
    offset: tuple[float, float] = (0, 0)


def sample_recipes() -> list[Recipe]:
    return [
        Recipe(sample_path(pattern, n).name, pattern, SEEDS[pattern], n, **IMPRESSIONS[n])
        for pattern, n in SAMPLES
    ]


def write_folder(
    folder: Path, recipes: Sequence[Recipe], workers: Workers, progress: Progress = no_progress
) -> None:
    """Make every print. Nothing that is already in the folder is replaced."""
    for name in ("labels.csv", "truth.json", *(recipe.file for recipe in recipes)):
        if (folder / name).exists():
            raise WorkbenchError(f"{folder / name} exists already. Choose a new or empty folder.")
    truths: list[dict[str, Any]] = []
    for recipe, (png, points) in zip(recipes, workers.map_prints(_make, recipes, len(recipes)), strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        write_output(folder / recipe.file, png)
        truths.append(asdict(recipe) | {"singular_points": points})
        progress(f"{len(truths):,} of {len(recipes):,} prints", len(truths) / len(recipes))
    truth = {"format_version": TRUTH_VERSION, "synthetic": True, "prints": truths}
    write_output(folder / "truth.json", f"{json.dumps(truth, indent=1)}\n".encode())
    write_output(folder / "labels.csv", _sheet(recipes).encode())


def _make(recipe: Recipe) -> tuple[bytes, list[dict[str, Any]]]:
    made = synthesise(**{name: value for name, value in asdict(recipe).items() if name != "file"})
    note = PngImagePlugin.PngInfo()
    note.add_text("Description", "Synthetic fingerprint")
    png = io.BytesIO()
    Image.fromarray(made.print.pixels).save(png, "PNG", dpi=(recipe.ppi, recipe.ppi), pnginfo=note)
    points = [
        {"kind": point.kind, "x": round(point.x, 1), "y": round(point.y, 1), "angle": round(point.angle, 3)}
        for point in made.singular_points
    ]
    return png.getvalue(), points


def _sheet(recipes: Sequence[Recipe]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["file", "class", "ppi", "finger"])
    writer.writerows([r.file, r.pattern, f"{r.ppi:g}", f"synthetic-{r.pattern}{r.seed}"] for r in recipes)
    return text.getvalue()
