from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench import Print, analyse, compare
from workbench.errors import FormatError
from workbench.evaluation.metrics import det
from workbench.match import (
    Template,
    decide,
    decide_all,
    default_cascade,
    jiang_yau_scores,
    measure,
    score_pairs,
    template,
)
from workbench.match.calibration import stored
from workbench.match.rings import belief_rings
from workbench.match.scoring import SPREAD
from workbench.match.triangles import minutiae_triangles
from workbench.prints import Minutiae
from workbench.ridges import with_minutiae
from workbench.synthesis import synthesise


@pytest.fixture(scope="module")
def prints():
    """Two rolled impressions and a plain one of a finger, then another finger of the same class."""
    made = [(1, 0, True), (1, 1, True), (1, 2, False), (2, 0, True)]
    return [analyse(synthesise("R", seed, n, rolled=rolled).print) for seed, n, rolled in made]


def listed(minutiae):
    return analyse(Print.from_minutiae(minutiae, 900, 900, ppi=500))


def test_mates_are_accepted_and_another_finger_is_rejected(prints):
    results = [compare(prints[0], other) for other in prints[1:]]
    assert [r.decision for r in results] == ["accept", "accept", "reject"]
    assert max(results[0].fmr, results[1].fmr) <= 1e-4 < results[2].fmr


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_order_batching_and_stored_evidence_do_not_change_a_score(prints, preset):
    cascade, pairs = default_cascade(preset), list(combinations(range(4), 2))
    restored = [Template.from_bytes(template(one).to_bytes()) for one in prints]
    batch = decide_all(score_pairs(restored, np.array(pairs), cascade), cascade).score
    for (i, j), score in zip(pairs, batch, strict=True):
        a, b = prints[i], prints[j]
        assert compare(a, b, cascade).score == compare(b, a, cascade).score == score
        assert decide(measure(a, b, preset), cascade).score == score


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("flip", [1, -1])
def test_the_evidence_of_a_turned_copy_gives_the_turn(prints, turns, flip):
    turned = analyse(Print(np.rot90(prints[0].print.pixels, turns), ppi=500))
    a, b = (prints[0], turned)[::flip]
    evidence = measure(a, b)
    angle, middle = -flip * turns * np.pi / 2, (a.print.width - 1) / 2
    xy = a.minutiae.xy[evidence.pairs[:, 0]]
    true = (xy - middle) @ np.array(
        [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    ) + middle
    assert np.cos(evidence.alignment.rotation - angle) > 0.999
    assert np.median(np.abs(b.minutiae.xy[evidence.pairs[:, 1]] - true)) < 2
    assert np.abs(evidence.alignment.a_to_b(xy) - true).max() < 5
    assert np.abs(evidence.alignment.b_to_a(evidence.alignment.a_to_b(xy)) - xy).max() < 0.5
    assert evidence.overlap_a[evidence.pairs[:, 0]].all()
    assert evidence.overlap_b[evidence.pairs[:, 1]].all()
    assert np.median(evidence.disagreement[:, 2]) < 0.05


def test_a_framework_pairs_one_to_one_and_its_triangles_share_edges(prints):
    evidence = measure(*prints[:2])
    assert [len(set(side)) for side in evidence.pairs.T] == [len(evidence.pairs)] * 2
    assert len(evidence.triangles) == len(evidence.pairs) - 2 > 10
    edges = {frozenset((0, 1))}
    for new, *base in evidence.triangles.tolist():
        assert frozenset(base) in edges
        edges |= {frozenset((new, corner)) for corner in base}


def test_the_papers_score_is_its_formula(prints):
    a, b = prints[:2]
    evidence = measure(a, b, "paper")
    assert evidence.ms == pytest.approx(len(evidence.pairs) ** 2 / (len(a.minutiae) * len(b.minutiae)))
    assert evidence.mo == pytest.approx(
        np.exp(-evidence.disagreement[:, 2] / np.radians(15)).mean(), abs=1e-4
    )


def test_the_terms_add_up_to_the_fitted_score(prints):
    evidence, weights = measure(prints[0], prints[3]), stored("default", "second")
    odds = weights @ np.append(stored("default", "typical"), 1) + sum(t.contribution for t in evidence.terms)
    assert evidence.fitted == pytest.approx(1 / (1 + np.exp(-odds / SPREAD)))


@given(st.floats(0, 2 * np.pi), st.integers(0, 100))
def test_a_list_of_minutiae_matches_in_any_turn_and_order(prints, turn, seed):
    found = prints[1].minutiae
    found = found.select(np.random.default_rng(seed).permutation(len(found)))
    xy = (found.xy - 256) @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) + 450
    result = compare(listed(Minutiae.of(xy, found.angle + turn, found.kind)), prints[0])
    assert (result.decision, result.stage, result.mo) == ("accept", 1, None)


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_too_few_minutiae_are_no_value(prints, count):
    few = prints[0].minutiae.select(slice(count))
    for poor in (with_minutiae(prints[0], few), listed(few)):
        for other in (poor, prints[0]):
            result = decide(measure(poor, other), default_cascade())
            assert (result.decision, result.fmr) == ("no value", None)
            assert len(result.evidence.pairs) <= count
            assert 0 <= jiang_yau_scores([template(poor), template(other)], np.array([[0, 1]]))[0] <= 1


