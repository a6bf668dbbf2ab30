import json

import cv2
import numpy as np
import pytest

import workbench
from workbench.errors import WorkbenchError
from workbench.evaluation.datasets import read_dataset
from workbench.synthesis import samples, synthesise
from workbench.synthesis.folders import sample_recipes


def winding(pixels, point, radius=16):
    """Half turns of the ridges round a point, measured on the pixels: +1 at a core, -1 at a delta."""
    gradient = cv2.Sobel(pixels, cv2.CV_32F, 1, 0) + 1j * cv2.Sobel(pixels, cv2.CV_32F, 0, 1)
    real, imaginary = (cv2.GaussianBlur(part, None, 5) for part in ((gradient**2).real, (gradient**2).imag))
    ring = complex(point.x, point.y) + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 65))
    doubled = np.angle((real + 1j * imaginary)[ring.imag.round().astype(int), ring.real.round().astype(int)])
    return round(np.diff(np.unwrap(doubled)).sum() / (2 * np.pi))


@pytest.mark.parametrize(("pattern", "count"), [("A", 0), ("T", 1), ("L", 1), ("R", 1), ("W", 2)])
def test_each_class_has_its_singular_points_where_the_ridges_turn(pattern, count):
    made = synthesise(pattern, seed=4, wear=0.1)
    cores, deltas = ([p for p in made.singular_points if p.kind == kind] for kind in ("core", "delta"))
    assert len(cores) == len(deltas) == count
    assert [winding(made.print.pixels, delta) for delta in deltas] == [-1] * count
    if pattern == "W":
        assert winding(made.print.pixels, cores[0], radius=60) == 2
    elif cores:
        assert winding(made.print.pixels, cores[0]) == 1
    if pattern in "LR":
        assert (deltas[0].x > cores[0].x) == (np.cos(cores[0].angle) < 0) == (pattern == "L")


def test_a_seed_repeats_and_impressions_differ():
    first, again, second = (synthesise("L", 4, impression).print.pixels for impression in (0, 0, 1))
    assert np.array_equal(first, again)
    assert abs(first.astype(int) - second).mean() > 20


@pytest.mark.parametrize("ppi", [250, 1000])
def test_resolution_scales_the_image_and_its_truth(ppi):
    usual, other = synthesise("L", 4), synthesise("L", 4, ppi=ppi)
    assert other.print.width == other.print.height == 512 * ppi // 500
    for a, b in zip(usual.singular_points, other.singular_points, strict=True):
        assert (b.x * 500 / ppi, b.y * 500 / ppi) == pytest.approx((a.x, a.y), abs=1)


@pytest.mark.parametrize("size", [(1, 1), (131, 97), (1200, 300)])
def test_any_size(size):
    assert synthesise("L", 4, size=size).print.pixels.shape == size[::-1]


@pytest.mark.parametrize(
    "wrong",
    [{"pattern": "X"}, {"seed": -1}, {"wear": 2}, {"ppi": 0}, {"size": (0, 5)}, {"size": (20_000, 20_000)}],
)
def test_refusals(wrong):
    with pytest.raises(WorkbenchError):
        synthesise(**wrong)


def test_the_shipped_samples_are_what_their_recipes_make():
    truth = {item["file"]: item for item in json.loads((samples.FOLDER / "truth.json").read_text())["prints"]}
    labels = {entry.path.name: entry.label for entry in read_dataset(samples.FOLDER).entries}
    assert set(truth) == {path.name for path in samples.sample_paths()}
    for recipe in sample_recipes():
        made = synthesise(
            recipe.pattern, recipe.seed, recipe.impression, **samples.IMPRESSIONS[recipe.impression]
        )
        [shipped] = workbench.load(samples.FOLDER / recipe.file)
        assert abs(shipped.pixels.astype(int) - made.print.pixels).mean() < 5  # processors round differently
        assert labels[recipe.file] == recipe.pattern
        stated = [point["x"] for point in truth[recipe.file]["singular_points"]]
        assert stated == pytest.approx([point.x for point in made.singular_points], abs=0.1)


@pytest.mark.parametrize(("pattern", "impression"), samples.SAMPLES)
def test_each_sample_gets_its_class(pattern, impression):
    [sample] = workbench.load(samples.sample_path(pattern, impression))
    assert workbench.classify(workbench.analyse(sample)).top == pattern


@pytest.mark.parametrize(
    ("route", "outcome"), [("accept", (1, "accept")), ("reject", (1, "reject")), ("stage 2", (2, "accept"))]
)
def test_the_tour_has_a_pair_for_each_route(route, outcome):
    result = workbench.compare(
        *(workbench.analyse(workbench.load(path)[0]) for path in samples.tour_pair(route))
    )
    assert (result.stage, result.decision) == outcome


def test_the_command_writes_a_labelled_folder_and_replaces_nothing(command, tmp_path):
    arguments = ("synthesise", tmp_path / "set", "--fingers", "2", "--classes", "w,l", "--kind", "mixed")
    assert command(*arguments)[0] == 0
    dataset = read_dataset(tmp_path / "set")
    assert [entry.label for entry in dataset.entries] == list("WWWLLL")
    assert len({entry.identity for entry in dataset.entries}) == 2
    assert [workbench.load(entry.path)[0].width for entry in dataset.entries[:2]] == [512, 300]
    status, _, error = command(*arguments)
    assert status == 1
    assert "exists already" in error
