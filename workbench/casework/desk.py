"""What an examiner or a verifier does in a case beyond marking: compare, conclude and verify."""

import getpass
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from workbench.casework.codec import encoded
from workbench.casework.documents import Seen, Verification
from workbench.casework.exhibits import Intake
from workbench.casework.findings import Conclusion, Differences, Finding, Pair, mark_differences
from workbench.casework.marking import Marking, Prints, pair_key
from workbench.casework.marks import Markup
from workbench.casework.store import Case, CaseError, Event, now, sha256


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "Examiner"


class Desk(Marking):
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
            blind=bool(self.layer) and not seen.examiners_work and pair_key(prints) not in seen.differences,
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
        return self.case.path is None or pair_key(prints) in self.seen.scores

    def show_score(self, prints: Prints) -> None:
        if not self.score_shown(prints):
            action = f"{self.title(prints)}: asked for the machine's score"
            self._see(action, scores=(*self.seen.scores, pair_key(prints)))

    def for_report(self) -> "Desk":
        """Note in the history that a report shows scores, and return a copy that later edits leave alone."""
        if self.is_blind:
            raise CaseError(f"{self.layer} is verifying blind, and a report would show the examiner's work.")
        if self.case.path and self.case.writable:
            concluded = (pair_key(found.prints) for found in self.findings("") if found.conclusion)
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
        layers = (key.split("/", 2)[2] for key in self.keys(f"finding/{pair_key(prints)}/"))
        return [layer for layer in layers if layer and self.finding(prints, layer).conclusion]

    def differences_shown(self, prints: Prints) -> bool:
        return pair_key(prints) in self.seen.differences

    def can_show_differences(self, prints: Prints) -> bool:
        return bool(self.finding(prints).conclusion if self.layer else self.verifiers(prints))

    def show_differences(self, prints: Prints) -> None:
        if not self.can_show_differences(prints):
            raise CaseError("The differences show once the verifier has recorded a conclusion.")
        if not self.differences_shown(prints):
            action = f"{self.title(prints)}: viewed the differences between examiner and verifier"
            self._see(action, differences=(*self.seen.differences, pair_key(prints)))

    def differences(self, prints: Prints, verifier: str, ppi: Sequence[float]) -> Differences:
        a, b = (
            mark_differences(self.marks(id, ""), self.marks(id, verifier), own)
            for id, own in zip(prints, ppi, strict=True)
        )
        return Differences(self.finding(prints, ""), self.finding(prints, verifier), (a, b))

    # Work begun outside a case

    def adopt(self, earlier: "Desk", intakes: Sequence[Intake], compared: Iterable[Prints] = ()) -> None:
        """Take over work begun outside a case: these prints, and the history of the work on them.

        `compared` are the pairs whose score the user has had in view.
        """
        for intake in intakes:
            self.take_in(intake)
        earlier = earlier.without(earlier.names.keys() - self.names.keys())
        self.case.append(replace(event, who=self.user) for event in earlier.case.events())
        seen = {pair_key(prints) for prints in (*compared, *(found.prints for found in earlier.findings()))}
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
