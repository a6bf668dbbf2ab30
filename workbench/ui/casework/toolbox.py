"""The tools' and editing commands' menu entries, keys and toolbars."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QToolBar

from workbench.casework.marks import RELIABILITY
from workbench.casework.shapes import GYRO
from workbench.layers.palette import WHITE
from workbench.layers.shapes import Markers
from workbench.ui.canvas import Canvas
from workbench.ui.casework.editor import Editor
from workbench.ui.casework.gesture import Gesture
from workbench.ui.casework.marking import AddMark, PairMarks, SelectMark
from workbench.ui.casework.measuring import DRAWING, Calibrate, CountRidges, Measure, SetRegion

_TOOLS = {  # name: button, menu entry, key
    "pan": ("Pan", "&Pan", "Esc"),
    "select": ("Select", "&Select and move", "V"),
    "ending": ("Ending", "Add a ridge &ending", "E"),
    "bifurcation": ("Bifurcation", "Add a &bifurcation", "B"),
    "core": ("Core", "Add a &core", "C"),
    "delta": ("Delta", "Add a &delta", "D"),
    "pair": ("Pair", "P&air minutiae", "P"),
    "region": ("Region", "&Region of interest", "R"),
    "measure": ("Measure", "&Measure a distance", "M"),
    "count": ("Count", "C&ount ridges", "K"),
    "ruler": ("Ruler", "Calibrate from a r&uler", "U"),
}
_CONFIDENCE = {"green": "high", "yellow": "medium", "red": "low"}


class Toolbox(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor, self.binding, self.window = editor, editor.binding, editor.binding.window
        self.canvases: list[Canvas] = []
        self.tools: dict[str, Gesture] = {
            "select": SelectMark(editor),
            **{kind: AddMark(editor, kind) for kind in ("ending", "bifurcation", "core", "delta")},
            "pair": PairMarks(editor),
            "region": SetRegion(editor),
            "measure": Measure(editor),
            "count": CountRidges(editor),
            "ruler": Calibrate(editor),
        }
        self.actions: dict[str, QAction] = {}
        self._add_commands()
        self._add_tools()
        self.window.workspace_shown.connect(self._workspace_shown)

    def _add_commands(self) -> None:
        add, editor, binding = self.window.add_action, self.editor, self.binding
        self.undo = add("Edit", "&Undo", partial(self._travel, back=True), QKeySequence.StandardKey.Undo)
        self.redo = add("Edit", "&Redo", partial(self._travel, back=False), "Ctrl+Shift+Z; Ctrl+Y")
        self.window.menus.separate("Edit")
        self.window.menus.submenu("Edit", "&Tool")
        add("Edit", "Select the &next mark", partial(editor.step, 1), "N")
        add("Edit", "Select the &previous mark", partial(editor.step, -1), "Shift+N")
        add("Edit", "Turn the mark &left", partial(editor.turn, -5), "[")
        add("Edit", "Turn the mark r&ight", partial(editor.turn, 5), "]")
        add("Edit", "Turn the mark &around", partial(editor.turn, 180), "\\")
        add("Edit", "Change the mark's t&ype", editor.retype, "T")
        add("Edit", "&Delete the mark", editor.delete, "Del; Backspace")
        group = QActionGroup(self)
        for key, name in enumerate(RELIABILITY, 1):
            title = f"{name.capitalize()}: {_CONFIDENCE[name]} confidence"
            action = self.actions[name] = add("Edit", title, partial(editor.set_confidence, name), str(key))
            _join(group, action, name[0].upper())
            swatch = QPixmap(24, 24)
            swatch.fill(QColor(*GYRO[name]))
            action.setIcon(QIcon(swatch))
        self.window.menus.separate("Edit")
        binding.changed.connect(self.refresh)
        editor.changed.connect(self.refresh)

    def _add_tools(self) -> None:
        group = QActionGroup(self)
        for name, (short, title, key) in _TOOLS.items():
            self.actions[name] = self.window.add_action("Tool", title, partial(self.take, name), key)
            _join(group, self.actions[name], short)
        self.refresh()

    def toolbar(self, pairing: bool) -> QToolBar:
        bar = QToolBar(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon, iconSize=QSize(8, 8))
        bar.setAccessibleName("Markup tools")
        bar.setStyleSheet("QToolBar { spacing: 0px; } QToolButton { padding: 3px 1px; }")
        names = ["pan", "select", "ending", "bifurcation", "core", "delta", *RELIABILITY]
        for group in (names, ["pair"] * pairing, ["region", "measure", "count", "ruler"]):
            if group and bar.actions():
                bar.addSeparator()
            bar.addActions([self.actions[name] for name in group])
        return bar

    def serve(self, canvas: Canvas) -> None:
        self.canvases.append(canvas)
        canvas.set_tool(self.tools.get(self.editor.tool))
        canvas.cursor_moved.connect(partial(self._pointer_moved, canvas))
        canvas.entry_shown.connect(self._abandon)
        canvas.adjusted.connect(lambda: self.binding.note_setup_later(canvas.entry))

    def take(self, name: str) -> None:
        """Pick up a tool."""
        if name == "pair":
            self.window.show_workspace("compare")
        self.editor.tool, tool = name, self.tools.get(name)
        for canvas in self.canvases:
            canvas.set_tool(tool)
            canvas.set_shapes(DRAWING, [])
            canvas.set_shapes("aim", [])
        self._abandon(keep_selection=name == "select")
        self.window.notify(tool.hint if tool else "")
        if active := self.window.active_canvas():
            active.setFocus()

    def _abandon(self, keep_selection: bool = False) -> None:
        for tool in self.tools.values():
            tool.abandon()
        self.editor.reset(keep_selection)

    def _workspace_shown(self, name: str) -> None:
        if self.editor.tool == "pair" and name != "compare":
            self.take("pan")

    def _pointer_moved(self, canvas: Canvas) -> None:
        """The arrow keys aim at the middle of the canvas, where a cross then shows."""
        if tool := self.tools.get(self.editor.tool):
            aiming = canvas.cursor_xy == canvas.viewport.centre
            if aiming or canvas.shapes("aim"):
                canvas.set_shapes(
                    "aim", [Markers(np.array([canvas.cursor_xy]), "plus", WHITE, 22)] if aiming else []
                )
            tool.pointer_moved(canvas)

    def _travel(self, back: bool) -> None:
        binding = self.binding
        binding.flush()
        self._abandon(keep_selection=True)
        action = binding.desk.undoable if back else binding.desk.redoable
        if not action:
            self.window.notify(f"There is nothing to {'undo' if back else 'redo'}.")
        elif binding.attempt(binding.desk.undo if back else binding.desk.redo):
            self.window.notify(f"{'Undid' if back else 'Redid'}: {action}")

    def refresh(self) -> None:
        editor = self.editor
        chosen = next(filter(None, map(editor.selected, editor.selection)), None)
        self.actions[editor.tool].setChecked(True)
        self.actions[
            chosen.confidence if chosen and editor.tool == "select" else editor.confidence
        ].setChecked(True)


def _join(group: QActionGroup, action: QAction, short: str) -> None:
    group.addAction(action)
    action.setCheckable(True)
    action.setToolTip(f"{action.text().replace('&', '')} ({action.shortcut().toString()})")
    action.setIconText(short)
