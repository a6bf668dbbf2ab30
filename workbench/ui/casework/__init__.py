"""The examiner's working day, built into Inspect and Compare."""

from workbench.ui.casework.plugin import Casework, install

__all__ = ["Casework", "install"]
