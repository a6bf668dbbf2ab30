"""Minutiae in and out of the print in view, and the report."""

from dataclasses import replace
from pathlib import Path

from workbench.casework import CaseError
from workbench.formats.reading import minutiae_for
from workbench.prints import Progress
from workbench.ui import dialogs
from workbench.ui.casework import questions
from workbench.ui.casework.binding import Binding
from workbench.ui.casework.case_settings import store_settings
from workbench.ui.worker import Lane

_FORMATS = {
    ".an2": "ANSI/NIST, with the image and EFS markup",
    ".ist": "ISO 19794-2:2005",
    ".ansi": "ANSI 378-2004",
    ".xyt": "NBIS minutiae",
}


def import_minutiae(binding: Binding) -> None:
    entry = binding.entry_in_view()
    id = binding.editable(entry)
    assert entry and entry.print
    if path := questions.ask_file(
        binding.window, "Import this print's minutiae", str(Path(entry.path).parent)
    ):
        image = replace(entry.print, ppi=entry.ppi, ppi_y=None) if entry.ppi else entry.print
        binding.desk.import_minutiae(id, minutiae_for(image, path), path.name)


def export_markup(binding: Binding) -> None:
    from workbench.formats.writing import encode, format_of

    entry = binding.entry_in_view()
    if not (entry and entry.print and (analysis := entry.analysis)):
        raise CaseError("That needs an analysed print on screen.")
    across, down = analysis.resolution.ppi, analysis.resolution.ppi_y
    marked = replace(
        entry.print, minutiae=analysis.minutiae, ppi=across, ppi_y=None if down == across else down
    )
    if path := dialogs.ask_output(
        binding.window, "Export the markup", f"{Path(entry.name).stem}-markup", _FORMATS
    ):
        dialogs.save(
            binding.window, path, lambda: encode([marked], format_of(path), [analysis.singular_points])
        )


def export_report(binding: Binding) -> None:
    window, desk = binding.window, binding.desk
    assert desk.case.path
    if not (
        path := dialogs.ask_output(window, "Export the report", desk.case.path.stem, {".pdf": "PDF report"})
    ):
        return
    store_settings(desk, binding.session)
    snapshot = desk.for_report()

    def write(progress: Progress) -> None:
        from workbench.casework.report import write_report

        write_report(snapshot, path, progress)

    window.worker.submit(
        write, lambda _: window.notify(f"Saved {path}"), lane=Lane.BATCH, title="Writing the report"
    )
