"""Labelled folders of prints: which class each is, and which are one finger."""

import os
import re
import unicodedata
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.errors import FormatError, WorkbenchError
from workbench.evaluation.sheets import class_letter, read_text, sheet_rows
from workbench.formats import find_files
from workbench.prints import MAX_PPI, MIN_PPI

FOLDS = 5
SHEET = "labels.csv"

_SD4_NAME = re.compile(r"[fs](\d{4})_\d\d", re.IGNORECASE)
_IMPRESSION_NAME = re.compile(r"(?:(?P<person>\d+)_)?(?P<finger>[a-z-]*\d+)_\d\d?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file of a data set. A text is empty where nothing says."""

    path: Path
    label: str = ""  # A, T, L, R, W, or S for a scar
    alt_label: str = ""  # the second class of an ambiguous print
    ppi: float | None = None
    card: str = ""  # the person
    finger: str = ""  # with `card`, shared by the impressions of one finger
    fold: int = -1  # from the sheet, else drawn from the card or finger, so that those stay together

    @property
    def identity(self) -> tuple[str, str]:
        return self.card, self.finger


@dataclass(frozen=True)
class Dataset:
    folder: Path
    entries: tuple[Entry, ...]

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def labelled(self) -> tuple[Entry, ...]:
        """The entries that have a class."""
        return tuple(entry for entry in self.entries if entry.label)

    @property
    def has_mates(self) -> bool:
        identities = [entry.identity for entry in self.entries if entry.finger]
        return len(identities) > len(set(identities)) > 1


def read_dataset(folder: Path | str) -> Dataset:
    """The prints of a folder and its subfolders.

    A `labels.csv` decides which files count. What it leaves unsaid comes from SD4's `.txt` file beside the
    image, from a folder named after a class, and from SD4's and FVC's file names.
    """
    folder = Path(folder)
    if not folder.is_dir():
        raise WorkbenchError(f"{folder} is not a folder.")
    sheet = _sheet_in(folder)
    entries = _from_sheet(sheet) if sheet else [Entry(path) for path in _prints_in(folder)]
    if not entries:
        raise WorkbenchError(f"{sheet} lists no prints." if sheet else f"{folder} holds no prints.")
    names_tell_fingers = not any(entry.finger for entry in entries)
    return Dataset(folder, tuple(_completed(entry, folder, names_tell_fingers) for entry in entries))


def read_datasets(folder: Path | str) -> list[Dataset]:
    """One data set, or one for each subfolder where the folder is only a collection of sets.

    Two FVC sets both have a finger 101, and those are different fingers.
    """
    folder = Path(folder)
    if folder.is_dir() and not _sheet_in(folder):
        holders = {path.relative_to(folder).parts[0] for path in _prints_in(folder)}
        parts = [folder / name for name in sorted(holders)]
        if parts and all(part.is_dir() and not class_letter(part.name) for part in parts):
            sets = [dataset for part in parts for dataset in read_datasets(part)]
            if all(dataset.has_mates or _sheet_in(dataset.folder) for dataset in sets):
                return sets
    return [read_dataset(folder)]


def _sheet_in(folder: Path) -> Path | None:
    try:
        return next((path for path in sorted(folder.iterdir()) if path.name.lower() == SHEET), None)
    except OSError as error:
        raise FormatError(f"{folder} cannot be read: {error.strerror}.") from error


def _prints_in(folder: Path) -> list[Path]:
    return [Path(file) for file in find_files([folder])]


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()


def _from_sheet(sheet: Path) -> list[Entry]:
    folder = sheet.parent
    spellings: dict[str, list[Path]] = {}
    for path in _prints_in(folder):
        relative = path.relative_to(folder)
        for name in {relative.as_posix(), relative.with_suffix("").as_posix(), path.name}:
            spellings.setdefault(_loosely(name), []).append(path)
    entries: dict[Path, Entry] = {}
    for line, row in sheet_rows(sheet):
        if not ({"class", "finger"} & set(row) or _loosely(row.get("file", "")) in spellings):
            continue  # a total, a unit or a remark: it neither names a print nor labels one
        try:
            entry = _from_row(row, folder, spellings)
            if entries.setdefault(entry.path, entry) != entry:
                raise ValueError(f"{row['file']} is listed twice, with different values")
        except ValueError as error:
            raise FormatError(f"{sheet}, line {line}: {error}.") from error
    return list(entries.values())


def _from_row(row: dict[str, str], folder: Path, spellings: dict[str, list[Path]]) -> Entry:
    if "file" not in row:
        raise ValueError("the file is not named")
    name = row["file"].replace("\\", "/")
    found = spellings.get(_loosely(name), [])
    if len(found) > 1 and folder / name not in found:
        raise ValueError(f"{name} could be {found[0]} or {found[1]}")
    ppi, fold = _number(row, "ppi"), _number(row, "fold")
    if ppi is not None and not MIN_PPI <= ppi <= MAX_PPI:
        raise ValueError(f"ppi must be {MIN_PPI:g} to {MAX_PPI:g}, not {row['ppi']}")
    if fold is not None and not (fold >= 0 and fold.is_integer()):
        raise ValueError(f"fold must be a whole number from 0, not {row['fold']}")
    return Entry(
        found[0] if len(found) == 1 else folder / name,
        _class(row.get("class", "")),
        _class(row.get("alt_class", "")),
        ppi,
        row.get("card", "").casefold(),
        row.get("finger", "").casefold(),
        -1 if fold is None else int(fold),
    )


def _class(text: str) -> str:
    letter = class_letter(text) if text else ""
    if letter is None:
        raise ValueError(f"{text!r} is not a class. Use A, T, L, R, W or S, or their names")
    return letter


def _number(row: dict[str, str], column: str) -> float | None:
    if column not in row:
        return None
    if not (
        number := re.fullmatch(
            r"\+?(\d+(?:[.,]\d\d?)?(?:e\+?\d+)?)\s*(?:[pd]pi)?", row[column], re.IGNORECASE
        )
    ):
        raise ValueError(f"{column} must be a plain number, not {row[column]!r}")
    return float(number[1].replace(",", "."))


def _completed(entry: Entry, folder: Path, names_tell_fingers: bool) -> Entry:
    inside = entry.path.relative_to(folder).parts[:-1] if entry.path.is_relative_to(folder) else ()
    if not entry.label:
        named = [letter for part in (folder.resolve().name, *inside) if (letter := class_letter(part))]
        entry = _with_sd4_notes(entry) or replace(entry, label=named[-1] if named else "")
    if names_tell_fingers:
        entry = _with_finger_from_name(entry, "/".join(inside))
    if entry.fold < 0:
        group = entry.card or entry.finger or entry.path.name
        entry = replace(entry, fold=zlib.crc32(group.encode(errors="replace")) % FOLDS)
    return entry


def _with_sd4_notes(entry: Entry) -> Entry | None:
    """SD4 writes `Class: T` and `History: f0005_03.pct TA a0591.pct`: both classes, then card and finger."""
    beside = (entry.path.parent / f"{entry.path.stem}{suffix}" for suffix in (".txt", ".TXT"))
    notes = next((read_text(path) for path in beside if os.path.isfile(path)), "")  # noqa: PTH113 (never raises)
    if not (stated := re.search(r"^\s*Class\s*:(.+)$", notes, re.MULTILINE | re.IGNORECASE)):
        return None
    if not (label := class_letter(stated[1])):
        raise FormatError(f"The notes beside {entry.path} give {stated[1].strip()!r}, which is not a class.")
    history = re.search(r"History\s*:\s*\S+\s+([ATLRWS]+)\s+[a-z](\d+)\d\.", notes, re.IGNORECASE)
    classes, card = (history[1].upper(), f"sd4-{history[2]}") if history else ("", "")
    return replace(entry, label=label, alt_label=classes.replace(label, "")[:1], card=entry.card or card)


def _with_finger_from_name(entry: Entry, subfolder: str) -> Entry:
    if sd4 := _SD4_NAME.fullmatch(entry.path.stem):
        return replace(entry, finger=f"sd4-{sd4[1]}")
    if name := _IMPRESSION_NAME.fullmatch(entry.path.stem):
        finger = "/".join(filter(None, (subfolder, name["person"], name["finger"])))
        return replace(entry, card=entry.card or name["person"] or "", finger=finger)
    return entry
