"""Failures that a user can act on. Their text is shown as it is."""


class WorkbenchError(Exception):
    """An expected failure, with a message that names the cause."""


class FormatError(WorkbenchError):
    """A file cannot be read or written in the format asked for."""


class LimitError(WorkbenchError):
    """The input is past a stated limit."""


class NoRidgesError(WorkbenchError):
    """The image shows no friction ridges."""


class ModelError(WorkbenchError):
    """A trained model is missing or damaged."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
