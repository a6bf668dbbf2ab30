"""Runs a function in a new process, so that its start-up time and peak memory are its own."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError

_PATIENCE = 600  # seconds
_AS_INSTALLED = {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}  # as `workbench` runs


def run_python(*words: object, env: Mapping[str, str] | None = None) -> str:
    """The output of `python WORD...`, with `env` added to the environment."""
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        env={**os.environ, **_AS_INSTALLED, **(env or {})},
        capture_output=True,
        text=True,
        timeout=_PATIENCE,
    )
    if done.returncode:
        lines = (done.stderr or done.stdout).strip().splitlines()
        raise WorkbenchError(f"A process ended with status {done.returncode}. {''.join(lines[-1:])}")
    return done.stdout


def in_child(function: str, *arguments: Any, env: Mapping[str, str] | None = None) -> Any:
    """The result of "module:name" called with `arguments`. Both travel as JSON, and paths as text."""
    output = run_python("-m", __name__, function, json.dumps(arguments, default=os.fspath), env=env)
    return json.loads(output.splitlines()[-1])


def peak_megabytes() -> float | None:
    """This process's highest resident memory, on Linux. `getrusage` would count the parent's too."""
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else None


if __name__ == "__main__":
    module, name = sys.argv[1].split(":")
    print(json.dumps(getattr(import_module(module), name)(*json.loads(sys.argv[2]))), flush=True)
