"""What an examiner or a verifier does in a case.

Each works in a layer of their own: the examiner's is "", and a verifier's is their name.
"""

import getpass
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from workbench.casework.codec import encoded
from workbench.casework.documents import Documents, Seen, Verification
from workbench.casework.exhibits import Exhibit, Intake, Setup
from workbench.casework.findings import Conclusion, Differences, Finding, Pair, mark_differences
from workbench.casework.marks import RELIABILITY, Mark, Markup, marks_of
from workbench.casework.store import Case, CaseError, Event, now, sha256
from workbench.formats.entries import check_minutiae_count
from workbench.prints import Minutiae

Prints = tuple[str, str]


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "Examiner"


def _both(prints: Prints) -> str:
    return "+".join(sorted(prints))


class Desk(Documents):
    def __init__(self, case: Case, user: str) -> None:
        super().__init__(case, user)
        self.user = self.layer or user
        self.proposals: dict[str, tuple[Mark, ...]] = {}  # what the machine now finds on each print
        self.names = {exhibit.id: exhibit.name for exhibit in self.exhibits()}

    @property
    def layer(self) -> str:
        return self.get("verification", Verification()).verifier

    # Prints

    def exhibits(self) -> list[Exhibit]:
        return [exhibit for key in self.keys("print/") if (exhibit := self.stored(key, Exhibit))]

    def take_in(self, intake: Intake) -> Exhibit:
        exhibit = intake.exhibit
        source = (
            f"SHA-256 {exhibit.original}" if exhibit.original else "from memory, without an original file"
        )
        self.names[exhibit.id] = exhibit.name
        self.log(f"Added {exhibit.name}, {source}", {f"print/{exhibit.id}": exhibit}, intake.files)
        return exhibit

    def adopt(self, earlier: "Desk", intakes: Sequence[Intake], compared: Iterable[Prints] = ()) -> None:
        """Take over work begun outside a case: these prints, and the history of the work on them.

        `compared` are the pairs whose score the user has had in view.
        """
        for intake in intakes:
            self.take_in(intake)
        earlier = earlier.without(earlier.names.keys() - self.names.keys())
        self.case.append(replace(event, who=self.user) for event in earlier.case.events())
        seen = {_both(prints) for prints in (*compared, *(found.prints for found in earlier.findings()))}
        action = "Saved earlier work into this case. The machine's scores were in view during it"
        self._see(action, scores=(*self.seen.scores, *sorted(seen)), examiners_work=True)
        self.proposals |= earlier.proposals
        self._done, self._undone = earlier._done, earlier._undone

    def worked_on(self) -> set[str]:
        """The prints that have markup or take part in a finding."""
        ids = (key.split("/")[1] for key in self.keys("markup/"))
        return {id for id in ids if self.markup(id) != Markup()}

    def without(self, ids: Collection[str]) -> "Desk":
        """For work outside a case: a desk with no trace of these prints."""
        case, events = Case.in_memory(), []
        for event in self.case.events():
            if changes := {
                key: text for key, text in event.changes.items() if not any(id in key for id in ids)
            }:
                events.append(replace(event, changes=changes))
        case.append(events)
        desk = Desk(case, self.user)
        desk.names = {id: name for id, name in self.names.items() if id not in ids}
        desk.proposals = {id: marks for id, marks in self.proposals.items() if id not in ids}
        for own, steps in ((desk._done, self._done), (desk._undone, self._undone)):
            if not any(id in key for step in steps for key in step.after for id in ids):
                own += steps
        return desk

    def setup(self, id: str) -> Setup:
        return self.get(f"setup/{id}", Setup())

    def set_up(self, id: str, action: str, **changes: Any) -> None:
        self.edit(f"{self.names[id]}: {action}", {f"setup/{id}": replace(self.setup(id), **changes)})

    # Markup

    def markup_key(self, id: str, layer: str | None = None) -> str:
        return f"markup/{id}/{self.layer if layer is None else layer}"

    def markup(self, id: str, layer: str | None = None) -> Markup:
        return self.get(self.markup_key(id, layer), Markup())

    def marks(self, id: str, layer: str | None = None) -> tuple[Mark, ...]:
        marks = self.markup(id, layer).marks
        return self.proposals.get(id, ()) if marks is None else marks

    def _fixed(self, id: str) -> Markup:
        """From the first edit on, the marks are stored and no analysis changes them."""
        return replace(self.markup(id), marks=self.marks(id))

    def _edit_markup(
        self, id: str, action: str, markup: Markup, others: dict[str, Any] | None = None
    ) -> None:
        check_minutiae_count(len(markup.marks or ()))
        self.edit(f"{self.names[id]}: {action}", {self.markup_key(id): markup} | (others or {}))

    def annotate(self, id: str, action: str, **changes: Any) -> None:
        """Set the region, pattern, value or notes."""
        if (markup := replace(self.markup(id), **changes)) != self.markup(id):
            self._edit_markup(id, action, markup)

    def add_mark(self, id: str, mark: Mark) -> Mark:
        """Add a manual mark, which is given its id."""
        markup = self._fixed(id)
        mark = replace(mark, id=markup.next_id, origin="manual", reliability=RELIABILITY[mark.confidence])
        self._edit_markup(id, f"added {mark}", replace(markup, marks=(*self.marks(id), mark)))
        return mark

    def change_mark(self, id: str, old: Mark, **changes: Any) -> Mark:
        new = old.changed(**changes)
        marks = tuple(new if mark.id == old.id else mark for mark in self.marks(id))
        unpaired = self._unpaired(id, {old.id}) if old.is_minutia != new.is_minutia else None
        self._edit_markup(
            id, f"changed {old.origin} {old} to {new}", replace(self.markup(id), marks=marks), unpaired
        )
        return new

    def delete_marks(self, id: str, marks: Sequence[Mark]) -> None:
        if marks:
            markup, ids = self._fixed(id), {mark.id for mark in marks}
            kept = tuple(mark for mark in self.marks(id) if mark.id not in ids)
            what = f"{marks[0].origin} {marks[0]}" if len(marks) == 1 else f"{len(marks)} marks"
            markup = replace(markup, marks=kept, deleted=(*markup.deleted, *marks))
            self._edit_markup(id, f"deleted {what}", markup, self._unpaired(id, ids))

    def paired_ids(self, id: str) -> set[int]:
        return {pair.a for found in self.findings() if id in found.prints for pair in found.facing(id).pairs}

    def untouched(self, id: str) -> list[Mark]:
        paired = self.paired_ids(id)
        return [mark for mark in self.marks(id) if not mark.is_own and mark.id not in paired]

    def clear_proposals(self, id: str) -> None:
        """Start from the examiner's own marks. Unlike deleted ones, these proposals can be taken again."""
        gone = {mark.id for mark in self.untouched(id)}
        marks = tuple(mark for mark in self.marks(id) if mark.id not in gone)
        self._edit_markup(id, f"set aside {len(gone)} machine marks", replace(self.markup(id), marks=marks))

    def renew_proposals(self, id: str, ppi: float) -> None:
        markup = self._fixed(id).renewed(self.proposals.get(id, ()), ppi, self.paired_ids(id))
        self._edit_markup(id, "took the machine's marks again, keeping the examiner's", markup)

    def import_minutiae(self, id: str, minutiae: Minutiae, source: str) -> None:
        """In place of the untouched minutiae."""
        markup, gone = self._fixed(id), {mark.id for mark in self.untouched(id) if mark.is_minutia}
        kept = (mark for mark in self.marks(id) if mark.id not in gone)
        markup = replace(markup, marks=(*kept, *marks_of(minutiae, "imported", markup.next_id)))
        self._edit_markup(id, f"imported {len(minutiae)} minutiae from {source}", markup)

    def _unpaired(self, id: str, ids: set[int]) -> dict[str, Finding]:
        return {self.finding_key(found.prints): found.without_marks(id, ids) for found in self.findings()}

    # Comparison

    def finding_key(self, prints: Prints, layer: str | None = None) -> str:
        return f"finding/{_both(prints)}/{self.layer if layer is None else layer}"

    def finding(self, prints: Prints, layer: str | None = None) -> Finding:
        """The same finding whichever print comes first."""
        return self.get(self.finding_key(prints, layer), Finding(prints)).facing(prints[0])

    def findings(self, layer: str | None = None) -> list[Finding]:
        wanted = self.layer if layer is None else layer
        keys = (key for key in self.keys("finding/") if key.split("/", 2)[2] == wanted)
        return [found for key in keys if (found := self.stored(key, Finding))]

    def _edit_finding(self, action: str, finding: Finding) -> None:
        """Both prints' marks are stored with it, since it rests on them. Its first order is kept."""
        key = self.finding_key(finding.prints)
        records: dict[str, object] = {self.markup_key(id): self._fixed(id) for id in finding.prints}
        records[key] = finding.facing(self.get(key, finding).prints[0])
        self.edit(f"{self.title(finding.prints)}: {action}", records)

    def title(self, prints: Prints) -> str:
        return " and ".join(self.names[id] for id in prints)

    def set_pairs(self, prints: Prints, pairs: Iterable[Pair]) -> None:
        finding, words = self.finding(prints), []
        for pair in pairs:
            finding = finding.with_pair(pair)
            words.append(f"{pair.status} pair {pair.a}-{pair.b}")
        if words:
            self._edit_finding(", ".join(words), finding)

    def remove_pairs(self, prints: Prints, gone: Collection[tuple[int, int]]) -> None:
        finding = self.finding(prints)
        kept = tuple(pair for pair in finding.pairs if (pair.a, pair.b) not in gone)
        words = ", ".join(f"removed pair {a}-{b}" for a, b in gone)
        self._edit_finding(words, replace(finding, pairs=kept))

    def draft_reason(self, prints: Prints, text: str) -> None:
        finding = self.finding(prints)
        if text != (finding.draft or finding.reason):
            self._edit_finding("drafted the reason", replace(finding, draft=text))

    def conclude(self, prints: Prints, conclusion: Conclusion, reason: str) -> None:
        if not conclusion or not reason.strip():
            raise CaseError("Choose a conclusion and give the reason for it.")
        seen = self.seen
        finding = replace(
            self.finding(prints),
            conclusion=conclusion,
            reason=reason.strip(),
            draft="",
            concluded_by=self.user,
            concluded_at=now(),
            rests_on=self._basis(prints, self.layer),
            score_seen=self.score_shown(prints),
            blind=bool(self.layer) and not seen.examiners_work and _both(prints) not in seen.differences,
        )
        self._edit_finding(f"concluded {conclusion}. Reason: {finding.reason}", finding)

    def _basis(self, prints: Prints, layer: str) -> str:
        first, second = sorted(prints)
        pairs = self.finding((first, second), layer).pairs
        return sha256(encoded([self.marks(first, layer), self.marks(second, layer), pairs]).encode())[:16]

    def changed_since_concluded(self, prints: Prints, layer: str) -> bool:
        finding = self.finding(prints, layer)
        return bool(finding.conclusion) and finding.rests_on != self._basis(prints, layer)

    # What is kept out of sight

    @property
    def seen(self) -> Seen:
        return self.get(f"seen/{self.user}", Seen())

    def _see(self, action: str, **changes: Any) -> None:
        self.log(action, {f"seen/{self.user}": replace(self.seen, **changes)})

    def arrive(self, action: str = "Opened the case") -> None:
        """Note that the user has this layer in front of them."""
        self._see(action, examiners_work=self.seen.examiners_work or not self.layer)

    def score_shown(self, prints: Prints) -> bool:
        """Outside a case the score is always in view."""
        return self.case.path is None or _both(prints) in self.seen.scores

    def show_score(self, prints: Prints) -> None:
        if not self.score_shown(prints):
            action = f"{self.title(prints)}: asked for the machine's score"
            self._see(action, scores=(*self.seen.scores, _both(prints)))

    def for_report(self) -> "Desk":
        """Note in the history that a report shows scores, and return a copy that later edits leave alone."""
        if self.is_blind:
            raise CaseError(f"{self.layer} is verifying blind, and a report would show the examiner's work.")
        if self.case.path and self.case.writable:
            concluded = (_both(found.prints) for found in self.findings("") if found.conclusion)
            action = "Asked for a report, which shows the machine's score of each concluded comparison"
            self._see(
                action, scores=tuple(dict.fromkeys((*self.seen.scores, *concluded))), examiners_work=True
            )
        return Desk(self.case.snapshot(), self.user)

    def visible_history(self) -> list[tuple[int, Event]]:
        """Numbered from 1. A verifier sees their own entries only."""
        events = enumerate(self.case.events(), 1)
        return [(number, event) for number, event in events if self.layer in ("", event.who)]

    def start_verification(self, verifier: str) -> None:
        verifier = verifier.strip()
        examiners = {found.concluded_by.casefold() for found in self.findings("")} - {""}
        if not examiners:
            raise CaseError("There is nothing to verify until the examiner has recorded a conclusion.")
        if not verifier or verifier.casefold() in examiners:
            raise CaseError("The verifier needs a name, and must be someone other than the examiner.")
        self._hand_over(f"Gave the case to {verifier} for blind verification", verifier, verifier)

    def end_verification(self, examiner: str) -> None:
        """The examiner's work comes back into view, so what the verifier concludes later is not blind."""
        self._see("Left the verification", examiners_work=True)
        self._hand_over("Returned the case to its examiner", "", examiner)

    def _hand_over(self, action: str, layer: str, user: str) -> None:
        self.log(action, {"verification": Verification(layer)})
        self.user = user
        self.forget_steps()

    @property
    def is_blind(self) -> bool:
        """Whether a verifier has the case and has yet to conclude on some comparison."""
        waiting = (found for found in self.findings("") if found.conclusion)
        return bool(self.layer) and any(not self.finding(found.prints).conclusion for found in waiting)

    def verifiers(self, prints: Prints) -> list[str]:
        """Those who have concluded on these prints."""
        layers = (key.split("/", 2)[2] for key in self.keys(f"finding/{_both(prints)}/"))
        return [layer for layer in layers if layer and self.finding(prints, layer).conclusion]

    def differences_shown(self, prints: Prints) -> bool:
        return _both(prints) in self.seen.differences

    def can_show_differences(self, prints: Prints) -> bool:
        return bool(self.finding(prints).conclusion if self.layer else self.verifiers(prints))

    def show_differences(self, prints: Prints) -> None:
        if not self.can_show_differences(prints):
            raise CaseError("The differences show once the verifier has recorded a conclusion.")
        if not self.differences_shown(prints):
            action = f"{self.title(prints)}: viewed the differences between examiner and verifier"
            self._see(action, differences=(*self.seen.differences, _both(prints)))

    def differences(self, prints: Prints, verifier: str, ppi: Sequence[float]) -> Differences:
        a, b = (
            mark_differences(self.marks(id, ""), self.marks(id, verifier), own)
            for id, own in zip(prints, ppi, strict=True)
        )
        return Differences(self.finding(prints, ""), self.finding(prints, verifier), (a, b))
