import numpy as np
import pytest

import workbench
from workbench.classify import TITLES, decide
from workbench.layers.evidence import explain, ridge_count_shapes
from workbench.layers.evidence_trees import in_words
from workbench.layers.raster import image_of
from workbench.layers.shapes import Markers
from workbench.synthesis.samples import sample_path


def classified(pattern, turns=0):
    pixels = np.rot90(workbench.load(sample_path(pattern))[0].pixels, turns)
    return workbench.classify(workbench.analyse(workbench.Print(pixels, ppi=500)))


@pytest.fixture(scope="module")
def whorls():
    return classified("W"), classified("W", 1)


def painted(explanation):
    return (image_of(np.full((512, 512), 255, np.uint8), explanation.shapes) < 250).any(axis=2)


@pytest.mark.parametrize("name", TITLES)
def test_every_page_has_words_and_markers_that_describe_themselves(whorls, name):
    for page in range(explain(whorls[0], name).pages):
        found = explain(whorls[0], name, page)
        assert found.text.startswith(f"{TITLES[name]}: whorl")
        for shape in found.shapes:
            if isinstance(shape, Markers) and shape.describe and len(shape.xy):
                assert shape.describe(len(shape.xy) - 1)


@pytest.mark.parametrize("name", [name for name in TITLES if name != "trees"])
def test_evidence_turns_with_the_print(whorls, name):
    upright, lying = (painted(explain(whorl, name)) for whorl in whorls)
    middles = [np.argwhere(image).mean(axis=0) for image in (np.rot90(upright), lying)]
    np.testing.assert_allclose(*middles, atol=15)


def test_a_question_reads_as_a_sentence():
    question = np.array([[2, -1, -1], [8, 4, -1], [-1, -1, -1]])
    assert in_words(question) == (
        "Is there a top turning point (a) and a curvature maximum (b), with b within 0.1 inch north of a?"
    )


def test_a_loop_shows_each_counted_ridge(whorls):
    loop = classified("L")
    _, crossings, label = ridge_count_shapes(loop)
    assert (len(crossings.xy), label.texts) == (loop.ridge_count, (f"ridge count {loop.ridge_count}",))
    assert ridge_count_shapes(whorls[0]) == []


def test_scores_without_evidence_explain_nothing(whorls):
    assert explain(decide(whorls[0].scores.without_evidence()), "trees").shapes == []
