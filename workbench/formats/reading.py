"""Read the prints of a file of any format."""

import os
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.errors import FormatError, LimitError
from workbench.formats.entries import MAX_FILE_BYTES, Entry, Listing, check_sizes
from workbench.formats.kinds import KINDS, SUFFIXES, Kind, kind_of
from workbench.prints import Minutiae, Print

PathLike = str | os.PathLike[str]

# What Pillow and our own parsers raise on bytes that break their format.
_DAMAGE = (ValueError, LookupError, struct.error, OSError, SyntaxError, EOFError, TypeError, ArithmeticError)


@dataclass(frozen=True)
class Contents:
    format: str
    prints: list[Print]
    skipped: list[str]  # records that hold nothing we read, such as "a type-8 record (signature)"
    text: dict[str, str]  # the descriptive fields of an ANSI/NIST file, by their tags


def load(path: PathLike, ppi: float | None = None) -> list[Print]:
    """The prints of a file, at least one. `ppi` overrides the file's resolution.

    Raises `FormatError` or `LimitError`, whose message gives the cause and leaves the path to the caller.
    """
    return read(path, ppi).prints


def load_bytes(data: bytes, path: PathLike = "", ppi: float | None = None) -> list[Print]:
    """As `load`, for a file's bytes. `path` is what the prints are shown as."""
    return read_bytes(data, path, ppi).prints


def read(path: PathLike, ppi: float | None = None) -> Contents:
    """As `load`, with the format's name and the records that were passed over."""
    return read_bytes(file_bytes(path), path, ppi)


def read_bytes(data: bytes, path: PathLike = "", ppi: float | None = None) -> Contents:
    kind, listing = _listing(data, path)
    prints = [_decoded(kind, entry, path, index, ppi) for index, entry in enumerate(listing.entries)]
    return Contents(kind.name, prints, listing.skipped, listing.text)


def load_one(data: bytes, index: int, path: PathLike = "", ppi: float | None = None) -> Print:
    """One print of a file's bytes, without decoding the others."""
    kind, listing = _listing(data, path)
    if not 0 <= index < len(listing.entries):
        raise FormatError(
            f"There is no print {index}: the file holds {len(listing.entries)}, counted from 0."
        )
    return _decoded(kind, listing.entries[index], path, index, ppi)


def minutiae_for(image: Print, path: PathLike, index: int = 0) -> Minutiae:
    """The minutiae of another file, in the pixels of the image that they were taken from."""
    data = file_bytes(path)
    if _listing(data, path)[0].reader == "xyt":
        from workbench.formats.xyt import minutiae_of

        minutiae = minutiae_of(data, image.height)
    else:
        source = load_one(data, index, path)
        if source.minutiae is None:
            raise FormatError("The file holds no minutiae.")
        minutiae = source.minutiae
        if image.ppi and source.ppi:
            scale = image.ppi / source.ppi, (image.ppi_y or image.ppi) / (source.ppi_y or source.ppi)
            minutiae = Minutiae.of(minutiae.xy * scale, minutiae.angle, minutiae.kind, minutiae.reliability)
    if ((minutiae.xy < -1) | (minutiae.xy > (image.width, image.height))).any():
        raise FormatError("Some of the minutiae lie outside the image, so they belong to another.")
    return minutiae


def file_bytes(path: PathLike) -> bytes:
    """A whole regular file, if it is within the size limit."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise FormatError("This is a folder or a device, not a file.")
        if status.st_size > MAX_FILE_BYTES:
            raise LimitError(f"The file has {status.st_size:,} bytes; the limit is {MAX_FILE_BYTES:,}.")
        return Path(path).read_bytes()
    except OSError as error:
        raise FormatError(f"The file cannot be read: {error.strerror}.") from error


def _listing(data: bytes, path: PathLike) -> tuple[Kind, Listing]:
    if not data:
        raise FormatError("The file is empty.")
    kind = kind_of(data)
    if kind is None and Path(path).suffix.lower() == ".xyt":  # plain text has no signature to rely on
        kind = SUFFIXES[".xyt"]
    if kind is None:
        names = ", ".join(known.name for known in KINDS)
        raise FormatError(f"The file is damaged, or in none of the formats that can be read: {names}.")
    with _reporting_damage(kind):
        listing = kind.listing(data)
    if not listing.entries:
        others = f", only {', '.join(listing.skipped)}" if listing.skipped else ""
        raise FormatError(f"The file holds no print{others}.")
    check_sizes(listing.entries)
    return kind, listing


def _decoded(kind: Kind, entry: Entry, path: PathLike, index: int, ppi: float | None) -> Print:
    with _reporting_damage(kind):
        found = replace(entry.decode(), path=os.fspath(path), index=index)
    return found if ppi is None else replace(found, ppi=float(ppi), ppi_y=None, ppi_source="user")


@contextmanager
def _reporting_damage(kind: Kind) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        detail = f" ({error})" if type(error) in (ValueError, OSError) else ""
        raise FormatError(f"The {kind.name} file is damaged or cut short{detail}.") from error
