"""Writes a trained PyTorch network as ONNX, so that it runs without PyTorch."""

import io
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch


def export_network(
    network: Any, examples: tuple[Any, ...], path: Path, free_axes: tuple[int, ...] = ()
) -> None:
    """Save `network` at `path`. Its inputs may have any size along `free_axes`."""
    names = [f"input{i}" for i in range(len(examples))]
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            examples,
            buffer,
            input_names=names,
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free_axes} for name in names},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.strip_doc_string(model)  # these hold the source paths of the machine that trained it
    path.write_bytes(model.SerializeToString())
