"""The Search workspace. This file holds only its menu, so that the window starts without the rest."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

SUFFIX = ".fpgallery"

_COMMANDS = (
    ("&New…", "ask_for_new"),
    ("&Open…", "ask_to_open"),
    ("Enrol &files…", "ask_for_files"),
    ("Enrol a fol&der…", "ask_for_folder"),
    ("Enrol the open &prints", "enrol_open_prints"),
    ("&Remove the selected prints…", "ask_to_remove"),
    ("Open the candidate in &Compare", "compare_candidate"),
)


def install(window: MainWindow) -> None:
    def command(method: str, *arguments: object) -> None:
        window.show_workspace("search")
        getattr(window.workspace("search"), method)(*arguments)

    def open_gallery(path: Path) -> bool:
        if is_gallery := path.suffix.lower() == SUFFIX:
            command("open_gallery", path)
        return is_gallery

    window.openers.append(open_gallery)
    window.menus.submenu("File", "&Gallery")
    for text, method in _COMMANDS:
        window.add_action("Gallery", text, partial(command, method))
