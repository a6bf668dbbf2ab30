"""The main window: the list of prints, the workspaces, and what they may ask of the shell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from workbench.ui import registry
from workbench.ui.entry import Entry
from workbench.ui.failures import Failures
from workbench.ui.menus import Menus
from workbench.ui.opening import Opener
from workbench.ui.print_list import PrintList
from workbench.ui.session import Session
from workbench.ui.settings import Settings
from workbench.ui.status import StatusBar
from workbench.ui.theme import apply_theme, icon
from workbench.ui.widgets import ElidedLabel, column, having, panel
from workbench.ui.worker import Lane, Worker

if TYPE_CHECKING:
    from workbench.prints import Progress
    from workbench.ui.canvas import Canvas

TITLE = "Fingerprint Workbench"


class MainWindow(QMainWindow):
    """Building it imports nothing heavy. `start` does that on the worker, then calls `furnish`."""

    workspace_built = Signal(str, QWidget)
    workspace_shown = Signal(str)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        having(self, windowTitle=TITLE, acceptDrops=True)
        apply_theme(settings.get("theme", "system"))
        self.setWindowIcon(icon("workbench"))
        self.settings, self.worker = settings, Worker(self)
        self.session = Session(self.worker, settings, self)
        self.failures = Failures(self, settings.folder / "errors.log")
        self.worker.refused.connect(self.show_error)
        self.worker.crashed.connect(self.failures.report)
        self.openers: list[Callable[[Path], bool]] = []  # True: the path was not a print, and is dealt with
        self.close_guards: list[Callable[[], bool]] = []  # False keeps the window open
        self.furnished = False
        self.canvases: list[Canvas] = []  # most recently used first
        self._workspaces: dict[str, Any] = {}
        self._splitters: dict[str, QSplitter] = {}

        self.prints, self.status, self.opener = PrintList(self.session), StatusBar(self.session), Opener(self)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setObjectName("workspaces")
        for name in registry.WORKSPACES:
            self.tabs.addTab(panel(column()), name.capitalize())
        self.name = ElidedLabel("muted")
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.name.setFixedSize(340, self.tabs.tabBar().sizeHint().height())
        self.name.setContentsMargins(0, 0, 10, 0)
        self.tabs.setCornerWidget(self.name)
        self.setCentralWidget(self.split("prints", self.prints, self.tabs, sizes=(216, 1150), grows=1))
        self.setStatusBar(self.status)
        self.menus = Menus(self)

        self.tabs.currentChanged.connect(self._enter_workspace)
        self.prints.chosen.connect(self.choose)
        for changed in (self.session.entry_changed, self.session.current_changed, self.session.pair_changed):
            changed.connect(self._refresh_status, Qt.ConnectionType.QueuedConnection)
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 920)))
        self.restoreGeometry(self._stored("geometry"))

    def start(self, paths: Sequence[str | PathLike[str]], ppi: float | None = None) -> None:
        """Load the libraries behind the shown window, then open `paths`, or else the samples."""

        def begin(_: object = None) -> None:
            self.furnish()
            if self.settings.problem:
                self.show_error(self.settings.problem)
            self.open_paths(paths, ppi) if paths else self.opener.open_samples()

        self.worker.submit(_load_libraries, begin, title="Starting", cancelled=begin)

    def furnish(self) -> None:
        """Build Inspect and install the plug-ins."""
        from workbench.ui.compiling import WATCH

        if not self.furnished:
            self.furnished = True
            self.status.compiling = WATCH
            self.workspace("inspect")
            for target in registry.PLUGINS:
                resolve_name(target)(self)
            self._enter_workspace()

    # Workspaces

    @property
    def workspace_name(self) -> str:
        return list(registry.WORKSPACES)[self.tabs.currentIndex()]

    def workspace(self, name: str) -> Any:
        """A workspace, which is built if need be."""
        if name not in self._workspaces:
            self._workspaces[name] = widget = resolve_name(registry.WORKSPACES[name])(self)
            page = self.tabs.widget(list(registry.WORKSPACES).index(name))
            page.layout().addWidget(widget)  # type: ignore[union-attr]
            widget.show()
            self.workspace_built.emit(name, widget)
        return self._workspaces[name]

    def show_workspace(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(registry.WORKSPACES).index(name))

    def _enter_workspace(self) -> None:
        if self.furnished:
            self.workspace(self.workspace_name)
            self.prints.shows_pair = self.workspace_name == "compare"
            self.prints.redraw()
            self._refresh_status()
            self.workspace_shown.emit(self.workspace_name)

    def inspect(self, entry: Entry) -> None:
        self.session.select(entry)
        self.show_workspace("inspect")

    def compare(self, a: Entry | None, b: Entry | None) -> None:
        self.session.set_pair(a, b)
        self.show_workspace("compare")

    def choose(self, entry: Entry | None) -> None:
        """The user picks a print. In Compare it takes the empty side, or else side B."""
        if entry and self.workspace_name == "compare":
            a, b = self.session.pair
            self.session.set_pair(*((a, entry) if a else (entry, b)))
        self.session.select(entry)

    # What workspaces and plug-ins ask of the shell

    def add_action(
        self,
        menu: str,
        text: str,
        slot: Callable[..., object],
        shortcut: str | QKeySequence.StandardKey = "",
        checkable: bool = False,
    ) -> QAction:
        """A menu entry. The slot of a checkable one is given its state."""
        return self.menus.add(menu, text, slot, shortcut, checkable)

    def open_paths(self, paths: Sequence[str | PathLike[str]], ppi: float | None = None) -> None:
        self.opener.open(paths, ppi)

    def notify(self, text: str) -> None:
        self.status.notify(text)

    def show_error(self, text: str) -> None:
        self.failures.show(text)

    def after_screen_work(self, build: Callable[[], object]) -> None:
        """Put off something slow, such as importing pyqtgraph, until the print on screen is done."""
        self.worker.submit(lambda _: None, lambda _: build(), lane=Lane.LIST)

    def split(
        self, key: str, *parts: QWidget, sizes: tuple[int, ...], grows: int = 0, vertical: bool = False
    ) -> QSplitter:
        """A splitter whose position is remembered under `key`."""
        splitter = self._splitters[key] = QSplitter()
        splitter.setOrientation(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        for index, part in enumerate(parts):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, int(index == grows))
        splitter.setSizes(sizes)
        splitter.restoreState(self._stored(f"split {key}"))
        splitter.setHandleWidth(1)
        splitter.setChildrenCollapsible(False)
        return splitter

    def adopt(self, canvas: Canvas) -> None:
        """Let the View menu and the status bar serve a canvas."""
        self.canvases.append(canvas)
        canvas.focused.connect(lambda: self._activate(canvas))
        canvas.cursor_moved.connect(lambda: self._activate(canvas) if canvas.cursor_xy else None)
        canvas.cursor_moved.connect(self._refresh_status)

    def active_canvas(self) -> Canvas | None:
        """The canvas in view that last had the pointer or the focus."""
        return next((canvas for canvas in self.canvases if canvas.isVisibleTo(self)), None)

    def _activate(self, canvas: Canvas) -> None:
        self.canvases.sort(key=lambda each: each is not canvas)
        self._refresh_status()

    def _refresh_status(self) -> None:
        canvas = self.active_canvas()
        self.name.setText(canvas.entry.name if canvas and canvas.entry else "")
        self.status.show_print(canvas.entry if canvas else None, canvas.cursor_xy if canvas else None)

    def _stored(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self.settings.get(key, "").encode(errors="replace"))

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The page keys step through the prints, unless a table or a slider took them."""
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.choose(self.session.neighbour(1 if event.key() == Qt.Key.Key_PageDown else -1))
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_H and not event.isAutoRepeat():
            self.menus.hide_overlays.setChecked(False)
        super().keyReleaseEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete the originals
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self.open_paths([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        saving = any(job.must_finish for job in self.worker.jobs)
        if saving:
            self.notify("A file is still being saved. Close the window when it is done, or cancel it.")
        if saving or not all(guard() for guard in self.close_guards):
            event.ignore()
            return
        self.worker.close()
        states = {f"split {key}": splitter.saveState() for key, splitter in self._splitters.items()}
        for key, state in (states | {"geometry": self.saveGeometry()}).items():
            self.settings.set(key, state.toBase64().toStdString())
        self.settings.save()
        event.accept()


def _load_libraries(progress: Progress) -> None:
    for done, name in enumerate(registry.LIBRARIES):
        progress("", done / len(registry.LIBRARIES))
        resolve_name(name)
