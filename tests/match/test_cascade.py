from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench import WorkbenchError
from workbench.match import (
    Cascade,
    PairScores,
    decide_all,
    default_cascade,
    odds_text,
    operating_point,
    rarest_fmr,
)
from workbench.match.cascade import route
from workbench.match.rings import belief


def scores(ms, mo=0.8, sufficient=True, overlapping=True, has_ridges=True):
    ms = np.array(ms, float)
    return PairScores(
        ms, *(np.broadcast_to(x, ms.shape) for x in (mo, mo, sufficient, overlapping, has_ridges))
    )


@pytest.mark.parametrize(
    ("fusion", "fused"), [("sum", 0.6), ("product", 0.32), ("dempster-shafer", 0.32 / 0.44)]
)
def test_the_papers_fusion_rules(fusion, fused):
    assert route(scores([0.4]), Cascade(fusion=fusion)).fused[0] == pytest.approx(fused)


def test_the_three_bands_and_their_edges():
    taken = route(scores([0.35, 0.36, 0.45, 0.5], mo=np.array([1, 0.1, 0.9, 0])), Cascade())
    assert taken.stage.tolist() == [1, 2, 2, 1]
    assert taken.accepted.tolist() == [False, False, True, True]
    assert (np.diff(taken.score) > 0).all()


def test_too_little_detail_or_overlap_is_no_value():
    assert route(scores([0.1, 0.9], sufficient=False), Cascade()).no_value.all()
    assert not route(scores([0.9], sufficient=False), Cascade()).accepted.any()
    assert route(scores([0.1, 0.4], mo=0.1, overlapping=False), Cascade()).no_value.tolist() == [False, True]


def test_without_an_image_stage_1_decides_alone():
    taken = route(scores([0.36, 0.42], mo=np.nan, has_ridges=False), Cascade(alone=0.4))
    assert (taken.stage.tolist(), taken.accepted.tolist()) == ([1, 1], [False, True])


def test_the_paper_preset_has_the_published_thresholds():
    paper = default_cascade("paper")
    assert (paper.low, paper.high, paper.fusion) == (0.35, 0.5, "product")
    with pytest.raises(WorkbenchError, match="default, paper"):
        default_cascade("other")


@given(st.lists(st.floats(0, 1), min_size=2, max_size=20), st.booleans())
def test_the_false_match_rate_falls_with_the_score_and_stops_where_the_data_do(values, has_ridges):
    decided = decide_all(scores(values, mo=np.array(values), has_ridges=has_ridges), default_cascade())
    fmr = decided.fmr[np.argsort(decided.score)]
    assert (np.diff(fmr) <= 0).all()
    assert rarest_fmr() <= fmr.min() <= fmr.max() <= 1


def test_thresholds_trade_one_error_for_the_other():
    cascade = default_cascade()
    usual, lax = operating_point(cascade), operating_point(replace(cascade, low=0.0, threshold=cascade.low))
    assert 0.5e-4 < usual.fmr < 1.5e-4
    assert lax.fmr > 10 * usual.fmr
    assert lax.fnmr < usual.fnmr
    assert usual.stage2_share < 0.08 < lax.stage2_share


def test_odds_in_words():
    assert odds_text(1 / 12_345) == "about 1 in 12,000"
    assert odds_text(0.4) == "about 1 in 2.5"
    assert odds_text(1e-12) == odds_text(rarest_fmr())
    assert odds_text(1e-12).startswith("rarer than 1 in ")


def test_belief_follows_the_papers_three_cases():
    assert [belief(mu) for mu in (0.2, 0.4, 0.9)] == [0.01, 0.5, 1]
