"""Puts any exception into words for a user."""

from workbench.errors import WorkbenchError


def describe(error: BaseException) -> str:
    if isinstance(error, WorkbenchError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    return f"Unexpected {type(error).__name__}: {error}"
