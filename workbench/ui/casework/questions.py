"""The few things that casework has to ask."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from workbench.casework import SUFFIX

Answer = QMessageBox.StandardButton
_CASES = f"Cases (*{SUFFIX})"


def choose_answer(parent: QWidget, title: str, text: str, answers: dict[Answer, str]) -> Answer:
    """The first answer is the default. Closing the box is Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, Answer.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for answer, words in answers.items():
        box.addButton(answer).setText(words)
    box.setDefaultButton(next(iter(answers)))
    box.exec()
    answer = box.standardButton(box.clickedButton())
    box.deleteLater()
    return answer if answer in answers else Answer.Cancel


def ask_name(parent: QWidget, prompt: str, name: str = "") -> str:
    text, agreed = QInputDialog.getText(parent, "Name", prompt, text=name)
    return text.strip() if agreed else ""


def ask_millimetres(parent: QWidget) -> float | None:
    prompt = "How many millimetres apart are these two points on the ruler?"
    length, agreed = QInputDialog.getDouble(parent, "Calibrate", prompt, 10, 0.1, 1000, 2)
    return length if agreed else None


def ask_case_to_open(parent: QWidget, folder: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, "Open a case", folder, _CASES)
    return Path(name) if name else None


def ask_case_to_write(parent: QWidget, title: str, folder: str) -> Path | None:
    """The dialog does not offer to replace a file, because a case never does."""
    options = QFileDialog.Option.DontConfirmOverwrite
    name, _ = QFileDialog.getSaveFileName(parent, title, folder, _CASES, options=options)
    return Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX) if name else None


def ask_file(parent: QWidget, title: str, folder: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, folder)
    return Path(name) if name else None
