import json
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import workbench
from workbench.classify import TITLES, ClassifyParameters, Decision, classify, decide, model_set, score
from workbench.classify.classifiers import CLASSIFIERS
from workbench.classify.model_sets import MANIFEST, MODEL_FILES
from workbench.classify.parameters import FiducialParameters
from workbench.errors import ModelError, NoRidgesError, WorkbenchError
from workbench.models import SHIPPED
from workbench.prints import CLASSES


def of_pixels(pixels):
    return classify(workbench.analyse(workbench.Print(np.ascontiguousarray(pixels), ppi=500)))


def test_every_classifier_has_a_switch():
    assert list(CLASSIFIERS) == list(TITLES)


@pytest.mark.parametrize("pattern", CLASSES)
def test_samples_get_their_class(sample, pattern):
    rolled, plain = classify(sample(pattern)), classify(sample(pattern, 3))
    assert rolled.top == rolled.backoff[0] == pattern
    assert pattern in plain.backoff
    assert (rolled.scores.partial, plain.scores.partial, rolled.notes) == (False, True, ())
    for row in (rolled.posterior, *rolled.likelihoods.values()):
        assert list(row) == list(CLASSES)
        assert sum(json.loads(json.dumps(row, allow_nan=False)).values()) == pytest.approx(1)


@pytest.mark.parametrize("name", [name for name in TITLES if name != "pseudoridge"])
def test_each_classifier_alone_tells_loops_and_whorls_apart(sample, name):
    assert [classify(sample(c), decision=Decision().only(name)).top for c in "LRW"] == list("LRW")


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_lying_print_is_turned_upright(sample, turns):
    result = of_pixels(np.rot90(sample("L").print.pixels, turns))
    assert (result.top, result.scores.placement.quarter_turns) == ("L", 4 - turns)
    assert "turned" in result.notes[0]


def test_a_mirrored_loop_changes_hands_and_a_reversed_one_does_not(sample):
    pixels = sample("L").print.pixels
    assert (of_pixels(pixels[:, ::-1]).top, of_pixels(~pixels).top) == ("R", "L")


def test_a_loop_has_a_ridge_count_and_a_whorl_has_none(sample):
    loop = classify(sample("R"))
    counted = loop.scores.features.ridge_count
    most = np.hypot(*np.subtract(counted.core, counted.delta)) / 7
    assert most / 4 < loop.ridge_count <= most
    assert classify(sample("W")).ridge_count is None


def test_a_fragment_is_not_known(sample):
    result = of_pixels(sample("W").print.pixels[60:190, 190:320])
    assert (result.top, set(result.backoff), result.searched) == (None, set(CLASSES), pytest.approx(1))
    assert result.notes[0].startswith("Don't know")


@pytest.mark.parametrize("degrees", [0, 30, 90])
def test_stripes_get_no_class(degrees):
    y, x = np.mgrid[:480, :480]
    wave = np.cos((x * np.sin(np.radians(degrees)) + y * np.cos(np.radians(degrees))) * 2 * np.pi / 9)
    try:
        top = of_pixels((128 + 90 * wave).astype(np.uint8)).top
    except NoRidgesError:
        top = None
    assert top is None


def test_a_template_is_not_known(sample):
    template = workbench.Print.from_minutiae(sample("L").minutiae, 512, 512, ppi=500)
    assert "no image" in classify(workbench.analyse(template)).unknown


@pytest.mark.parametrize("fusion", ["linear", "neural"])
def test_a_classifier_that_is_off_has_no_say(sample, fusion):
    scores, decision = score(sample("T")).without_evidence(), Decision(fusion=fusion)
    raw = scores.raw.copy()
    raw[list(TITLES).index("network")] = [0, -9, -9, -9, -9]
    changed, without = replace(scores, raw=raw), decision.switched("network", False)
    assert decide(changed, without).posterior == decide(scores, without).posterior
    assert decide(changed, decision).posterior["A"] > decide(scores, decision).posterior["A"]
    assert decide(scores, decision.only()).top is None


def test_priors_multiply_the_posterior(sample):
    scores = score(sample("T"))
    natural, uniform = (decide(scores, Decision(priors=name)).posterior for name in ("natural", "uniform"))
    assert natural["T"] / natural["L"] == pytest.approx(uniform["T"] / uniform["L"] * 0.029 / 0.338, rel=1e-3)


@pytest.mark.parametrize("rule", ["cost-aware", "ratio"])
def test_accepting_less_error_never_narrows_the_set(sample, rule):
    scores = score(sample("T", 3))
    sets = [
        decide(scores, Decision(backoff=rule, accepted_error=e)).backoff for e in (1, 0.03, 0.01, 0.002, 0)
    ]
    assert all(set(narrow) <= set(wide) for narrow, wide in pairwise(sets))
    assert (len(sets[0]), len(sets[-1])) == (1, 5)


def test_other_parameters_are_used_and_noted(sample):
    usual, dense = (
        classify(sample("W")),
        classify(sample("W"), ClassifyParameters(fiducials=FiducialParameters(8))),
    )
    assert len(dense.scores.features.vertical.lines) > 1.8 * len(usual.scores.features.vertical.lines)
    assert "other parameters" in dense.notes[0]


@pytest.mark.parametrize("wrong", [{"priors": "flat"}, {"fusion": ""}, {"accepted_error": float("nan")}])
def test_a_wrong_decision_is_refused(wrong):
    with pytest.raises(WorkbenchError, match=next(iter(wrong))):
        Decision(**wrong)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("trees.npz", None, "not a model set: trees.npz"),
        ("trees.npz", b"other", "has changed"),
        (MANIFEST, None, "not a model set"),
        (MANIFEST, b"[]", "cannot be used"),
        (MANIFEST, b'{"format": 99}', "format 99"),
    ],
)
def test_a_broken_model_set_is_refused(tmp_path, name, content, message):
    for file in {*MODEL_FILES, MANIFEST} - {name}:
        shutil.copy(SHIPPED / file, tmp_path)
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        model_set(tmp_path)
