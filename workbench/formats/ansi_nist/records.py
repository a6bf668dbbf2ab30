"""Cut an ANSI/NIST-ITL transaction into records and fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.errors import LimitError
from workbench.formats.entries import MAX_RECORDS, check_record_count, cut

IMAGE_FIELD = 999
_BINARY_TYPES = range(3, 9)
_LENGTH = re.compile(rb"\d{1,2}\.0*1: *(\d{1,12})")
_TAG = re.compile(rb"\d{1,2}\.(\d{1,9}):")
_MAX_TEXT = 4 << 20  # bytes in a field that we split into items


@dataclass(frozen=True)
class Record:
    type: int
    fields: dict[int, bytes]  # a binary record is all in `IMAGE_FIELD`, after its length and IDC
    idc: int  # ties minutiae to their image

    def text(self, number: int) -> str:
        value = self.fields.get(number, b"")
        if len(value) > _MAX_TEXT:
            raise LimitError(f"Field {self.type}.{number:03} is over the limit of {_MAX_TEXT:,} bytes.")
        return value.decode(errors="replace")

    def rows(self, number: int) -> list[list[str]]:
        """The subfields of a field, each as its items."""
        return [row.split("\x1f") for row in self.text(number).split("\x1e") if row]

    def number(self, number: int) -> int:
        """The first item of a field, or 0 if there is no such number."""
        match = re.match(r"\s*(\d{1,9})", self.text(number))
        return int(match[1]) if match else 0


def records(data: bytes) -> Iterator[Record]:
    """Every record, starting with the type-1 header that lists the others."""
    header, start = _tagged(data, 0, 1)
    yield header
    contents = header.rows(3)[1:]
    check_record_count(len(contents))
    for row in contents:
        kind = int(row[0])
        record, start = (_binary if kind in _BINARY_TYPES else _tagged)(data, start, kind)
        yield record


def _binary(data: bytes, start: int, kind: int) -> tuple[Record, int]:
    length = int.from_bytes(cut(data, start, 4))
    return Record(kind, {IMAGE_FIELD: cut(data, start + 5, length - 5)}, data[start + 4]), start + length


def _tagged(data: bytes, start: int, kind: int) -> tuple[Record, int]:
    length = _LENGTH.match(data, start)
    if not length or not 0 < int(length[1]) <= len(data) - start:
        raise ValueError(f"a record of type {kind} is not all there")
    last = start + int(length[1]) - 1  # the separator that closes the record
    fields: dict[int, bytes] = {}
    for _ in range(MAX_RECORDS):
        tag = _TAG.match(data, start, last)
        if not tag:
            break
        binary = int(tag[1]) == IMAGE_FIELD and kind >= 10
        end = -1 if binary else data.find(b"\x1d", tag.end(), last)
        end = last if end < 0 else end
        fields[int(tag[1])], start = data[tag.end() : end], end + 1
    if start < last:
        raise ValueError(f"a record of type {kind} has a broken field, or over {MAX_RECORDS:,} fields")
    return Record(kind, fields, Record(kind, fields, 0).number(2)), last + 1
