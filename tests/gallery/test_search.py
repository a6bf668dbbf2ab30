from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench.gallery import IN_FULL, Gallery, SearchParameters, search
from workbench.gallery.keys import class_bits
from workbench.gallery.searching import Candidate
from workbench.gallery.store import Source
from workbench.match import rarest_fmr
from workbench.synthesis.samples import sample_path

FIRSTS = ["A1", "T1", "L1", "R1", "W1"]


def gallery_of(folder, keys):
    gallery = Gallery(folder / "prints.fpgallery", create=True)
    gallery.add((Source(name.encode(), name, name), key) for name, key in keys.items())
    return gallery


def names(result):
    return [candidate.enrolled.source.file for candidate in result.candidates]


@pytest.mark.parametrize("probe", ["A2", "T2", "L2", "R3", "W3"])
def test_the_index_alone_finds_the_mate_of_a_rolled_or_plain_probe(tmp_path, key, probe):
    gallery = gallery_of(tmp_path, {name: key(name) for name in FIRSTS})
    assert FIRSTS[gallery.index().scores(key(probe).template, np.arange(5)).argmax()] == probe[0] + "1"


def test_the_index_does_not_mind_a_turn_or_shift(tmp_path, key):
    index, probe = gallery_of(tmp_path, {name: key(name) for name in FIRSTS}).index(), key("L2").template

    @given(st.floats(0, 7), st.complex_numbers(max_magnitude=500))
    def check(angle, shift):
        points = probe.points.copy()
        turned = points[:, :4].copy().view(np.complex64) * np.complex64(np.exp(1j * angle))
        points[:, :4] = (turned + np.complex64([shift, 0])).view(np.float32)
        scores = index.scores(replace(probe, points=points), np.arange(5))
        assert scores[2] == pytest.approx(index.scores(probe, np.arange(5))[2], rel=0.1)
        assert scores[2] > 3 * np.delete(scores, 2).max()

    check()


def test_the_index_counts_pairs_that_are_all_equally_alike(tmp_path, key):
    index, probe = gallery_of(tmp_path, {"L1": key("L1")}).index(), key("L1").template
    same, near = (
        index.scores(replace(probe, codes=probe.codes ^ np.uint64(bit)), np.arange(1)) for bit in (0, 1)
    )
    assert same > near > 0.9 * same


def test_a_convincing_mate_of_the_same_class_spares_the_other_classes(tmp_path, key, workers):
    gallery = gallery_of(tmp_path, {name: replace(key(name), classes=name[0]) for name in FIRSTS})
    result = search(gallery, replace(key("L2"), classes="LT"), workers)
    assert names(result)[0] == "L1"
    assert sorted(names(result)) == ["A1", "L1", "T1"]
    assert (result.steps.by_class, result.steps.other_classes) == (3, 0)


@pytest.mark.parametrize(("enrolled_as", "probe_as"), [("R", "L"), ("L", "W")])
def test_a_wrong_class_on_either_side_does_not_lose_the_mate(tmp_path, key, workers, enrolled_as, probe_as):
    keys = {name: replace(key(name), classes=enrolled_as if name == "L1" else name[0]) for name in FIRSTS}
    result = search(gallery_of(tmp_path, keys), replace(key("L2"), classes=probe_as), workers)
    assert names(result)[0] == "L1"
    assert result.steps.by_class + result.steps.other_classes == 5


def test_the_search_goes_deeper_only_when_no_candidate_convinces(tmp_path, key, workers):
    gallery = gallery_of(tmp_path, {str(n): key("L1") for n in range(12)})
    narrow = SearchParameters(by_class=False, shortlist=1)
    assert [search(gallery, key(probe), workers, narrow).steps.by_index for probe in ("L2", "W2")] == [1, 8]


def test_back_off_sets_overlap():
    assert class_bits("A") & class_bits("LT")
    assert not class_bits("LR") & class_bits("WAT")


def test_scores_are_those_of_compare_and_the_odds_grow_with_the_gallery(tmp_path, key, workers):
    result = search(gallery_of(tmp_path, {name: key(name) for name in FIRSTS}), key("W2"), workers, IN_FULL)
    probe, mate = (workbench.analyse(workbench.load(sample_path("W", n))[0]) for n in (2, 1))
    best, direct = result.candidates[0], workbench.compare(probe, mate)
    assert (best.score, best.fmr) == pytest.approx((direct.score, direct.fmr))
    assert best.gallery_fmr == pytest.approx(5 * direct.fmr, rel=0.01)
    scores = [candidate.score for candidate in result.candidates]
    assert scores == sorted(scores, reverse=True)


def test_odds_in_words():
    def odds(fmr, size):
        return Candidate(None, 0.5, 1, fmr, size).odds

    assert odds(1e-3, 10) == "about 1 in 100 searches"
    assert odds(1e-3, 100_000) == "most searches"
    assert odds(rarest_fmr(), 10).startswith("rarer than")
    assert odds(rarest_fmr(), 10**9).startswith("unknown")
    assert odds(None, 10) == "no value"


def test_an_empty_gallery_and_prints_without_minutiae(tmp_path, key, workers):
    assert search(gallery_of(tmp_path, {}), key("L1"), workers).candidates == ()
    whole = key("L1").template
    parts = {name: getattr(whole, name)[:0] for name in ("points", "codes", "source", "neighbours")}
    bare = replace(key("L1"), template=replace(whole, **parts))
    gallery = gallery_of(tmp_path, {"bare": bare, "L1": key("L1"), "L2": key("L2")})
    assert {
        found.odds for found in search(gallery, bare, workers, SearchParameters(shortlist=2)).candidates
    } == {"no value"}
    assert names(search(gallery, key("L3"), workers, SearchParameters(shortlist=2)))[0] != "bare"
