"""A gallery: one SQLite file of templates, with where each print came from. It holds no images."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from workbench.errors import FormatError
from workbench.gallery.index import MINUTIA_BYTES, Index, index_entry
from workbench.gallery.keys import SearchKey, class_bits
from workbench.match import Template, template_version

FORMAT_VERSION = 1
_APPLICATION = int.from_bytes(b"FPWG")
_WAIT_SECONDS = 30  # for another program's write

_TABLES = (
    "CREATE TABLE about (template_version TEXT NOT NULL, revision BLOB NOT NULL)",
    """CREATE TABLE prints (
        id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, file BLOB NOT NULL,
        location BLOB NOT NULL, position INTEGER NOT NULL, finger INTEGER, ppi REAL,
        classes TEXT NOT NULL, crc INTEGER NOT NULL)""",
    """CREATE TABLE index_entries (
        id INTEGER PRIMARY KEY REFERENCES prints ON DELETE CASCADE, classes INTEGER NOT NULL,
        data BLOB NOT NULL, crc INTEGER NOT NULL)""",
    """CREATE TABLE templates (
        id INTEGER PRIMARY KEY REFERENCES prints ON DELETE CASCADE,
        data BLOB NOT NULL, crc INTEGER NOT NULL)""",
)
_COLUMNS = "id, classes, digest, file, location, position, finger, ppi, crc"


@dataclass(frozen=True)
class Source:
    """Where a print came from."""

    digest: bytes  # its `content_digest`
    file: str  # as given or found
    location: str  # the absolute path
    index: int = 0
    finger: int | None = None  # from 1, where the image held several
    ppi: float | None = None  # where the user gave one

    @property
    def place(self) -> tuple[str, int, int | None]:
        return self.location, self.index, self.finger

    @property
    def name(self) -> str:
        parts = (f" #{self.index}" if self.index else "", f" finger {self.finger}" if self.finger else "")
        return Path(self.file).name + "".join(parts)


@dataclass(frozen=True)
class Enrolled:
    id: int  # never reused
    classes: str
    source: Source


class Gallery:
    """Each call is its own transaction, so threads and programs can share a gallery."""

    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        """Open the gallery at `path`. With `create`, make it if there is no file or an empty one."""
        self.path = Path(path).absolute()
        self._index: tuple[bytes, Index] | None = None
        if not self.path.is_file() and (self.path.exists() or not create):
            raise FormatError(f"There is no gallery file at {path}.")
        with self._connection("rwc" if create else "rw") as database:
            marked = database.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION
            if create and not self.path.stat().st_size:
                _make_tables(database)
            elif not marked:
                raise FormatError(f"{path} is not a gallery.")
            self._check_versions(database)

    def __len__(self) -> int:
        with self._connection() as database:
            return database.execute("SELECT count(*) FROM prints").fetchone()[0]

    def prints(self) -> list[Enrolled]:
        """Everything enrolled, oldest first."""
        with self._connection() as database:
            return [_enrolled(row) for row in database.execute(f"SELECT {_COLUMNS} FROM prints ORDER BY id")]

    def find(self, digest: bytes) -> Enrolled | None:
        with self._connection() as database:
            return _select(database, "digest", digest)

    def entries(self, ids: Iterable[int]) -> dict[int, Enrolled]:
        """Those of `ids` that are still enrolled."""
        with self._connection() as database:
            return {number: entry for number in ids if (entry := _select(database, "id", number))}

    def templates(self, ids: Iterable[int]) -> dict[int, Template]:
        """The templates of those of `ids` that are still enrolled."""
        with self._connection() as database:
            database.execute("BEGIN")
            query = "SELECT id, data, crc FROM templates WHERE id = ?"
            rows = [row for number in ids for row in database.execute(query, [number]).fetchall()]
            return {number: Template.from_bytes(_verified(data, crc)) for number, data, crc in rows}

    def index(self) -> Index:
        """The fast index, which stays in memory until the file changes."""
        with self._connection() as database:
            database.execute("BEGIN")
            self._check_versions(database)
            (revision,) = database.execute("SELECT revision FROM about").fetchone()
            if not self._index or self._index[0] != revision:
                self._index = None  # so that two are never held
                self._index = revision, _read_index(database)
            return self._index[1]

    def add(self, prints: Iterable[tuple[Source, SearchKey | None]]) -> list[str]:
        """Store all or none, and say of each whether it was "added", "updated" or a "duplicate".

        A print that is there already is updated by a key made at another resolution. Given with no key,
        it takes the new source as its place.
        """
        with self._writing() as database:
            return [_add(database, source, key) for source, key in prints]

    def remove(self, ids: Sequence[int]) -> int:
        """Erase prints from the file, and return how many there were."""
        with self._writing() as database:
            return database.executemany(
                "DELETE FROM prints WHERE id = ?", [[number] for number in ids]
            ).rowcount

    def _check_versions(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version != FORMAT_VERSION:
            raise FormatError(
                f"{self.path} has gallery format {version}; this reads format {FORMAT_VERSION}."
            )
        if database.execute("SELECT template_version FROM about").fetchone() != (template_version(),):
            raise FormatError(f"{self.path} was made with other models. Enrol its prints in a new gallery.")

    @contextmanager
    def _connection(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        """Mode rw also reads a write-protected file, and it can undo a write that a kill cut short."""
        try:
            address = (
                f"file:{quote(os.fsencode(self.path), safe='')}?mode={mode}"  # also suits a network share
            )
            with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as database:
                yield database
        except (sqlite3.Error, UnicodeError) as error:
            raise FormatError(f"The gallery {self.path} cannot be used: {error}.") from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as database:
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; BEGIN IMMEDIATE")
            yield database
            if database.total_changes:
                database.execute("UPDATE about SET revision = randomblob(8)")
            database.execute("COMMIT")


def _make_tables(database: sqlite3.Connection) -> None:
    database.executescript("PRAGMA page_size = 16384; BEGIN IMMEDIATE")
    if not database.execute("PRAGMA application_id").fetchone()[0]:  # another program may have been first
        marks = (f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {FORMAT_VERSION}")
        for statement in (*marks, *_TABLES):
            database.execute(statement)
        database.execute("INSERT INTO about VALUES (?, randomblob(8))", [template_version()])
    database.execute("COMMIT")


def _checksum(values: Sequence[Any]) -> int:
    return zlib.crc32(json.dumps(values, default=bytes.hex).encode())


def _row(classes: str, source: Source) -> list[Any]:
    """The values of `_COLUMNS` after the id."""
    paths = (os.fsencode(source.file), os.fsencode(source.location))
    values = [classes, source.digest, *paths, source.index, source.finger, source.ppi and float(source.ppi)]
    return [*values, _checksum(values)]


def _enrolled(row: tuple[Any, ...]) -> Enrolled:
    number, classes, digest, file, location, *rest, crc = row
    if _checksum(row[1:-1]) != crc:
        raise sqlite3.DatabaseError("an entry is damaged")
    return Enrolled(number, classes, Source(digest, os.fsdecode(file), os.fsdecode(location), *rest))


def _select(database: sqlite3.Connection, column: str, value: int | bytes) -> Enrolled | None:
    row = database.execute(f"SELECT {_COLUMNS} FROM prints WHERE {column} = ?", [value]).fetchone()
    return row and _enrolled(row)


def _add(database: sqlite3.Connection, source: Source, key: SearchKey | None) -> str:
    old = _select(database, "digest", source.digest)
    if old and not (key and needs_new_key(old, source)):
        if old.source.place == source.place or key:
            return "duplicate"
        moved = _row(old.classes, replace(source, ppi=old.source.ppi))
        change = f"UPDATE prints SET ({_COLUMNS}) = (id, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
        database.execute(change, [*moved, old.id])
        return "updated"
    if key is None:
        raise FormatError(f"{source.file} was removed from the gallery during enrolment. Enrol it again.")
    database.execute("DELETE FROM prints WHERE digest = ?", [source.digest])
    row = _row(key.classes, source)
    number = database.execute(
        f"INSERT INTO prints ({_COLUMNS}) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row
    ).lastrowid
    entry, data, bits = index_entry(key.template), key.template.to_bytes(), class_bits(key.classes)
    database.execute(
        "INSERT INTO index_entries VALUES (?, ?, ?, ?)", [number, bits, entry, zlib.crc32(entry, bits)]
    )
    database.execute("INSERT INTO templates VALUES (?, ?, ?)", [number, data, zlib.crc32(data)])
    return "updated" if old else "added"


def needs_new_key(old: Enrolled, source: Source) -> bool:
    """Whether the user now states another resolution for an enrolled print."""
    return source.ppi not in (None, old.source.ppi)


def _verified(data: Any, crc: int, start: int = 0) -> bytes:
    if not isinstance(data, bytes) or zlib.crc32(data, start) != crc:
        raise sqlite3.DatabaseError("an entry is damaged")
    return data


def _read_index(database: sqlite3.Connection) -> Index:
    ids, classes, ends, minutiae = [], [], [0], bytearray()
    for number, bits, data, crc in database.execute("SELECT id, classes & 255, data, crc FROM index_entries"):
        minutiae += _verified(data, crc, bits or 0)
        ids.append(number)
        classes.append(bits or 255)
        ends.append(len(minutiae) // MINUTIA_BYTES)
    if database.execute("SELECT count(*) FROM prints").fetchone() != (len(ids),):
        raise sqlite3.DatabaseError("the index is damaged")
    words = np.frombuffer(minutiae, np.uint64, 3 * ends[-1]).reshape(-1, 3)
    return Index(np.array(ids, np.int64), np.array(classes, np.uint8), np.array(ends, np.int64), words)
