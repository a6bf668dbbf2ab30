"""Remembers what evaluation has computed, so that a run resumes and a repeat is quick."""

import hashlib
import sqlite3
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

import workbench

FORMAT_VERSION = 1
MAX_BYTES = 2_000_000_000  # past this, the older half is dropped


def cache_path() -> Path:
    folder = user_cache_path("fingerprint-workbench", appauthor=False) / "evaluation"
    return folder / f"results-{FORMAT_VERSION}.sqlite"


def key_of(*parts: object) -> bytes:
    """A digest of bytes, and of values whose `repr` says all about them."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.digest()


@cache
def code_version(*packages: str) -> str:
    """A digest of the source of some subpackages, so that an edited method is not answered from the cache."""
    root = Path(workbench.__file__).parent
    files = (file for package in packages for file in sorted((root / package).rglob("*.py")))
    return key_of(workbench.__version__, *(file.read_bytes() for file in files)).hex()[:12]


class Cache:
    """A context that maps keys to bytes. Where it is damaged or cannot be written, things are recomputed."""

    def __init__(self, path: Path | None) -> None:
        """With no `path`, nothing is kept."""
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._open()
        if not self._database:  # a damaged file has been removed by now
            self._open()

    def _open(self) -> None:
        if not self._path:
            return
        with suppress(OSError, sqlite3.Error):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)  # templates are personal data
            self._database = sqlite3.connect(self._path, isolation_level=None)
            self._execute("PRAGMA synchronous = OFF")
            self._execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, seal BLOB)")
            used = "SELECT total(length(value)) FROM results"
            middle = "SELECT (min(rowid) + max(rowid)) / 2 FROM results"
            self._execute(f"DELETE FROM results WHERE ({used}) > ? AND rowid <= ({middle})", MAX_BYTES)

    def get(self, key: bytes) -> bytes | None:
        rows = self._execute("SELECT value, seal FROM results WHERE key = ?", key)
        return next((value for value, seal in rows if seal == key_of(key, value)), None)

    def put(self, key: bytes, value: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", key, value, key_of(key, value))

    def _execute(self, statement: str, *values: object) -> list[tuple[bytes, bytes]]:
        try:
            return self._database.execute(statement, values).fetchall() if self._database else []
        except (sqlite3.Error, UnicodeError) as error:
            self.close()
            if self._path and not isinstance(error, sqlite3.OperationalError):  # not just busy or full
                with suppress(OSError):
                    self._path.unlink()
            return []

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
