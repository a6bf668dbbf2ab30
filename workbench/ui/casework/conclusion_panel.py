"""Compare's tab for the conclusion, the hidden score and the verification."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QWidget

from workbench.casework import Finding
from workbench.casework.findings import Conclusion
from workbench.ui.casework.binding import Binding
from workbench.ui.casework.controls import Notes
from workbench.ui.widgets import button, choice, choose, column, label, row

_CONCLUSIONS = {name: name or "choose…" for name in get_args(Conclusion)}
_KEY = (
    "A purple triangle pointing left rings a mark of the examiner only; pointing right, of the verifier only."
)


class ConclusionPanel(QWidget):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self.binding = binding
        self.conclusion = choice("Conclusion", _CONCLUSIONS, bool)
        self.reason = Notes("The reason for your conclusion", binding)
        self.recorded, self.verification = label(role="muted", wrap=True), label(wrap=True)
        self.record_button = button("Record", self.record)
        self.score_button = button(
            "Show the machine's score", self.show_score, "The history notes that you asked"
        )
        self.differences_button = button("Show the differences", self.toggle_differences)
        self._shown: object = None
        choices = row(self.conclusion, self.record_button)
        parts = (
            self.reason,
            choices,
            self.recorded,
            self.score_button,
            self.differences_button,
            self.verification,
        )
        self.setLayout(column(*parts, margin=8))

    def refresh(self) -> None:
        binding, desk, prints = self.binding, self.binding.desk, self.binding.pair_ids()
        self.setEnabled(prints is not None)
        finding = desk.finding(prints) if prints else Finding(("", ""))
        if (prints, desk.layer, finding.conclusion) != self._shown:
            self._shown = prints, desk.layer, finding.conclusion
            choose(self.conclusion, finding.conclusion)
        save = partial(self._draft, binding.session.pair) if prints else None
        self.reason.show_saved((prints, desk.layer), finding.draft or finding.reason, save)
        self.recorded.setText(self._status(finding) if prints else "Choose two different prints.")
        self.score_button.setVisible(bool(prints and not desk.score_shown(prints)))
        self.differences_button.setVisible(bool(prints and desk.can_show_differences(prints)))
        differences = binding.differences()
        self.differences_button.setText(f"{'Hide' if differences else 'Show'} the differences")
        lines = []
        if differences:
            first, second = differences.first, differences.second
            reasons = [f"{each.concluded_by}: {each.reason}" for each in (first, second)]
            lines = [*differences.sentences(), *reasons, _KEY]
        self.verification.setText("\n".join(lines))
        self.verification.setVisible(bool(lines))

    def _status(self, finding: Finding) -> str:
        if not finding.conclusion:
            return "No conclusion is recorded. The software measures; the conclusion is yours."
        desk = self.binding.desk
        changed = " The markup or pairs have changed since." * desk.changed_since_concluded(
            finding.prints, desk.layer
        )
        when = finding.concluded_at[:16].replace("T", " ")
        return f"{finding.concluded_by} recorded {finding.conclusion} on {when}.{changed}"

    def _draft(self, pair: tuple, text: str) -> None:
        self.binding.desk.draft_reason(self.binding.editable_pair(pair), text)

    def record(self) -> None:
        binding, conclusion, reason = self.binding, self.conclusion.currentData(), self.reason.toPlainText()
        binding.ask_user(again=False)
        binding.attempt(lambda: binding.desk.conclude(binding.editable_pair(), conclusion, reason))

    def show_score(self) -> None:
        binding = self.binding
        binding.attempt(lambda: binding.desk.show_score(binding.editable_pair()))

    def toggle_differences(self) -> None:
        binding = self.binding
        if binding.differences():
            binding.differences_wanted = False
        elif binding.attempt(lambda: binding.desk.show_differences(binding.editable_pair())):
            binding.differences_wanted = True
        binding.changed.emit()
