"""Finds and loads trained models: `.npz` arrays and ONNX networks, never pickles."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import workbench_resources

from workbench.errors import ModelError
from workbench.prints import Array

RESOURCES = Path(workbench_resources.__file__).parent
SHIPPED = RESOURCES / "models"


def _damaged(path: Path, error: Exception) -> ModelError:
    return ModelError(f"The model {path} is missing or damaged ({error}). Reinstall, or train it again.")


@cache
def load_arrays(path: Path) -> dict[str, Array]:
    try:
        with np.load(path) as arrays:
            return dict(arrays)
    except Exception as error:  # zipfile, zlib and numpy each have their own
        raise _damaged(path, error) from error


@cache
def _session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read once at import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # prints run in parallel instead
    options.enable_mem_pattern = False  # it would keep a plan for every image size
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise _damaged(path, error) from error


def run_network(path: Path, *inputs: Array) -> list[Array]:
    """Run an ONNX network on the calling thread."""
    session = _session(path)
    return session.run(None, {port.name: x for port, x in zip(session.get_inputs(), inputs, strict=True)})


@cache
def model_version(*paths: Path) -> str:
    """A short digest of the given model files and folders; by default, of all shipped models."""
    digest = hashlib.sha256()
    for path in paths or (SHIPPED,):
        for file in sorted(path.rglob("*.*")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def forget_models() -> None:
    """Drop what was loaded, after training has replaced a file."""
    for loader in (load_arrays, _session, model_version):
        loader.cache_clear()
