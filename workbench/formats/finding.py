"""Expand folders into the print files that they hold."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from workbench.formats.kinds import HEAD, SUFFIXES, kind_of
from workbench.formats.reading import PathLike

_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN"}
_DATABASES = (".fpcase", ".fpcase-journal")  # closing one would release this process's lock on it


def find_files(paths: Iterable[PathLike]) -> list[str]:
    """Each path that is not a folder as given, and the print files below each folder, in name order.

    In a folder, a file counts if its extension or else its content is a print's, so a damaged print
    is reported by `load` and notes are left alone. Hidden files and links to folders are passed over.
    """
    found: list[str] = []
    for path in (os.fspath(given) for given in paths):
        found += _walk(path) if Path(path).is_dir() else [path]
    return list(dict.fromkeys(found))


def _walk(folder: str) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder  # `load` names the cause
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
        elif "." + entry.name.rpartition(".")[2].lower() in SUFFIXES or _holds_print(entry):
            yield entry.path


def _holds_print(entry: os.DirEntry[str]) -> bool:
    try:
        if not entry.is_file() or entry.name.endswith(_DATABASES):
            return False
        with Path(entry.path).open("rb") as file:
            kind = kind_of(file.read(HEAD))
    except OSError:
        return False
    return kind is not None and kind.reader != "xyt"  # any table of numbers looks like one
