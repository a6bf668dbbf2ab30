import pytest
from PySide6.QtCore import Qt

from workbench.ui import dialogs
from workbench.ui.casework import Casework, questions


class Examiner:
    """Drives a window as a person does: through its menus, keys and mouse."""

    def __init__(self, window, qtbot, settle, monkeypatch):
        self.window, self.qtbot, self._settle, self.patch = window, qtbot, settle, monkeypatch
        self.work = window.findChild(Casework)
        self.errors, self.asked = [], []
        monkeypatch.setattr(window.failures, "show", self.errors.append)
        window.settings.set("examiner", "Examiner A")

    @property
    def desk(self):
        return self.work.binding.desk

    @property
    def canvas(self):
        return self.window.workspace("inspect").canvas

    def settle(self):
        self._settle()
        self._settle()  # the panels follow the last result by one turn of the event loop

    def id(self, entry):
        return self.work.binding.id_of(entry)

    def answer(self, **answers):
        """What the named dialogs give from now on."""
        for name, value in answers.items():

            def dialog(*arguments, value=value, **_):
                self.asked.append(arguments)
                return value

            self.patch.setattr(dialogs if name == "ask_output" else questions, name, dialog)

    def menu(self, menu, title):
        actions = self.window.menus.menus[menu].actions()
        (action,) = [each for each in actions if each.text().replace("&", "").startswith(title)]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        for key in keys:
            target = self.window.focusWidget() or self.window
            self.qtbot.keyClick(target, getattr(Qt.Key, f"Key_{key}"), modifier)
        self.settle()

    def undo(self):
        self.press("Z", modifier=Qt.KeyboardModifier.ControlModifier)

    def drag(self, start, end=None, canvas=None, modifier=Qt.KeyboardModifier.NoModifier):
        """Between two points of the print. With no `end`, a click."""
        canvas = canvas or self.canvas
        first, last = (canvas.to_screen(xy).toPoint() for xy in (start, end or start))
        self.qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, modifier, first)
        self.qtbot.mouseMove(canvas, last)
        self.qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, modifier, last)
        self.settle()

    def conclude(self, conclusion, reason):
        panel = self.work.conclusion
        panel.conclusion.setCurrentText(conclusion)
        panel.reason.setPlainText(reason)
        panel.record_button.click()
        self.settle()


@pytest.fixture
def examiner_at(qtbot, settle, monkeypatch):
    return lambda window: Examiner(window, qtbot, settle, monkeypatch)


@pytest.fixture
def examiner(examiner_at, window):
    return examiner_at(window)
