"""Enrolment and 1:N search."""

from workbench.gallery.enrolment import enrol, reopen
from workbench.gallery.keys import SearchKey, search_key
from workbench.gallery.searching import IN_FULL, Candidate, SearchParameters, SearchResult, search
from workbench.gallery.store import Enrolled, Gallery

__all__ = [
    "IN_FULL",
    "Candidate",
    "Enrolled",
    "Gallery",
    "SearchKey",
    "SearchParameters",
    "SearchResult",
    "enrol",
    "reopen",
    "search",
    "search_key",
]
