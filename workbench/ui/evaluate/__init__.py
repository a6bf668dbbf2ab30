"""The Evaluate workspace. This file holds only its menu, so that the window starts without the rest."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_COMMANDS = (
    ("Choose a &folder…", "ask_for_folder", ""),
    ("&Add a folder…", "ask_for_another", ""),
    ("Use the &samples", "use_samples", ""),
    ("&Run or cancel", "run_or_cancel", "F9"),
    ("Apply the thresholds to &Compare", "apply_thresholds", ""),
    ("&Keep this run as the earlier one", "keep_as_earlier", ""),
    ("&Load an earlier run…", "ask_for_earlier", ""),
    ("&Export the run…", "ask_to_export", ""),
)


def install(window: MainWindow) -> None:
    def command(method: str) -> None:
        window.show_workspace("evaluate")
        getattr(window.workspace("evaluate"), method)()

    window.menus.submenu("File", "E&valuate")
    for text, method, shortcut in _COMMANDS:
        window.add_action("Evaluate", text, partial(command, method), shortcut)
