"""A case keeps the settings that its results were computed with."""

from dataclasses import asdict
from pathlib import Path

from workbench.casework import Desk
from workbench.casework.documents import Settings
from workbench.ui.options import Options
from workbench.ui.session import Session


def store_settings(desk: Desk, session: Session) -> None:
    if desk.case.path and desk.case.writable:
        options = session.options
        records = (options.ridges, options.classify, session.decision, session.cascade)
        ridges, classify, decision, cascade = map(asdict, records)  # type: ignore[arg-type]
        desk.keep_settings(Settings(ridges, classify, decision, cascade, str(options.models or "")))


def restore_settings(desk: Desk, session: Session) -> None:
    if settings := desk.stored("settings", Settings):
        ridges, classify, decision, cascade = settings.records()
        options = Options(ridges, classify, Path(settings.models) if settings.models else None)
        if options != session.options:
            session.set_options(options)
        if decision != session.decision:
            session.set_decision(decision)
        if cascade != session.cascade:
            session.set_cascade(cascade)
