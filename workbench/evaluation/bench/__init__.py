"""`workbench bench`: speed and memory, as one table."""
