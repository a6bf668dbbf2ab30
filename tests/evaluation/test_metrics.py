import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.evaluation import metrics
from workbench.evaluation.datasets import read_dataset
from workbench.evaluation.metrics import Truth

FIVE = Truth.from_letters("ATLRW")


def classes(letters):
    return Truth.from_letters(letters).primary


def test_the_three_errors():
    truth = Truth.from_letters("ATLLRWS", ["", "L", "", "", "", "", ""])
    predicted = classes("TLLRRWW")
    assert metrics.strict_error(truth, predicted).value == pytest.approx(4 / 7)
    assert metrics.weighted_error(truth, predicted).value == pytest.approx(0.029 + 0.338 / 2)
    assert metrics.either_label_error(truth, predicted).value == pytest.approx((1 + 0.5) / 5)


def test_pcasys_gets_its_published_figures(shared):
    truth = Truth.of(read_dataset(shared / "data/sd14").entries)
    rows = csv.DictReader((shared / "data/sd14/labels.csv").read_text().splitlines())
    predicted = classes([row["pcasys_pnn"] for row in rows])
    assert metrics.strict_error(truth, predicted).value == pytest.approx(0.0744, abs=5e-5)
    assert metrics.weighted_error(truth, predicted).value == pytest.approx(0.0607, abs=5e-5)


def test_no_class_is_wrong_and_has_its_own_column():
    predicted = np.array([0, 1, 2, 3, metrics.NONE])
    assert metrics.weighted_error(FIVE, predicted).value == pytest.approx(0.279)
    assert metrics.confusion(FIVE, predicted)[4].tolist() == [0, 0, 0, 0, 0, 1]


def test_wilson_interval():
    ten, none = metrics.rate(np.arange(100) < 10), metrics.rate(np.zeros(100))
    assert (ten.low, ten.high, none.low, none.high) == pytest.approx((0.0552, 0.1744, 0, 0.037), abs=1e-4)


def test_efficiency():
    perfect, everything, loops_swapped = np.eye(5), np.ones((5, 5)), np.eye(5)[[1, 0, 3, 2, 4]]
    curve = metrics.efficiency_curve(FIVE, [perfect, everything, loops_swapped])
    assert curve[:2] == pytest.approx(np.array([[0, 3.37], [0, 1]]), abs=0.005)
    assert curve[2, 0] == pytest.approx(0.338 + 0.317)
    assert metrics.efficiency_at(curve[1:]) == pytest.approx(1)


def test_calibration_error():
    posteriors = np.tile([0.05, 0, 0.95, 0, 0], (4, 1))
    assert metrics.calibration(Truth.from_letters("LLLA"), posteriors).error == pytest.approx(0.2)


def test_error_rates_with_a_failed_print():
    curve = metrics.det([0.9, 0.8, 0.7, np.nan], [0.1, 0.2, 0.3, 0.75])
    assert (curve.eer, curve.fmr1000, curve.fnmr_at(0.25)) == (0.25, 0.5, 0.25)


@given(*[st.lists(st.integers(0, 9), min_size=1, max_size=30)] * 2)
def test_det_agrees_with_counting(genuine, impostor):
    curve = metrics.det(genuine, impostor)
    assert curve.fmr == pytest.approx([np.mean(np.array(impostor) >= t) for t in curve.thresholds])
    assert curve.fnmr == pytest.approx([np.mean(np.array(genuine) < t) for t in curve.thresholds])


def test_rank_one_counts_a_tie_as_a_miss_and_skips_probes_without_a_mate():
    scores = np.array([[0.9, 0.1], [0.5, 0.5], [0.3, 0.2]])
    assert metrics.rank_one(scores, np.eye(3, 2, dtype=bool)).value == 0.5