def test_settings_that_need_an_unmeasured_stage_are_refused(prints):
    result = compare(*prints[:2])
    with pytest.raises(workbench.WorkbenchError, match="not measured"):
        decide(result.evidence, replace(result.cascade, high=1.0))


def test_the_baseline_ranks_a_mate_first(prints):
    mate, other = jiang_yau_scores([template(one) for one in prints], np.array([[0, 1], [0, 3]]))
    assert mate > 2 * other


@given(st.data())
def test_a_damaged_template_is_refused_or_scored_safely(prints, data):
    whole = bytearray(template(prints[2]).to_bytes())
    with pytest.raises(FormatError):
        Template.from_bytes(bytes(whole[: data.draw(st.integers(0, len(whole) - 1))]))
    whole[data.draw(st.integers(0, 3000))] = data.draw(st.integers(0, 255))
    try:
        changed = Template.from_bytes(bytes(whole))
    except FormatError:
        return
    scores = score_pairs(
        [changed, template(prints[0])], np.array([[0, 1]]), default_cascade(), both_stages=True
    )
    assert 0 <= scores.ms[0] <= 1


def test_rings_centre_on_the_core_and_triangles_use_every_minutia(prints):
    core = next(p for p in prints[0].singular_points if p.kind == "core")
    ring = belief_rings(prints[0])[0]
    assert (ring.x, ring.y) == pytest.approx((core.x, core.y))
    assert np.diff(ring.radii) == pytest.approx(ring.radii[0])
    assert set(minutiae_triangles(prints[0]).ravel()) == set(range(len(prints[0].minutiae)))


def test_real_plain_prints_find_their_rolled_mates(shared):
    def fingers(kind):
        return [
            analyse(workbench.load(shared / f"formats/mated/a011{kind}_0{n}.wsq")[0]) for n in range(2, 6)
        ]

    rolled = fingers("r")
    table, mates = (
        np.array([[compare(p, r).score for r in rolled] for p in fingers("p")]),
        np.eye(4, dtype=bool),
    )
    assert table[mates].min() > table[~mates].max()


def test_a_real_set_stays_below_the_best_peers_error(shared):
    files = sorted((shared / "data/fvc/FVC2004_DB2_B").glob("*.png"))
    templates = [template(analyse(workbench.load(file)[0])) for file in files]
    pairs, cascade = np.array(list(combinations(range(80), 2))), default_cascade()
    score, genuine = (
        decide_all(score_pairs(templates, pairs, cascade), cascade).score,
        np.equal(*(pairs // 8).T),
    )
    assert det(score[genuine], score[~genuine]).eer < 0.03
