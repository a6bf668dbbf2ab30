"""Reads a sheet of labels as spreadsheets save it and people type it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from workbench.errors import FormatError, LimitError
from workbench.prints import CLASS_NAMES

MAX_SHEET_BYTES = 100_000_000
SCAR = "S"

_HEADINGS = {
    "filename": "file",
    "image": "file",
    "path": "file",
    "label": "class",
    "pattern": "class",
    "altclass": "alt_class",
    "dpi": "ppi",
    "person": "card",
    "subject": "card",
} | {name: name for name in ("file", "class", "ppi", "card", "finger", "fold")}
_CLASS_WORDS = {
    **{letter.lower(): letter for letter in (*CLASS_NAMES, SCAR)},
    **{name.replace(" ", ""): letter for letter, name in CLASS_NAMES.items()},
    **{"plainarch": "A", "tented": "T", "left": "L", "right": "R", "loopleft": "L", "loopright": "R"},
    "scar": SCAR,
}
_NOT_STATED = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def class_letter(text: str) -> str | None:
    """The class that a letter or a name such as "Left loops" stands for, if any."""
    word = _letters(text)
    singular = re.sub(r"(?<=\w{4})e?s$", "", word)
    return _CLASS_WORDS.get(word) or _CLASS_WORDS.get(singular)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_SHEET_BYTES:
            raise LimitError(f"{path} is larger than the limit of {MAX_SHEET_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise FormatError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except OSError as error:
        raise FormatError(f"{path} cannot be read: {error.strerror}.") from error


def sheet_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that has content, as its line number and its cells under the standard headings."""
    lines = io.StringIO(read_text(path))
    try:
        heading_line, delimiter, headings = _find_headings(path, lines)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        for row in reader:
            cells = [cell.strip() for cell in row]
            if not any(cells) or _standard(cells) == headings:
                continue
            line = heading_line + reader.line_num
            if any(cells[len(headings) :]):
                raise FormatError(f"{path}, line {line}: there are more cells than headings.")
            named = zip(headings, cells, strict=False)
            yield line, {name: cell for name, cell in named if name and cell.casefold() not in _NOT_STATED}
    except csv.Error as error:
        raise FormatError(f"{path} is not a CSV sheet: {error}.") from error


def _standard(cells: list[str]) -> list[str]:
    return [_HEADINGS.get(_letters(cell), "") for cell in cells]


def _find_headings(path: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Skip any title rows. The delimiter is the one that makes the headings readable."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            headings = _standard(cells)
            if "file" in headings and {"class", "finger"} & set(headings):
                for name in filter(None, headings):
                    if headings.count(name) > 1:
                        raise FormatError(f"{path}, line {number}: two columns could be `{name}`.")
                return number, delimiter, headings
    raise FormatError(f"{path} needs a row of headings with `file`, and `class` or `finger`.")
