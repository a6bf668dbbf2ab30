"""The canvas: a print under layers of shapes, in the original image's pixels."""

from workbench.ui.canvas.adjustments import Adjustments
from workbench.ui.canvas.tool import Tool
from workbench.ui.canvas.widget import Canvas

__all__ = ["Adjustments", "Canvas", "Tool"]
