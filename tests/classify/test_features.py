import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.classify.fiducials import find_fiducials
from workbench.classify.parameters import FiducialParameters, PseudoridgeParameters, TurningParameters
from workbench.classify.pattern import CORE, cut, find_core, pattern_of
from workbench.classify.pseudoridges import trace_pseudoridges
from workbench.classify.records import TURNING_KINDS
from workbench.classify.turning import find_turning_points


def stripes(degrees):
    return lambda x, y: y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees))


def rings(x, y):
    return np.hypot(x - 256, y - 256)


def ovals(x, y):
    return np.hypot(x - 256, (y - 256) * 0.6)


def arches(x, y):
    return y + 90 * np.exp(-(((x - 256) / 70) ** 2))


@pytest.mark.parametrize("turn", [0, 20, -45, 45])
def test_frames_measure_straight_ridges(drawn, turn):
    horizontal, vertical = find_fiducials(drawn(stripes(turn + 60)), FiducialParameters(angle=turn))
    for lines, angle in ((horizontal, 60), (vertical, 150)):
        distance, crossing, change, curvature = lines.frames.T
        assert distance.mean() == pytest.approx(10 / np.sin(np.radians(angle)), rel=0.03)
        assert np.degrees(np.median(crossing)) == pytest.approx(angle, abs=0.5)
        assert np.median(abs(change)) < 0.01
        assert np.median(abs(curvature)) < 1e-4


def test_frames_measure_the_curvature_of_rings(drawn):
    horizontal, _ = find_fiducials(drawn(rings), FiducialParameters(spacing=32))
    radius = rings(*horizontal.xy.T)
    inner = (radius > 50) & (radius < 200)
    np.testing.assert_allclose(abs(horizontal.frames[inner, 3]) * radius[inner], 1, atol=0.1)
    assert set(np.diff(horizontal.lines[:, 0, 1])) == {32}


def test_turning_points_lie_at_the_ends_of_an_oval(drawn):
    points = find_turning_points(drawn(ovals), TurningParameters())
    found = {name: points.xy[points.kind == kind] - 256 for kind, name in enumerate(TURNING_KINDS)}
    for name, axis, sign in (("left", 0, -1), ("right", 0, 1), ("top", 1, -1), ("bottom", 1, 1)):
        assert len(found[name]) >= 8
        assert (found[name][:, axis] * sign > 0).all()
        assert abs(found[name][:, 1 - axis]).max() < 3
    assert len(found["curvature"]) >= 8
    assert np.median(abs(found["curvature"][:, 0])) < 3


def test_straight_ridges_have_no_turning_points(drawn):
    assert not len(find_turning_points(drawn(stripes(0)), TurningParameters()).xy)


def test_only_a_cup_is_a_lobe(drawn):
    assert trace_pseudoridges(drawn(arches), PseudoridgeParameters()).lobe is None
    traced = trace_pseudoridges(drawn(ovals), PseudoridgeParameters())
    assert traced.lobes > 10
    assert np.median(traced.lobe[:, 1]) > 256
    assert max(np.ptp(ovals(*trace.T)) for trace in traced.traces) < 10  # each stays on its ridge


def test_the_core_is_where_ridges_arch_most(drawn):
    def loop(x, y):
        return np.hypot(x - 200, np.minimum(y - 160, 0))

    np.testing.assert_allclose(find_core(drawn(loop).field), (25, 20), atol=2)


@given(st.integers(-12, 12), st.integers(-12, 12), st.integers(1, 9))
def test_a_cut_is_a_window_on_the_padded_image(left, top, side):
    image = np.arange(1, 36).reshape(5, 7)
    expected = np.pad(image, 30)[top + 30 : top + 30 + side, left + 30 : left + 30 + side]
    np.testing.assert_array_equal(cut(image, left, top, side), expected)


@pytest.mark.parametrize("turns", range(4))
def test_the_placement_maps_the_pattern_onto_the_original(sample, turns):
    analysis = sample("L", 3)
    pattern = pattern_of(analysis, turns)
    original = pattern.placement.to_original(np.argwhere(pattern.skeleton)[:, ::-1])
    x, y = np.rint(analysis.frame.to_working(original)).astype(int).T
    assert len(x) > 1000
    assert analysis.ridges.skeleton[y, x].all()


def test_the_pattern_is_centred_on_a_loops_core(sample):
    (core,) = (point for point in pattern_of(sample("R")).singular_points if point.kind == "core")
    assert np.hypot(*(CORE - (core.x, core.y))) < 20
