"""Back-off: which classes to search besides the top one, and what a setting costs.

A rule gives each class a level. The set holds the classes whose level is at most the threshold.
"""

import numpy as np

from workbench.classify.records import Curve
from workbench.prints import Array

LIMIT = 100.0  # no level lies further from zero


def _ratio(log_posterior: Array, prior: Array) -> Array:
    """Senior's rule: take the next class while the last one is less than a given times as probable."""
    order = np.argsort(-log_posterior, axis=1)
    ranked = np.take_along_axis(log_posterior, order, axis=1)
    gaps = np.maximum.accumulate(-np.diff(ranked, axis=1, prepend=ranked[:, :1]), axis=1)
    return np.take_along_axis(gaps, np.argsort(order, axis=1), axis=1)


def _cost_aware(log_posterior: Array, prior: Array) -> Array:
    """Take a class if the misses that it saves are worth the share of the database that it adds."""
    return np.log(prior) - log_posterior


RULES = {"cost-aware": _cost_aware, "ratio": _ratio}


def levels(posterior: Array, prior: Array, rule: str) -> Array:
    """(n, classes) thresholds from which each class is in the set. The top class always is."""
    found = RULES[rule](np.log(np.maximum(posterior, 1e-30)), prior)
    found[np.arange(len(found)), posterior.argmax(axis=1)] = -LIMIT
    return found


def trade_off(levels: Array, labels: Array, prior: Array) -> Curve:
    """Error against efficiency on labelled prints, with each class at its prior and A and T merged.

    One more print is taken to miss until every class is searched: no sample can promise an error of zero.
    """
    weights = (prior / np.maximum(np.bincount(labels, minlength=len(prior)), 1))[labels]
    weights = weights / weights.sum()
    merged = levels.copy()
    merged[:, :2] = levels[:, :2].min(axis=1, keepdims=True)
    needed = merged[np.arange(len(labels)), labels]
    thresholds = np.unique(np.append(needed, [-LIMIT, LIMIT]))

    def total_within(values: Array, amounts: Array) -> Array:
        return np.bincount(np.searchsorted(thresholds, values), amounts, len(thresholds)).cumsum()

    error = 1 - total_within(needed, weights) * len(labels) / (len(labels) + 1)
    error[-1] = 0
    return Curve(thresholds, error, 1 / total_within(merged.ravel(), np.outer(weights, prior).ravel()))
