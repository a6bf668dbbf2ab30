"""The folders of real prints that the flow network and the matcher are trained on."""

from collections.abc import Collection
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.formats import find_files


def require_folders(data: Path, names: Collection[str]) -> None:
    """Refuse at once, and not after the first folders have been worked through."""
    if lacking := [name for name in names if not ((data / name).is_dir() and find_files([data / name]))]:
        raise WorkbenchError(
            f"This part is trained on the prints in the folders {', '.join(names)}. "
            f"{data} lacks: {', '.join(lacking)}."
        )
