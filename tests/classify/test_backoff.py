import numpy as np
import pytest

from workbench.classify.backoff import RULES, levels, trade_off
from workbench.classify.priors import NATURAL
from workbench.evaluation import metrics
from workbench.prints import CLASSES


def chosen(posterior, rule, threshold):
    (found,) = levels(np.array([posterior]), NATURAL, rule) <= np.log(threshold)
    return "".join(np.compress(found, CLASSES))


def test_the_ratio_rule_stops_at_the_first_large_ratio():
    posterior = [0.03, 0.02, 0.6, 0.3, 0.05]
    assert [chosen(posterior, "ratio", ratio) for ratio in (1.9, 2.1, 6.1)] == ["L", "LR", "ATLRW"]


def test_the_cost_aware_rule_takes_a_rare_class_before_a_likelier_common_one():
    assert chosen([0.001, 0.03, 0.9, 0.06, 0.009], "cost-aware", 2) == "TL"


@pytest.mark.parametrize("rule", RULES)
def test_the_curve_agrees_with_the_sets_that_it_stands_for(rule):
    rng = np.random.default_rng(0)
    posteriors = rng.dirichlet(NATURAL, 500)
    labels = np.array([rng.choice(5, p=posterior) for posterior in posteriors])
    found, truth = levels(posteriors, NATURAL, rule), metrics.Truth(labels, labels)
    curve = trade_off(found, labels, NATURAL)
    for accepted in (0.2, 0.05, 0.01):
        point = curve.at(accepted)
        sets = found <= point.threshold
        assert point.error <= accepted
        assert metrics.backoff_error(truth, sets).value == pytest.approx(point.error, abs=1 / 500)
        assert metrics.efficiency(truth, sets) == pytest.approx(point.efficiency)
    assert curve.at(0).efficiency == pytest.approx(1)
