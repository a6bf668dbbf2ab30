"""The shell's small dialogs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QMessageBox

from workbench import __version__
from workbench.ui.widgets import column, having, label, panel, scrolling

if TYPE_CHECKING:
    from workbench.ui.canvas import Canvas
    from workbench.ui.window import MainWindow

_ON_THE_CANVAS = {
    "Pan": "Drag, or the arrow keys",
    "Zoom": "Wheel",
    "A feature's numbers": "Hover over it",
    "Previous and next print": "Page Up, Page Down",
}


def ask_output(window: MainWindow, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """Where to save. `kinds` maps each allowed suffix to its name, and the result has one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    start = Path(window.settings.get("output folder", ""), stem + next(iter(kinds)))
    name, chosen = QFileDialog.getSaveFileName(window, title, str(start), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in kinds:
        path = Path(name + filters.get(chosen, next(iter(kinds))))
        if path.exists():  # the dialog asked about another name
            window.show_error(f"{path} exists. Choose it by its full name to replace it.")
            return None
    window.settings.set("output folder", str(path.parent))
    return path


def save(window: MainWindow, path: Path, content: Callable[[], bytes]) -> None:
    """Write `content()` on the worker, whole, and never over an open print."""
    from workbench.formats import write_output

    inputs = {entry.path for entry in window.session.entries if entry.path}
    job = window.worker.submit(
        lambda _: write_output(path, content(), inputs),
        lambda _: window.notify(f"Saved {path}"),
        title=f"Saving {path.name}",
    )
    job.must_finish = True


def export_view(window: MainWindow, canvas: Canvas) -> None:
    from workbench.ui.canvas.export import as_png, as_svg

    stem = f"{Path(canvas.entry.name).stem}-view" if canvas.entry else "view"
    if path := ask_output(window, "Export the view", stem, {".png": "PNG image", ".svg": "SVG drawing"}):
        shown = [each for each in window.canvases if each.isVisibleTo(window)]
        shown.sort(key=lambda each: each.mapTo(window, each.rect().topLeft()).x())
        data = (as_svg if path.suffix.lower() == ".svg" else as_png)(shown)
        save(window, path, lambda: data)


def show_keys(window: MainWindow) -> None:
    """List every shortcut of the menus."""
    form = QFormLayout(horizontalSpacing=24)
    form.setContentsMargins(16, 12, 16, 12)
    groups = {"On the canvas": _ON_THE_CANVAS}
    for title, menu in window.menus.menus.items():
        native = QKeySequence.SequenceFormat.NativeText
        keys = {
            action.text().replace("&", ""): action.shortcut().toString(native) for action in menu.actions()
        }
        groups[title] = {command: key for command, key in keys.items() if key}
    for title, keys in groups.items():
        if keys:
            form.addRow(label(title, "heading"))
        for command, key in keys.items():
            form.addRow(label(command), label(key, "muted"))
    dialog = having(QDialog(window), windowTitle="Keys and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(area := scrolling(panel(form))))
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    dialog.resize(form.sizeHint().width() + 24, 560)
    dialog.show()


def show_about(window: MainWindow) -> None:
    QMessageBox.about(
        window,
        "About",
        f"Fingerprint Workbench {__version__}\n\n"
        "It measures, and the examiner concludes. It is not validated for use as evidence.\n\n"
        "The samples are synthetic. Your prints never leave this machine.",
    )
