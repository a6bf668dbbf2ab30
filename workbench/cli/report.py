"""`workbench report`: a case as a PDF."""

import argparse
from contextlib import closing
from pathlib import Path

from workbench.cli.progress import ProgressLine


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE", help="a .fpcase file")
    parser.add_argument("--out", type=_pdf, metavar="X.pdf", help="default: the case's name with .pdf")
    parser.add_argument("--user", metavar="NAME", help="who the history says asked (default: your login)")


def run(args: argparse.Namespace) -> int:
    from workbench.casework import Case, Desk, login_name
    from workbench.casework.report import write_report

    with closing(Case.open(args.case)) as case, ProgressLine() as progress:
        out = args.out or args.case.with_suffix(".pdf")
        write_report(Desk(case, args.user or login_name()).for_report(), out, progress)
    print(f"Wrote {out}")
    return 0


def _pdf(text: str) -> Path:
    if Path(text).suffix.lower() != ".pdf":
        raise argparse.ArgumentTypeError(f"must end in .pdf, unlike {text}")
    return Path(text)
