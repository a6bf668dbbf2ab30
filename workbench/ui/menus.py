"""The menu bar and the shell's own commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QInputDialog, QMenu

from workbench.ui import dialogs, registry
from workbench.ui.theme import THEMES, apply_theme

if TYPE_CHECKING:
    from workbench.ui.canvas import Canvas
    from workbench.ui.window import MainWindow

_TITLES = ("&File", "&Edit", "&View", "&Print", "&Case", "&Go", "&Help")
_Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _TITLES}
        self._last: dict[str, QAction] = {}  # later entries of a menu go above this one
        for menu in self.menus.values():
            menu.menuAction().setVisible(False)
        for build in (self._file, self._view, self._print, self._go, self._help):
            build()

    def add(
        self,
        menu: str,
        text: str,
        slot: Callable[..., object],
        shortcut: str | _Key = "",
        checkable: bool = False,
    ) -> QAction:
        action = QAction(text, self.window, checkable=checkable)
        if shortcut:
            action.setShortcuts(
                QKeySequence.listFromString(shortcut) if isinstance(shortcut, str) else shortcut
            )
        if checkable:
            action.toggled.connect(slot)
        else:
            action.triggered.connect(lambda: slot())
        self.menus[menu].insertAction(self._last.get(menu), action)  # type: ignore[arg-type]
        self.menus[menu].menuAction().setVisible(True)
        return action

    def mirror(self, menu: str, switch: QCheckBox, shortcut: str = "") -> None:
        """A menu entry that works a check box."""
        action = self.add(menu, switch.text() or switch.accessibleName(), switch.click, shortcut)
        action.setCheckable(True)
        action.setChecked(switch.isChecked())
        action.triggered.connect(
            lambda: action.setChecked(switch.isChecked())
        )  # a disabled box stays as it is
        switch.toggled.connect(action.setChecked)

    def mirror_choice(self, menu: str, box: QComboBox) -> None:
        """A submenu that works a drop-down list."""
        child, group = self.submenu(menu, box.accessibleName()), QActionGroup(self.window)

        def pick(index: int) -> None:
            box.setCurrentIndex(index)
            box.activated.emit(index)

        for index in range(box.count()):
            group.addAction(child.addAction(box.itemText(index), partial(pick, index))).setCheckable(True)
        child.aboutToShow.connect(lambda: group.actions()[box.currentIndex()].setChecked(True))

    def submenu(self, menu: str, title: str) -> QMenu:
        self.menus[title.replace("&", "")] = child = QMenu(title, self.window)
        self.menus[menu].insertMenu(self._last.get(menu), child)  # type: ignore[arg-type]
        return child

    def separate(self, menu: str) -> None:
        self.menus[menu].insertSeparator(self._last.get(menu))  # type: ignore[arg-type]

    def _file(self) -> None:
        window, opener = self.window, self.window.opener
        self.add("File", "&Open…", opener.ask_for_files, _Key.Open)
        self.add("File", "Open &folder…", opener.ask_for_folder, "Ctrl+Shift+O")
        self.submenu("File", "Open &recent").aboutToShow.connect(self._list_recent)
        self.add("File", "Open the &samples", opener.open_samples)
        self.separate("File")
        self.add("File", "&Export the view…", self._on_canvas(partial(dialogs.export_view, window)), "Ctrl+E")
        last = self.menus["File"].addSeparator()
        self.close = self.add(
            "File", "&Close print", lambda: window.session.close(window.prints.selected()), "Ctrl+W"
        )
        self.add("File", "Close &all", lambda: window.session.close(window.session.entries), "Ctrl+Shift+W")
        self.add("File", "&Quit", window.close, "Ctrl+Q")
        self._last["File"] = last

    def _list_recent(self) -> None:
        menu = self.menus["Open recent"]
        menu.clear()
        for path in self.window.opener.recent:
            menu.addAction(path.replace("&", "&&"), partial(self.window.open_paths, [path]))
        menu.addSeparator()
        clear = menu.addAction("Clear this list", partial(self.window.settings.set, "recent", []))
        clear.setEnabled(bool(self.window.opener.recent))

    def _view(self) -> None:
        on = self._on_canvas
        self.add("View", "Zoom &in", on(lambda canvas: canvas.zoom_by(1.25)), "Ctrl++; Ctrl+=; +; =")
        self.add("View", "Zoom &out", on(lambda canvas: canvas.zoom_by(0.8)), "Ctrl+-; -")
        self.add("View", "&Fit the print", on(lambda canvas: canvas.fit()), "Ctrl+0; F")
        self.add("View", "Fit the &whole image", on(lambda canvas: canvas.fit(whole_image=True)), "Shift+F")
        self.add("View", "Actual &pixels", on(lambda canvas: canvas.zoom_by(1 / canvas.zoom)), "0")
        self.separate("View")
        self.add("View", "Turn &left", on(lambda canvas: canvas.turn(-15)), "Ctrl+[")
        self.add("View", "Turn &right", on(lambda canvas: canvas.turn(15)), "Ctrl+]")
        self.add("View", "&Mirror", on(lambda canvas: canvas.toggle("mirrored")), "Ctrl+M")
        self.add("View", "Reverse &tones", on(lambda canvas: canvas.toggle("reversed")), "Ctrl+I")
        self.add("View", "&Adjust the image…", on(lambda canvas: canvas.adjustment_wanted.emit()), "Ctrl+J")
        self.add("View", "Show the ori&ginal", on(lambda canvas: canvas.reset_adjustments()), "Ctrl+Shift+J")
        self.separate("View")
        self.hide_overlays = self.add(
            "View", "&Hide overlays (hold)", self._hide_overlays, "H", checkable=True
        )
        self.hide_overlays.setAutoRepeat(False)
        self.submenu("View", "Th&eme")
        group = QActionGroup(self.window)
        for name in THEMES:
            action = group.addAction(
                self.menus["Theme"].addAction(name.capitalize(), partial(self.set_theme, name))
            )
            action.setCheckable(True)
            action.setChecked(name == self.window.settings.get("theme", "system"))

    def _on_canvas(self, command: Callable[[Canvas], object]) -> Callable[[], object]:
        def run() -> None:
            canvas = self.window.active_canvas()
            if canvas and canvas.entry and canvas.entry.print:
                command(canvas)
            else:
                self.window.notify("That needs a print on screen, in Inspect or Compare.")

        return run

    def _hide_overlays(self, hidden: bool) -> None:
        for canvas in self.window.canvases:
            canvas.hide_overlays(hidden)

    def set_theme(self, name: str) -> None:
        self.window.settings.set("theme", name)
        apply_theme(name)

    def _print(self) -> None:
        window, session = self.window, self.window.session
        actions = [
            self.add(
                "Print",
                "Compare as &A",
                lambda: window.compare(session.current, session.pair[1]),
                "Ctrl+Shift+A",
            ),
            self.add(
                "Print",
                "Compare as &B",
                lambda: window.compare(session.pair[0], session.current),
                "Ctrl+Shift+B",
            ),
            self.add("Print", "&Compare the two selected", self._compare_selected, "Ctrl+Return"),
            self.add("Print", "Set the &resolution…", self._ask_resolution),
            self.add("Print", "Analyse a&gain", self._analyse_again, "F5"),
        ]
        window.prints.addActions([*actions, self.close])
        self.separate("Print")
        self.add("Print", "Analyse a&ll open prints", session.analyse_all, "Ctrl+F5")
        self.add("Print", "Ca&ncel the running work", window.status.cancel, "Ctrl+.")
        self.separate("Print")

    def _compare_selected(self) -> None:
        selected = self.window.prints.selected()
        if len(selected) == 2:
            self.window.compare(*selected)
        else:
            self.window.notify("Select two prints in the list first: hold Ctrl and click.")

    def _analyse_again(self) -> None:
        window = self.window
        shown = window.session.pair if window.workspace_name == "compare" else window.prints.selected()
        for entry in filter(None, shown):
            window.session.analyse_again(entry)

    def _ask_resolution(self) -> None:
        from workbench.prints import MAX_PPI, MIN_PPI

        entries = self.window.prints.selected()
        if not entries:
            return
        prompt = f"Pixels an inch, from {MIN_PPI:g} to {MAX_PPI:g}.\n0 takes it from the file or the ridges."
        ppi, agreed = QInputDialog.getInt(
            self.window, "Resolution", prompt, round(entries[0].ppi or 0), 0, int(MAX_PPI)
        )
        if agreed and 0 < ppi < MIN_PPI:
            self.window.show_error(f"The resolution must be at least {MIN_PPI:g} ppi, not {ppi}.")
        elif agreed:
            for entry in entries:
                self.window.session.set_ppi(entry, float(ppi) or None)

    def _go(self) -> None:
        window = self.window
        for number, name in enumerate(registry.WORKSPACES, 1):
            self.add("Go", f"&{name.capitalize()}", partial(window.show_workspace, name), f"Ctrl+{number}")
        self.separate("Go")
        self.add("Go", "&Previous print", lambda: window.choose(window.session.neighbour(-1)), "Ctrl+PgUp")
        self.add("Go", "&Next print", lambda: window.choose(window.session.neighbour(1)), "Ctrl+PgDown")
        self.add("Go", "The &list of prints", window.prints.setFocus, "Shift+F6")
        self.add("Go", "The can&vas", self._on_canvas(lambda canvas: canvas.setFocus()), "F6")
        self.separate("Go")

    def _help(self) -> None:
        self.add("Help", "&Keys and mouse", lambda: dialogs.show_keys(self.window), "F1")
        last = self.menus["Help"].addSeparator()
        self.add("Help", "&About", lambda: dialogs.show_about(self.window))
        self._last["Help"] = last
