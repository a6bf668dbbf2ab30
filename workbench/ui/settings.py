"""What the window remembers between runs: one JSON file in the user's configuration folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_config_path
from PySide6.QtCore import QSaveFile

from workbench.errors import WorkbenchError
from workbench.parameters import updated

T = TypeVar("T")
FORMAT_VERSION = 1


class Settings:
    """Named JSON values. Whatever is damaged gives way to its default."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_config_path("fingerprint-workbench", appauthor=False)
        self.path = self.folder / "settings.json"
        self.problem = ""  # why the file was not used
        self._values: dict[str, Any] = {}
        self._changes: dict[str, Any] = {}
        try:
            self._values = self._read()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, RecursionError) as error:
            self.problem = f"The settings could not be read ({error}), so the defaults are in use."
            with suppress(OSError):
                self.path.replace(self.path.with_suffix(".unread"))

    def _read(self) -> dict[str, Any]:
        values = json.loads(self.path.read_bytes())
        if not isinstance(values, dict) or values.get("version") != FORMAT_VERSION:
            raise ValueError(f"they are not in format version {FORMAT_VERSION}")
        return values

    def get(self, key: str, default: T) -> T:
        """The stored value, if it is of the default's type."""
        value = self._values.get(key, default)
        return value if default is None or type(value) is type(default) else default

    def texts(self, key: str, default: list[str]) -> list[str]:
        return [item for item in self.get(key, default) if isinstance(item, str)]

    def record(self, key: str, default: T) -> T:
        """A stored parameter record, if its values are all valid."""
        try:
            return updated(default, self.get(key, {}))
        except WorkbenchError:
            return default

    def set(self, key: str, value: Any) -> None:
        self._values[key] = self._changes[key] = value

    def save(self) -> bool:
        """Add our changes to the file, which another window may have written. False if that fails."""
        with suppress(OSError, ValueError):
            self.folder.mkdir(parents=True, exist_ok=True)
            self._values = self._read() | self._changes
        file = QSaveFile(str(self.path))
        text = json.dumps(self._values | {"version": FORMAT_VERSION}, indent=1)
        return file.open(QSaveFile.OpenModeFlag.WriteOnly) and file.write(text.encode()) > 0 and file.commit()
