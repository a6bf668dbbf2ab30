"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.errors import FormatError
from workbench.formats.reading import PathLike


@contextmanager
def atomic_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield an empty hidden file with the same extension, which becomes `path` if the block succeeds.

    Raises `FormatError` on entry if `path` is one of `inputs` under any name or cannot be written,
    and turns an `OSError` of the block into one.
    """
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{os.urandom(6).hex()}.partial{Path(path).suffix}"
    try:
        _check_target(target, path, inputs)
        partial.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, partial)
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise FormatError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_output(path: PathLike, data: bytes, inputs: Iterable[PathLike] = ()) -> None:
    """Write `data` through `atomic_output`."""
    with atomic_output(path, inputs) as partial:
        partial.write_bytes(data)


def _check_target(target: Path, shown: PathLike, inputs: Iterable[PathLike]) -> None:
    if not target.exists():
        return
    if not target.is_file():
        reason = "it is a folder or a device"
    elif any(Path(given).exists() and target.samefile(given) for given in inputs):
        reason = "it is an input, and inputs are never replaced"
    elif not os.access(target, os.W_OK):
        reason = "it is read-only"
    else:
        return
    raise FormatError(f"Cannot write {os.fspath(shown)}: {reason}.")
