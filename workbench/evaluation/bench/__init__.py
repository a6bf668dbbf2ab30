"""Speed and memory, as one table. A section is a file with `measure(context)`, named in the list below."""

SECTIONS = ("core", "sizes", "batch", "startup", "window", "casework", "search")
