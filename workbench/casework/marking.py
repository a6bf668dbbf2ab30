"""The prints of a case, and one person's marks on them.

Each person works in a layer of their own: the examiner's is "", and a verifier's is their name.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.casework.documents import Documents, Verification
from workbench.casework.exhibits import Exhibit, Intake, Setup
from workbench.casework.findings import Finding
from workbench.casework.marks import RELIABILITY, Mark, Markup, marks_of
from workbench.casework.store import Case
from workbench.formats.entries import check_minutiae_count
from workbench.prints import Minutiae

Prints = tuple[str, str]


def pair_key(prints: Prints) -> str:
    return "+".join(sorted(prints))


class Marking(Documents):
    def __init__(self, case: Case, user: str) -> None:
        super().__init__(case, user)
        self.user = self.layer or user
        self.proposals: dict[str, tuple[Mark, ...]] = {}  # what the machine now finds on each print
        self.names = {exhibit.id: exhibit.name for exhibit in self.exhibits()}

    @property
    def layer(self) -> str:
        return self.get("verification", Verification()).verifier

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

    def setup(self, id: str) -> Setup:
        return self.get(f"setup/{id}", Setup())

    def set_up(self, id: str, action: str, **changes: Any) -> None:
        self.edit(f"{self.names[id]}: {action}", {f"setup/{id}": replace(self.setup(id), **changes)})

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

    def finding_key(self, prints: Prints, layer: str | None = None) -> str:
        return f"finding/{pair_key(prints)}/{self.layer if layer is None else layer}"

    def finding(self, prints: Prints, layer: str | None = None) -> Finding:
        """The same finding whichever print comes first."""
        return self.get(self.finding_key(prints, layer), Finding(prints)).facing(prints[0])

    def findings(self, layer: str | None = None) -> list[Finding]:
        wanted = self.layer if layer is None else layer
        keys = (key for key in self.keys("finding/") if key.split("/", 2)[2] == wanted)
        return [found for key in keys if (found := self.stored(key, Finding))]
