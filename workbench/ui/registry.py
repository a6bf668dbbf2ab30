"""What the shell loads, as "module:name". Each name is called with the window."""

WORKSPACES = {
    "inspect": "workbench.ui.inspect.workspace:InspectWorkspace",
    "compare": "workbench.ui.compare.workspace:CompareWorkspace",
}
"""The tabs in order. Each is built when first shown."""

PLUGINS: list[str] = []
"""Called once, when Inspect exists."""
