"""The case file: one SQLite database that is only ever appended to. docs/case-file.md gives the format."""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from workbench import __version__
from workbench.errors import WorkbenchError
from workbench.formats import atomic_output
from workbench.models import model_version

SUFFIX = ".fpcase"
VERSION = 1
_APPLICATION_ID = int.from_bytes(b"FPWC")
_TABLES = {
    "files": "sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL",
    "history": "number INTEGER PRIMARY KEY, time TEXT, who TEXT, action TEXT, software TEXT, models TEXT, "
    "digest TEXT",
    "revisions": "event INTEGER REFERENCES history, key TEXT, value TEXT, PRIMARY KEY (event, key)",
}


class CaseError(WorkbenchError):
    """A case cannot be opened, or an edit cannot be made or saved."""


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Event:
    """One line of the history, with the documents that it changed as JSON."""

    who: str
    action: str
    changes: Mapping[str, str] = field(default_factory=dict)
    time: str = field(default_factory=now)
    software: str = __version__
    models: str = field(default_factory=model_version)

    @property
    def row(self) -> list[str]:
        """Names from a file system may hold bytes that are not text, which SQLite would refuse."""
        texts = self.time, self.who, self.action, self.software, self.models
        return [text.encode(errors="backslashreplace").decode() for text in texts]

    def digest(self, previous: str) -> str:
        return sha256(json.dumps([previous, *self.row, sorted(self.changes.items())]).encode())


class Case:
    """`documents` holds the latest revision of each key. Any thread may call the methods."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None, writable: bool) -> None:
        self._connection, self.path, self.writable = connection, path, writable
        self._lock = threading.RLock()
        self.documents: dict[str, str] = {}
        self.length, self.digest = 0, ""

    @classmethod
    def in_memory(cls) -> Self:
        """For work begun outside a case."""
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        _lay_out(connection)
        return cls(connection, None, True)

    @classmethod
    def create(cls, path: str | os.PathLike[str]) -> Self:
        if os.path.lexists(path):
            raise CaseError(f"{os.fspath(path)} exists, and a new case never replaces a file.")
        with atomic_output(path) as partial, _explained("create"), closing(sqlite3.connect(partial)) as new:
            _lay_out(new)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Take the case for this process alone until `close`. One that cannot be written opens read-only."""
        file = Path(path).resolve()
        if not file.is_file():
            raise CaseError(f"There is no case file {os.fspath(path)}.")
        writable = os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
        with _explained("open"):
            address = f"{file.as_uri()}?mode={'rw' if writable else 'ro'}"
            connection = sqlite3.connect(
                address, 0.2, isolation_level=None, check_same_thread=False, uri=True
            )
            case = cls(connection, file, writable)
            try:
                case._load()
            except BaseException:
                connection.close()
                raise
        return case

    def _load(self) -> None:
        run = self._connection.execute
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise CaseError("This is not a Fingerprint Workbench case file.")
        if (version := run("PRAGMA user_version").fetchone()[0]) > VERSION:
            raise CaseError(
                f"This case has format {version}, and this program reads format {VERSION}. "
                "Open it with a newer Fingerprint Workbench."
            )
        if self.writable:
            self._connection.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT"
            )
        for event, digest in self._stored_events():
            self._note(event, event.digest(self.digest))
            if digest != self.digest:
                raise CaseError(f"The case is damaged or was altered: entry {self.length} fails its digest.")

    def snapshot(self) -> "Case":
        """The case as it is now, for reading on another thread while edits go on."""
        still = copy(self)
        still.documents, still.writable = dict(self.documents), False
        return still

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def append(self, events: Iterable[Event], files: Iterable[bytes] = ()) -> None:
        """Save all of it or none. On return it is on the disk."""
        if not self.writable:
            raise CaseError("This case or its folder is read-only. Work on a copy to change it.")
        with self._lock, _explained("save to"):
            run, digest, saved = self._connection.execute, self.digest, []
            with self._connection:
                run("BEGIN IMMEDIATE")
                for data in files:
                    run("INSERT OR IGNORE INTO files VALUES (?, ?)", (sha256(data), data))
                for number, event in enumerate(events, self.length + 1):
                    digest = event.digest(digest)
                    run("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", (number, *event.row, digest))
                    for key, value in event.changes.items():
                        run("INSERT INTO revisions VALUES (?, ?, ?)", (number, key, value))
                    saved.append((event, digest))
            for event, digest in saved:
                self._note(event, digest)

    def _note(self, event: Event, digest: str) -> None:
        self.length, self.digest = self.length + 1, digest
        self.documents.update(event.changes)

    def events(self) -> list[Event]:
        with self._lock, _explained("read"):
            return [event for event, _ in self._stored_events()][: self.length]

    def _stored_events(self) -> Iterator[tuple[Event, str]]:
        run = self._connection.execute
        for number, time, who, action, software, models, digest in run("SELECT * FROM history ORDER BY 1"):
            changes = dict(run("SELECT key, value FROM revisions WHERE event = ?", (number,)))
            yield Event(who, action, changes, time, software, models), digest

    def file(self, digest: str) -> bytes:
        with self._lock, _explained("read"):
            row = self._connection.execute("SELECT bytes FROM files WHERE sha256 = ?", (digest,)).fetchone()
        if not row or not isinstance(row[0], bytes) or sha256(row[0]) != digest:
            raise CaseError("The case is damaged: this print's bytes no longer have their SHA-256.")
        return row[0]


def _lay_out(connection: sqlite3.Connection) -> None:
    script = [f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"]
    for table, columns in _TABLES.items():
        script.append(f"CREATE TABLE {table} ({columns})")
        script += [
            f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'a case is append-only'); END"
            for change in ("update", "delete")
        ]
    connection.executescript(f"BEGIN; {'; '.join(script)}; COMMIT")


@contextmanager
def _explained(verb: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError as error:
        raise CaseError(f"Cannot {verb} the case: it has been closed.") from error
    except (
        sqlite3.Error,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:
        cause = {
            sqlite3.SQLITE_BUSY: "it is open for writing in another window or program. Close it there first",
            sqlite3.SQLITE_FULL: "the disk is full. Every earlier edit is safe. Free some space and go on",
            sqlite3.SQLITE_IOERR: "the disk is full or failing. Every earlier edit is safe",
            sqlite3.SQLITE_READONLY: "it was moved, deleted or made read-only while open",
            sqlite3.SQLITE_CANTOPEN: "the file or its folder is out of reach",
            sqlite3.SQLITE_NOTADB: "it is damaged, or not a case file",
            sqlite3.SQLITE_TOOBIG: "a file is too large for it",
        }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"it is damaged ({error})")
        raise CaseError(f"Cannot {verb} the case: {cause}.") from error
