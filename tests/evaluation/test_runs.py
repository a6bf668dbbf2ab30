import csv
import json
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import workbench
from workbench.batch import Workers
from workbench.errors import Cancelled
from workbench.evaluation import cache as caching
from workbench.evaluation.cache import Cache, cache_path
from workbench.evaluation.datasets import Entry
from workbench.evaluation.runs import RunSettings, evaluate, pairs, prints, report_of
from workbench.evaluation.runs.views import Chart
from workbench.parameters import updated
from workbench.synthesis.samples import sample_path

# The right loop is labelled wrongly, and one file is blank.
SHEET = """file,class,finger
l1.png,L,1
l2.png,L,1
w1.png,W,2
=<b>w3.png,W,2
r1.png,L,3
blank.png,R,3
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("sets") / "<b>set"
    made.mkdir()
    for name in ("l1", "l2", "w1", "=<b>w3", "r1"):
        shutil.copy(sample_path(name[-2].upper(), int(name[-1])), made / f"{name}.png")
    Image.new("L", (200, 200), 255).save(made / "blank.png")
    (made / "labels.csv").write_text(SHEET)
    return made


def run(folder, settings=None, **options):
    with Workers(1) as workers, Cache(cache_path()) as cache:
        return evaluate([folder], settings or RunSettings(), workers, cache, **options)


@pytest.fixture(scope="module")
def result(folder):
    return report_of(run(folder)).sets[0]


def names(selection):
    return [case.name for case in selection]


def test_classification_figures_and_the_prints_behind_them(result):
    figures = {figure.key: figure for figure in result.figures}
    assert figures["strict_error"].value == pytest.approx(2 / 6)
    assert figures["weighted_error"].value == pytest.approx((0.338 / 3 + 0.317) / (0.338 + 0.317 + 0.279))
    assert names(figures["strict_error"].behind()) == ["r1.png", "blank.png"]
    left = result.views["confusion"].rows[0]
    assert [cell.text for cell in left] == ["L", "0", "0", "2", "1", "0", "0", "33.3%"]
    assert names(left[4].behind()) == ["r1.png"]
    assert names(result.failures()) == ["blank.png"]


def test_matching_figures_and_the_pairs_behind_them(result, folder):
    figures = {figure.key: figure for figure in result.figures}
    assert [figures[key].value for key in ("fmr", "fnmr", "fmr1000", "rank1")] == pytest.approx(
        [0, 1 / 3, 1 / 3, 2 / 3]
    )
    for key in ("fnmr", "fmr1000", "rank1"):
        assert names(figures[key].behind()) == ["r1.png and blank.png"]
    zhao = ("paper.product", "paper.sum", "paper.dempster-shafer", "paper.ms", "jiang-yau")
    assert {f"eer.{key}" for key in zhao} <= set(figures)
    a, b = (workbench.analyse(workbench.load(folder / name)[0]) for name in ("l1.png", "l2.png"))
    scores = {matcher.key: matcher.scores[0] for matcher in result.matching.matchers}
    assert scores["cascade"] == pytest.approx(workbench.compare(a, b).score)
    assert scores["paper.product"] == pytest.approx(workbench.compare(a, b, preset="paper").score)


def test_every_bar_and_point_lists_as_many_as_it_shows(result):
    for series in result.views["stage-1"].series:
        assert [len(series.behind(bar)) for bar in range(len(series.xy))] == series.xy[:, 1].tolist()
    for series in result.views["det-paper"].series:
        assert [len(series.behind(n)) for n in range(len(series.xy))] == pytest.approx(series.xy @ [12, 3])
    for chart in (view for view in result.views.values() if isinstance(view, Chart)):
        assert all(np.isfinite(chart.outline(series)).all() for series in chart.series)


def test_a_cancelled_run_resumes_and_the_cache_follows_content_parameters_and_models(
    folder, tmp_path, monkeypatch
):
    def stop_at_the_pairs(what, share):
        if "pairs" in what:
            raise Cancelled

    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "labels.csv").write_text("\n".join(SHEET.splitlines()[:4]))
    with pytest.raises(Cancelled):
        run(copy, progress=stop_at_the_pairs)
    first = run(copy)
    assert first.computed == 0
    copy = copy.rename(tmp_path / "moved")
    with monkeypatch.context() as patch:
        patch.setattr(pairs, "_score", None)
        assert (
            report_of(run(copy)).document()["sets"][0]["pairs"]
            == report_of(first).document()["sets"][0]["pairs"]
        )
    shutil.copy(sample_path("A", 3), copy / "l2.png")
    changed = run(copy)
    assert changed.computed == 1
    assert changed.sets[0].pairs.presets["default"].ms[0] < first.sets[0].pairs.presets["default"].ms[0]
    settings = RunSettings(tasks=("matching",), baselines=False)
    assert (
        run(copy, replace(settings, ridges=updated(settings.ridges, {"enhance": {"along": 3}}))).computed == 3
    )
    monkeypatch.setattr(prints, "template_version", lambda: "other")
    assert run(copy, settings).computed == 3


def test_a_damaged_or_unwritable_cache_is_only_slower(tmp_path):
    path = tmp_path / "cache"
    with Cache(path) as cache:
        cache.put(b"key", b"a value")
    path.write_bytes(path.read_bytes().replace(b"a value", b"damaged"))
    with Cache(path) as cache:
        assert cache.get(b"key") is None
    path.write_bytes(b"junk" * 999)
    for place, kept in ((path, b"new"), (path / "below a file", None), (None, None)):
        with Cache(place) as cache:
            cache.put(b"key", b"new")
            assert cache.get(b"key") == kept


def test_a_full_cache_drops_its_older_half(tmp_path, monkeypatch):
    with Cache(tmp_path / "cache") as cache:
        for number in range(4):
            cache.put(bytes([number]), b"value")
    monkeypatch.setattr(caching, "MAX_BYTES", 15)
    with Cache(tmp_path / "cache") as cache:
        assert [cache.get(bytes([number])) for number in range(4)] == [None, None, b"value", b"value"]


@given(st.lists(st.sampled_from(["", "a", "b", "c"]), min_size=2, max_size=12), st.integers(1, 70))
def test_pairs_are_all_the_genuine_and_enough_impostors(fingers, most):
    chosen, genuine, complete = pairs.choose_pairs([Entry(Path(), finger=finger) for finger in fingers], most)
    every = {(i, j) for i, j in combinations(range(len(fingers)), 2) if fingers[i] and fingers[j]}
    mates = {(i, j) for i, j in every if fingers[i] == fingers[j]}
    assert set(map(tuple, chosen[genuine].tolist())) == mates
    assert set(map(tuple, chosen.tolist())) <= every
    assert len(chosen) == len(mates) + min(most, len(every - mates))
    assert complete == (len(chosen) == len(every))


def test_the_command_exports_and_sets_two_runs_side_by_side(command, folder, tmp_path):
    status, out, _ = command(
        "evaluate", folder, "--out", saved := tmp_path / "run", "--set", "cascade.high=0.9"
    )
    assert status == 1
    assert "not held-out figures" in out
    assert "blank.png: error" in out
    assert json.loads((saved / "run.json").read_text())["parameters"]["cascade"]["high"] == 0.9

    def sheet(name):
        return list(csv.DictReader((saved / name).read_text(encoding="utf-8-sig").splitlines()))

    assert {"parameter": "cascade.high", "value": "0.9"} in sheet("parameters.csv")
    assert sheet("prints.csv")[3]["file"] == "'=<b>w3.png"
    assert len(sheet("pairs.csv")) == 15
    for drawing in ("confusion", "det-paper", "stage-1", "efficiency"):
        description, _, title, *_ = ElementTree.parse(saved / f"{drawing}.svg").getroot()
        assert title.text.startswith("<b>set: ")
        assert json.loads(description.text)["parameters"]["cascade"]["high"] == 0.9

    strict = ("--set", "cascade.high=1", "--set", "cascade.low=1", "--use", "pseudoridge")
    lines = command("evaluate", folder, "--against", saved, "--json", *strict)[1].splitlines()
    changes = {tuple(row["files"]): row["change"] for row in map(json.loads, lines) if "change" in row}
    assert changes["l1.png", "l2.png"] == "genuine: no longer accepted"
    assert changes["r1.png",] == "label L: was R, now L"
    assert "exists already" in command("evaluate", folder, "--out", saved)[2]


def test_several_sets_have_a_mean(command, tmp_path):
    for name, label in (("one", "L"), ("two", "W")):
        (tmp_path / name).mkdir()
        shutil.copy(sample_path("L", 1), tmp_path / name / "a.png")
        (tmp_path / name / "labels.csv").write_text(f"file,class\na.png,{label}\n")
    rows = map(json.loads, command("evaluate", tmp_path, "--json")[1].splitlines())
    assert {row["set"]: row["strict_error"] for row in rows} == {"one": 0, "two": 1, "mean": 0.5}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--set", "ridges.nothing=1"), "no parameter"),
        (("--set", "ridges.enhance.along=99"), "must be from"),
        (("--set", "along"), "NAME=VALUE"),
        (("--against", sample_path("L").parent / "truth.json"), "is not a run"),
        (("--models", "."), "not a model set"),
        ((), "no labels"),
    ],
)
def test_refusals(command, tmp_path, words, cause):
    shutil.copy(sample_path("L", 3), tmp_path)
    status, _, error = command("evaluate", tmp_path, *words)
    assert status
    assert cause in error
