"""What the shell loads, as "module:name". Each name is called with the window."""

WORKSPACES = {
    "inspect": "workbench.ui.inspect.workspace:InspectWorkspace",
    "compare": "workbench.ui.compare.workspace:CompareWorkspace",
    "search": "workbench.ui.search.workspace:SearchWorkspace",
    "evaluate": "workbench.ui.evaluate.workspace:EvaluateWorkspace",
}
"""The tabs in order. Each is built when first shown."""

PLUGINS: list[str] = [
    "workbench.ui.casework:install",
    "workbench.ui.search:install",
    "workbench.ui.evaluate:install",
    "workbench.ui.tour:install",
]
"""Called once, when Inspect exists."""

LIBRARIES = ("workbench.ui.compiling", "workbench.layers", "workbench.ui.steps")
"""Imported on the worker while the window shows. None may import Qt: PySide builds each class on
first use, and the process crashes if two threads do so at once."""
