"""Each print's class scores and template, from the cache or else from the workers."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path

import numpy as np

from workbench.batch import Workers
from workbench.classify import model_set, score
from workbench.errors import FormatError, ModelError, WorkbenchError
from workbench.evaluation.cache import Cache, code_version, key_of
from workbench.evaluation.datasets import Entry
from workbench.evaluation.runs.records import RunSettings, Votes
from workbench.failures import describe
from workbench.formats import file_bytes, load_bytes
from workbench.match import Template, template, template_version
from workbench.prints import Progress
from workbench.ridges import Analysis, analyse


@dataclass
class Measured:
    """Keyed by the entry's index."""

    votes: dict[int, Votes] = field(default_factory=dict)
    templates: dict[int, Template] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    computed: int = 0


@dataclass(frozen=True)
class _Job:
    entry: int
    name: str
    data: bytes
    ppi: float | None
    keys: dict[str, bytes]  # task -> where its result goes in the cache


def measure_prints(
    entries: Sequence[Entry],
    tasks: Collection[str],
    settings: RunSettings,
    workers: Workers,
    cache: Cache,
    progress: Progress,
) -> Measured:
    trained, measured = model_set(settings.models), Measured()
    common = (settings.ridges, template_version(), code_version("formats", "ridges"))
    recipes = {
        "classification": key_of(*common, settings.classify, trained.version, code_version("classify")),
        "matching": key_of(*common, code_version("match")),
    }

    def keep(entry: int, task: str, value: bytes) -> None:
        if task == "matching":
            measured.templates[entry] = Template.from_bytes(value)
        else:
            measured.votes[entry] = _decoded(value, trained.folder)

    def jobs() -> Iterator[_Job]:
        for number, entry in enumerate(entries):
            progress(f"{number:,} of {len(entries):,} prints", number / len(entries))
            wanted = [task for task in tasks if (entry.finger if task == "matching" else entry.label)]
            try:
                data = file_bytes(entry.path) if wanted else b""
            except WorkbenchError as error:
                measured.failures[number] = str(error)
                continue
            ppi, missing = settings.ppi or entry.ppi, {}
            for task in wanted:
                if value := cache.get(key := key_of(recipes[task], data, ppi)):
                    keep(number, task, value)
                else:
                    missing[task] = key
            if missing:
                yield _Job(number, entry.path.name, data, ppi, missing)

    for entry, keys, result in workers.map_prints(partial(_compute, settings), jobs(), len(entries)):
        measured.computed += 1
        if isinstance(result, str):
            measured.failures[entry] = result
            continue
        for task, value in result.items():
            cache.put(keys[task], value)
            keep(entry, task, value)
    return measured


def _compute(settings: RunSettings, job: _Job) -> tuple[int, dict[str, bytes], dict[str, bytes] | str]:
    """The job's entry and keys, and the result of each task or else why the print failed."""
    try:
        prints = load_bytes(job.data, job.name, job.ppi)
        if len(prints) > 1:
            raise FormatError(f"The file holds {len(prints)} prints, and a label names only one.")
        analysis = analyse(prints[0], settings.ridges)
        return job.entry, job.keys, {task: _encoded(task, analysis, settings) for task in job.keys}
    except ModelError:
        raise
    except Exception as error:
        return job.entry, job.keys, describe(error)


def _encoded(task: str, analysis: Analysis, settings: RunSettings) -> bytes:
    if task == "matching":
        return template(analysis).to_bytes()
    scores = score(analysis, settings.classify, models=settings.models)
    kept = {each.name: getattr(scores, each.name) for each in fields(Votes) if each.name != "models"}
    return json.dumps(kept, default=lambda array: array.tolist()).encode()


def _decoded(value: bytes, models: Path) -> Votes:
    kept = json.loads(value)
    return Votes(**kept | {name: np.array(kept[name]) for name in ("raw", "quality")}, models=models)
