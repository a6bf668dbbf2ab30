"""One examiner's comparison of two prints, and how a verifier's differs from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.casework.marks import SAME_PLACE, Mark, nearest
from workbench.prints import WORKING_PPI

Conclusion = Literal["", "identification", "exclusion", "inconclusive"]


@dataclass(frozen=True)
class Pair:
    a: int  # the id of a mark on each print
    b: int
    status: Literal["accepted", "rejected", "added"]  # the first two answer the machine's proposal


@dataclass(frozen=True)
class Finding:
    prints: tuple[str, str]
    pairs: tuple[Pair, ...] = ()
    conclusion: Conclusion = ""
    reason: str = ""
    draft: str = ""  # a reason that has been typed but not recorded
    concluded_by: str = ""
    concluded_at: str = ""
    rests_on: str = ""  # a digest of the markup and pairs at that time
    score_seen: bool = False  # before concluding
    blind: bool = False  # a verifier's, reached without sight of the first examiner's work

    @property
    def charted(self) -> tuple[Pair, ...]:
        """The pairs that the examiner stands by, in the order that they are numbered."""
        return tuple(pair for pair in self.pairs if pair.status != "rejected")

    def facing(self, first: str) -> "Finding":
        """The same finding with the print `first` as a."""
        if first == self.prints[0]:
            return self
        pairs = tuple(Pair(pair.b, pair.a, pair.status) for pair in self.pairs)
        return replace(self, prints=(self.prints[1], self.prints[0]), pairs=pairs)

    def with_pair(self, new: Pair) -> "Finding":
        """A mark has one partner, so a charted pair displaces any other that shares a mark with it."""

        def stays(old: Pair) -> bool:
            shared = (old.a == new.a) + (old.b == new.b)
            return shared == 0 or (shared == 1 and "rejected" in (old.status, new.status))

        return replace(self, pairs=(*filter(stays, self.pairs), new))

    def without_marks(self, print_id: str, ids: set[int]) -> "Finding":
        gone_a, gone_b = (ids if print_id == own else set() for own in self.prints)
        return replace(self, pairs=tuple(p for p in self.pairs if p.a not in gone_a and p.b not in gone_b))


@dataclass(frozen=True)
class MarkDifferences:
    """Two examiners' marks on one print, matched by place."""

    shared: dict[int, int]  # the first's id -> the second's
    retyped: int  # how many of those have another kind
    only_first: tuple[Mark, ...]
    only_second: tuple[Mark, ...]


def mark_differences(first: Sequence[Mark], second: Sequence[Mark], ppi: float) -> MarkDifferences:
    free = {mark.id: mark for mark in second}
    shared, retyped = {}, 0
    for reach in (0.5, SAME_PLACE * ppi / WORKING_PPI):  # untouched marks find themselves before any other
        for mark in (mark for mark in first if mark.id not in shared):
            alike = (other for other in free.values() if other.is_minutia == mark.is_minutia)
            if partner := nearest(alike, mark.xy, reach):
                shared[mark.id] = free.pop(partner.id).id
                retyped += partner.kind != mark.kind
    return MarkDifferences(
        shared, retyped, tuple(m for m in first if m.id not in shared), tuple(free.values())
    )


@dataclass(frozen=True)
class Differences:
    first: Finding
    second: Finding
    marks: tuple[MarkDifferences, MarkDifferences]

    @property
    def agree(self) -> bool:
        return self.first.conclusion == self.second.conclusion

    @property
    def shared_pairs(self) -> int:
        on_a, on_b = (side.shared for side in self.marks)
        theirs = {(pair.a, pair.b) for pair in self.second.charted}
        return sum((on_a.get(pair.a), on_b.get(pair.b)) in theirs for pair in self.first.charted)

    def sentences(self) -> list[str]:
        first, second = self.first, self.second
        lines = [
            f"The conclusions {'agree' if self.agree else 'differ'}: examiner {first.conclusion or 'none'}, "
            f"verifier {second.conclusion or 'none'}.",
            f"Pairs: examiner {len(first.charted)}, verifier {len(second.charted)}, "
            f"in common {self.shared_pairs}.",
        ]
        return lines + [
            f"Marks on {name}: in common {len(side.shared)} ({side.retyped} typed differently), "
            f"examiner only {len(side.only_first)}, verifier only {len(side.only_second)}."
            for name, side in zip("AB", self.marks, strict=True)
        ]
