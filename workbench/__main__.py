from workbench.cli import console

raise SystemExit(console())
