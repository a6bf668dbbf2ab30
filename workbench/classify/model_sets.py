"""A model set: one folder with every classifier's model, their fusion, and how they were trained."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from workbench.classify.classifiers import CLASSIFIERS
from workbench.classify.fusion import mean_fit
from workbench.classify.parameters import ClassifyParameters
from workbench.errors import ModelError, WorkbenchError
from workbench.models import SHIPPED, load_arrays, model_version
from workbench.parameters import updated
from workbench.prints import Array
from workbench.ridges.parameters import RidgeParameters

FORMAT = 1
MANIFEST = "classification.json"
UPRIGHT = "upright.onnx"
FUSION = "fusion.npz"
HELD_OUT = "held-out.npz"  # the classifiers' out-of-fold outputs, from which back-off is set
MODEL_FILES = (*(classifier.file for classifier in CLASSIFIERS.values()), UPRIGHT, FUSION, HELD_OUT)


@dataclass(frozen=True, eq=False)
class ModelSet:
    folder: Path
    version: str
    parameters: ClassifyParameters
    ridge_parameters: RidgeParameters
    cards_seen: frozenset[str]  # the people whose prints it was trained on, as the labels name them
    figures: dict[str, Any]  # out-of-fold, as training measured them

    @cached_property
    def models(self) -> dict[str, Any]:
        """By classifier: its arrays, or the path of its network."""
        paths = {name: self.folder / classifier.file for name, classifier in CLASSIFIERS.items()}
        return {name: load_arrays(path) if path.suffix == ".npz" else path for name, path in paths.items()}

    @cached_property
    def fusion(self) -> dict[str, Array]:
        return mean_fit(load_arrays(self.folder / FUSION))


@lru_cache(16)
def _model_paths(folder: Path) -> tuple[Path, ...]:
    return tuple(folder / name for name in MODEL_FILES)


def model_set(folder: Path | str | None = None) -> ModelSet:
    """The model set in `folder`, by default the shipped one. Raises `ModelError` if it is not one."""
    folder = SHIPPED if folder is None else Path(folder).absolute()
    try:
        return _read(folder, model_version(*_model_paths(folder)))
    except OSError as error:
        missing = Path(error.filename or folder).name
        raise ModelError(f"{folder} is not a model set: {missing}: {error.strerror}.") from error


@lru_cache(16)
def _read(folder: Path, version: str) -> ModelSet:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"it has format {manifest['format']}, and this version reads format {FORMAT}")
        if manifest["version"] != version:
            raise ValueError("a model file has changed since training")
        return ModelSet(
            folder,
            version,
            updated(ClassifyParameters(), manifest["parameters"]),
            updated(RidgeParameters(), manifest["ridge_parameters"]),
            frozenset(manifest["cards_seen"]),
            manifest["figures"],
        )
    except (ValueError, KeyError, TypeError, WorkbenchError) as error:
        raise ModelError(f"The model set in {folder} cannot be used ({error}). Train it again.") from error


def write_manifest(
    folder: Path, parameters: ClassifyParameters, ridge_parameters: RidgeParameters, **details: Any
) -> None:
    """Describe the models in `folder`. `details` must hold `cards_seen` and `figures`."""
    manifest = {
        "format": FORMAT,
        "version": model_version.__wrapped__(*_model_paths(folder)),
        "parameters": asdict(parameters),
        "ridge_parameters": asdict(ridge_parameters),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest | details, indent=1) + "\n", encoding="utf-8")
