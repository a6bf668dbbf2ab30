"""The documents of a case as records, and the edits that can be undone."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from workbench.casework.codec import decoded, encoded
from workbench.casework.store import Case, CaseError, Event
from workbench.classify import ClassifyParameters, Decision
from workbench.match import Cascade, default_cascade
from workbench.parameters import updated
from workbench.ridges import RidgeParameters

T = TypeVar("T")


@dataclass(frozen=True)
class Details:
    title: str = ""
    reference: str = ""
    notes: str = ""


@dataclass(frozen=True)
class Settings:
    """Parameter records as `dataclasses.asdict` gives them. What is left out has its default."""

    ridges: dict[str, Any] = field(default_factory=dict)
    classify: dict[str, Any] = field(default_factory=dict)
    decision: dict[str, Any] = field(default_factory=dict)
    cascade: dict[str, Any] = field(default_factory=dict)
    models: str = ""  # the folder of the classifiers' model set, if not the shipped one

    def records(self) -> tuple[RidgeParameters, ClassifyParameters, Decision, Cascade]:
        return (
            updated(RidgeParameters(), self.ridges),
            updated(ClassifyParameters(), self.classify),
            updated(Decision(), self.decision),
            updated(default_cascade(), self.cascade),
        )


def named_values(values: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Nested settings as words, such as "flow.window 8"."""
    for name, value in values.items():
        if isinstance(value, dict):
            yield from named_values(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name} {value:.4g}" if isinstance(value, float) else f"{prefix}{name} {value}"


@dataclass(frozen=True)
class Verification:
    verifier: str = ""  # who has the case now; empty while it is with its examiner


@dataclass(frozen=True)
class Seen:
    """What one person has been shown. It cannot be undone."""

    examiners_work: bool = False
    scores: tuple[str, ...] = ()  # of these pairs of prints
    differences: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Step:
    action: str
    before: dict[str, str]
    after: dict[str, str]


class Documents:
    """Every change goes to the case first, so what is read here has been saved."""

    def __init__(self, case: Case, user: str) -> None:
        self.case, self.user = case, user
        self.listeners: list[Callable[[set[str]], object]] = []  # told the keys that changed
        self._records: dict[str, tuple[str, Any]] = {}
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    def get(self, key: str, default: T) -> T:
        return self.stored(key, type(default)) or default

    def stored(self, key: str, kind: type[T]) -> T | None:
        text = self.case.documents.get(key, "null")
        if text == "null":
            return None
        if key not in self._records or self._records[key][0] is not text:
            try:
                self._records[key] = text, decoded(kind, text)
            except ValueError as error:
                raise CaseError(f"The case is damaged: {key} cannot be read.") from error
        return self._records[key][1]

    def keys(self, prefix: str) -> list[str]:
        return [key for key, text in self.case.documents.items() if key.startswith(prefix) and text != "null"]

    def log(
        self, action: str, records: Mapping[str, object] | None = None, files: Iterable[bytes] = ()
    ) -> None:
        """Add to the history something that cannot be undone."""
        self._save(action, self._texts(records or {}), files)

    def edit(self, action: str, records: Mapping[str, object]) -> None:
        """Change records as one step of undo. Nothing is logged if none differs."""
        after = {
            key: text for key, text in self._texts(records).items() if text != self.case.documents.get(key)
        }
        if after:
            step = _Step(action, {key: self.case.documents.get(key, "null") for key in after}, after)
            self._save(action, after, steps=([*self._done, step], []))

    def keep_settings(self, settings: Settings) -> None:
        old = self.stored("settings", Settings)
        if old is None:
            self.log("Recorded the settings", {"settings": settings})
        elif old != settings:
            before = set(named_values(vars(old)))
            changes = (words for words in named_values(vars(settings)) if words not in before)
            self.log(f"Changed the settings: {', '.join(changes)}", {"settings": settings})

    @property
    def undoable(self) -> str:
        return self._done[-1].action if self._done else ""

    @property
    def redoable(self) -> str:
        return self._undone[-1].action if self._undone else ""

    def undo(self) -> None:
        if self._done:
            *done, step = self._done
            self._save(f"Undid: {step.action}", step.before, steps=(done, [*self._undone, step]))

    def redo(self) -> None:
        if self._undone:
            *undone, step = self._undone
            self._save(f"Redid: {step.action}", step.after, steps=([*self._done, step], undone))

    def forget_steps(self) -> None:
        self._done, self._undone = [], []

    def _texts(self, records: Mapping[str, object]) -> dict[str, str]:
        texts = {key: encoded(record) for key, record in records.items()}
        self._records.update({key: (texts[key], record) for key, record in records.items()})
        return texts

    def _save(
        self,
        action: str,
        texts: dict[str, str],
        files: Iterable[bytes] = (),
        steps: tuple[list[_Step], list[_Step]] | None = None,
    ) -> None:
        self.case.append([Event(self.user, action, texts)], files)
        if steps:  # only once the change is safe
            self._done, self._undone = steps
        for listener in self.listeners:
            listener(set(texts))
