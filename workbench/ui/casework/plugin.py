"""Puts casework's tools, panels and menu into the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from workbench.ui.casework import exchange, questions
from workbench.ui.casework.binding import Binding
from workbench.ui.casework.case_dialog import CaseDialog
from workbench.ui.casework.cases import Cases
from workbench.ui.casework.conclusion_panel import ConclusionPanel
from workbench.ui.casework.editor import Editor
from workbench.ui.casework.markup_panel import MarkupPanel
from workbench.ui.casework.overlay import Overlay
from workbench.ui.casework.pairs_panel import PairsPanel
from workbench.ui.casework.toolbox import Toolbox
from workbench.ui.widgets import scrolling

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: MainWindow) -> None:
    Casework(window)


class Casework(QObject):
    """`window.findChild(Casework)` finds it."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.binding, self._title = window, Binding(window), window.windowTitle()
        self.cases, self.editor = Cases(self.binding), Editor(self.binding)
        self.toolbox = Toolbox(self.editor)
        self.markup, self.conclusion = MarkupPanel(self.binding), ConclusionPanel(self.binding)
        self.conclusion.setParent(window)
        self.conclusion.hide()
        self.pairs: PairsPanel | None = None
        self._compare: Any = None
        self._measured: object = None
        self._overlays: list[Overlay] = []
        self._panels_due = QTimer(self, singleShot=True)
        self._panels_due.timeout.connect(self._refresh_panels)
        inspect = window.workspace("inspect")
        inspect.add_panel("Markup", scrolling(self.markup))
        self._equip(inspect, [inspect.canvas])
        self._overlays[0].layers_on = inspect.layers.switches["minutiae"].isChecked
        inspect.layers.changed.connect(self._refresh_overlays)
        self._add_actions()
        window.workspace_built.connect(self._workspace_built)
        self.binding.changed.connect(self._refresh)
        self.editor.changed.connect(self._refresh_overlays)
        window.session.decision_changed.connect(self.markup.show_class)
        self._refresh()

    def _equip(self, workspace: Any, canvases: list) -> None:
        bar = self.toolbox.toolbar(pairing=len(canvases) == 2)
        if len(canvases) == 2:
            bar.addSeparator()
            bar.addAction(self._show_score)
        workspace.add_toolbar(bar)
        self._overlays.append(Overlay(self.editor, workspace, canvases))
        for canvas in canvases:
            self.toolbox.serve(canvas)

    def _workspace_built(self, name: str, workspace: Any) -> None:
        if name == "compare":
            self._compare, self.pairs = workspace, PairsPanel(self.editor, workspace)
            workspace.add_panel("Pairs", self.pairs)
            workspace.add_panel("Conclusion", scrolling(self.conclusion))
            self.conclusion.show()
            workspace.compared.connect(self._compared)
            self._equip(workspace, list(workspace.canvases))
            self._refresh()

    def _add_actions(self) -> None:
        window, binding, cases = self.window, self.binding, self.cases
        add, separate = window.add_action, partial(window.menus.separate, "Case")

        def attempting(command: Callable[[Binding], object]) -> Callable[[], object]:
            return lambda: binding.attempt(partial(command, binding))

        for title, command in self.markup.commands.items():
            add("Edit", title, command)
        window.menus.separate("Edit")
        for title, key in (("Accept", "A"), ("Reject", "X"), ("Remove", "")):
            add("Edit", f"{title} the selected pairs", partial(self._on_pairs, title), key)
        add("File", "&Import minutiae…", attempting(exchange.import_minutiae))
        add("File", "Export the &markup…", attempting(exchange.export_markup))
        add("Case", "&New case…", cases.ask_new, "Ctrl+N")
        add("Case", "&Open a case…", cases.ask_open, "Ctrl+Alt+O")
        add("Case", "Open a case to verify &blind…", cases.ask_verify)
        add("Case", "&Save the work into a case…", cases.ask_save_into, "Ctrl+S")
        add("Case", "&Your name…", binding.ask_user)
        separate()
        self.comparisons = window.menus.submenu("Case", "Co&mparisons")
        self.comparisons.aboutToShow.connect(self._list_comparisons)
        self._case_actions = [
            add("Case", "&Add the selected prints", lambda: cases.intake.add(window.prints.selected())),
            add("Case", "Details and &history…", self.show_history, "Ctrl+H"),
        ]
        self._show_score = add("Case", "Show the machine's sco&re", self.conclusion.show_score)
        self._show_score.setIconText("Show score")
        self._hand_over = add("Case", "", self.hand_over)
        self._case_actions += [
            self._hand_over,
            add("Case", "Show or hide the &differences", self.conclusion.toggle_differences),
            add("Case", "&Export the report…", attempting(exchange.export_report), "Ctrl+P"),
            add("Case", "&Close the case", cases.close),
        ]

    def _on_pairs(self, title: str) -> None:
        if self.pairs and self.window.workspace_name == "compare":
            self.pairs.commands[title]()

    def _list_comparisons(self) -> None:
        """The examiner's, then any of the verifier's own. Only the user's own conclusions show."""
        desk, menu = self.binding.desk, self.comparisons
        menu.clear()
        every = {
            desk.finding_key(found.prints): found.prints for found in (*desk.findings(""), *desk.findings())
        }
        for prints in every.values():
            title = f"{desk.title(prints)}: {desk.finding(prints).conclusion or 'open'}"
            menu.addAction(title.replace("&", "&&"), partial(self.cases.show_comparison, prints))
        if not every:
            menu.addAction("None yet").setEnabled(False)

    def show_history(self) -> None:
        self.binding.attempt(lambda: CaseDialog(self.binding).show())

    def hand_over(self) -> None:
        binding, desk = self.binding, self.binding.desk
        if not desk.layer:
            if name := questions.ask_name(self.window, "The verifier's name:"):
                binding.attempt(lambda: desk.start_verification(name))
            return
        text = "Some comparisons are not verified yet. Once you leave, yours no longer count as blind."
        leave = {questions.Answer.Yes: "Leave"}
        if not desk.is_blind or questions.choose_answer(self.window, "Verification", text, leave) in leave:
            binding.attempt(lambda: desk.end_verification(binding.user))

    def _refresh(self) -> None:
        if self._compare and (hidden := self.binding.score_is_hidden()) != self._compare.score_hidden:
            self._compare.set_score_hidden(hidden)
            for canvas in self._compare.canvases if hidden else ():
                canvas.fit()  # a view that followed the other print would give the alignment away
        self._refresh_overlays()
        self._panels_due.start(0)  # after the canvas has shown the edit

    def _compared(self) -> None:
        """A dragged threshold changes the decision at each step, but not the pairs."""
        if self._compare.measured is not self._measured:
            self._measured = self._compare.measured
            if self._measured:
                self._panels_due.start(0)

    def _refresh_overlays(self) -> None:
        for overlay in self._overlays:
            overlay.refresh()

    def _refresh_panels(self) -> None:
        desk = self.binding.desk
        self.markup.refresh()
        if self.pairs:  # Compare has been built
            self.pairs.refresh()
            self.conclusion.refresh()
        for action in self._case_actions:
            action.setEnabled(self.binding.in_case)
        self._show_score.setEnabled(self.binding.score_is_hidden())
        self._hand_over.setText("End the &verification" if desk.layer else "&Verify blind…")
        case = f"{desk.case.path.stem} ({desk.user}) - " if desk.case.path else ""
        self.window.setWindowTitle(case + self._title)
