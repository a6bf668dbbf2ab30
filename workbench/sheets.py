"""Keeps text from turning into a formula when a spreadsheet opens a CSV file."""

from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def sheet_cell(value: Any) -> Any:
    """`value`, with an apostrophe before text that a spreadsheet would evaluate."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
