"""The fit of weights and thresholds, on made-up terms."""

import numpy as np
import pytest

from workbench.evaluation.training.score_fit import Sample, fit_weights, fitted_score, levelled, threshold_at
from workbench.match import PairScores
from workbench.match.minutiae_terms import CHANCE_TERMS, SIGNS


@pytest.fixture(scope="module")
def sample():
    """Term 0 is higher for mates, as it should be; term 1 is lower, as it should not be."""
    rng, count = np.random.default_rng(0), 20_000
    genuine, terms = np.arange(count) < 1000, rng.normal(size=(count, len(SIGNS)))
    terms[:, 0] += 3 * genuine + terms[:, CHANCE_TERMS[0]]
    terms[:, 1] -= 3 * genuine
    scores = PairScores(*np.zeros((6, count)))
    return Sample("made up", np.zeros((count, 2)), genuine, np.ones(count), terms, scores)


def test_weights_keep_their_signs(sample):
    weights = fit_weights([sample], len(SIGNS))
    assert weights[0] > 1
    assert weights[1] == 0
    assert (weights[:-1] * list(SIGNS.values()) >= 0).all()


def test_levelling_takes_chance_out_of_impostor_scores(sample):
    weights, others = fit_weights([sample], len(SIGNS)), sample.select(~sample.genuine)
    before, after = (
        np.corrcoef(fitted_score(others, w), others.terms[:, CHANCE_TERMS[0]])[0, 1]
        for w in (weights, levelled(weights, [sample], tail=0.01))
    )
    assert abs(after) < 0.1 < 0.5 < before


def test_a_thinned_sample_keeps_the_tail_and_stands_for_the_rest(sample):
    thin = sample.thinned([sample.terms[:, 0]], 300, np.random.default_rng(1))
    whole, part = sample.select(~sample.genuine), thin.select(~thin.genuine)
    assert thin.genuine.sum() == 1000
    assert len(part.weight) < 2000
    assert part.weight.sum() == pytest.approx(19_000, rel=0.1)
    assert (np.sort(part.terms[:, 0])[-300:] == np.sort(whole.terms[:, 0])[-300:]).all()


def test_a_threshold_passes_no_more_than_its_rate():
    score = np.arange(100.0)
    assert (score >= threshold_at(score, np.full(100, 0.01), 0.055)).sum() == 5
