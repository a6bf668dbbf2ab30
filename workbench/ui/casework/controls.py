"""The controls that casework's panels share."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTreeWidget

from workbench.ui.casework.binding import Binding


def flat_table(name: str, titles: list[str]) -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName(name)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setHeaderLabels(titles)
    return table


class Notes(QPlainTextEdit):
    """A text box that saves as the user types."""

    def __init__(self, name: str, binding: Binding) -> None:
        super().__init__(placeholderText=name, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setMinimumHeight(56)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        policy.setVerticalStretch(1)  # it takes whatever height is left
        self.setSizePolicy(policy)
        self.binding = binding
        self._save: Callable[[str], object] | None = None
        self._shown: tuple[object, str] | None = None
        self.textChanged.connect(self._typed)

    def show_saved(self, subject: object, text: str, save: Callable[[str], object] | None) -> None:
        """Typing that is not saved yet stays, unless the subject or its saved text has changed."""
        if (subject, text) != self._shown and not self.binding.is_waiting(self):
            self._shown, self._save = (subject, text), None
            if text != self.toPlainText():
                self.setPlainText(text)
        self._save = save
        self.setEnabled(save is not None)

    def _typed(self) -> None:
        if save := self._save:
            text = self.toPlainText()
            self.binding.later(self, lambda: save(text))
