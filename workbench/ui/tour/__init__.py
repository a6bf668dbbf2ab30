"""The guided tour. This file holds only its menu entry, so that the window starts without the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: MainWindow) -> None:
    def start() -> None:
        from workbench.ui.tour.guide import Guide

        (window.findChild(Guide) or Guide(window)).start()

    window.add_action("Help", "Guided &tour", start, "Shift+F1")
