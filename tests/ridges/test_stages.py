"""Each stage on small drawn arrays."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.prints import MinutiaKind
from workbench.ridges.enhance import enhance
from workbench.ridges.grids import doubled, halved, sample
from workbench.ridges.mask import tidy_mask
from workbench.ridges.minutiae import find_minutiae
from workbench.ridges.parameters import EnhanceParameters, MinutiaeParameters, SingularParameters
from workbench.ridges.records import Flow, Frame
from workbench.ridges.resolution import ridge_period
from workbench.ridges.singular import find_singular_points
from workbench.ridges.skeleton import thin
from workbench.ridges.tensor import structure_tensor

angles = st.floats(0, np.pi, exclude_max=True)


def waves(orientation, period, size=96):
    y, x = np.mgrid[:size, :size]
    return np.cos(2 * np.pi * (y * np.cos(orientation) - x * np.sin(orientation)) / period).astype(np.float32)


def flow_of(orientation, period=9.0, cells=12):
    ones = np.ones((cells, cells), np.float32)
    return Flow(ones > 0, (ones * orientation).astype(np.float32), ones, ones * np.float32(period))


def apart(a, b, turn=np.pi):
    return np.abs((a - b + turn / 2) % turn - turn / 2)


def parts(image, connectivity):
    return cv2.connectedComponents(np.ascontiguousarray(image, np.uint8), connectivity=connectivity)[0]


@given(angles)
def test_halving_undoes_doubling(angle):
    back = halved(doubled(np.float32([angle])))[0]
    assert apart(back, angle) < 1e-5
    assert -1e-6 < back < np.pi


def test_a_cell_is_sampled_at_its_centre():
    grid = np.arange(12, dtype=np.float32).reshape(3, 4)
    assert sample(grid, np.array([[19.5, 11.5], [15.5, 3.5], [-20, 0]])).tolist() == [6, 1.5, 0]


@given(st.floats(0.3, 5), st.floats(0.3, 5), st.floats(-500, 500))
def test_a_frame_and_its_inverse_agree(sx, sy, left):
    frame, xy = Frame((sx, sy), (left, 7.0)), np.array([[3.0, 250.0]])
    assert np.allclose(frame.inverse().to_original(xy), frame.to_working(xy), atol=1e-2)
    assert np.allclose(frame.to_working(frame.to_original(xy)), xy, atol=1e-2)


@given(angles)
def test_the_tensor_points_along_the_ridges(angle):
    assert apart(halved(structure_tensor(waves(angle, 9))[2:-2, 2:-2]), angle).max() < 0.04


@given(angles, st.floats(5, 30))
def test_the_period_of_a_wave(angle, period):
    pixels = (128 + 100 * waves(angle, period, 256)).astype(np.uint8)
    assert ridge_period(pixels) == pytest.approx(period, rel=0.08)


def test_noise_and_paper_have_no_period():
    assert ridge_period(np.random.default_rng(0).integers(0, 256, (300, 300), np.uint8)) is None
    assert ridge_period(np.full((300, 300), 255, np.uint8)) is None


@given(angles, st.floats(6.5, 13))
def test_the_filter_keeps_ridges_and_drops_what_crosses_them(angle, period):
    ridges, crossing = waves(angle, period), waves(angle + np.pi / 2, period)
    response = enhance(ridges + crossing, flow_of(angle, period), EnhanceParameters())
    assert np.abs(response - ridges)[24:-24, 24:-24].max() < 0.3


def test_the_mask_loses_specks_and_small_holes_but_not_the_background():
    evidence = np.zeros((30, 30), bool)
    evidence[2:22, 2:22] = True
    expected = evidence.copy()
    evidence[10:13, 10:13], evidence[26:29, 26:29] = False, True
    assert (tidy_mask(evidence) == expected).all()


@given(st.integers(0, 10_000), st.integers(20, 200))
def test_thinning_keeps_parts_and_holes(seed, width):
    blobs = np.pad(cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(50, width)), (0, 0), 2) > 0, 1)
    skeleton = thin(blobs)
    assert not (skeleton & ~blobs).any()
    assert (parts(skeleton, 8), parts(~skeleton, 4)) == (parts(blobs, 8), parts(~blobs, 4))
    assert (thin(skeleton) == skeleton).all()


def test_a_bar_thins_to_its_middle_across_words():
    bar = np.zeros((11, 200), bool)
    bar[3:8, 10:190] = True
    assert (thin(bar)[:, 15:185] == (np.arange(11) == 5)[:, None]).all()


def test_an_ending_and_a_fork_point_inward_and_a_spur_is_dropped():
    drawing = np.zeros((96, 96), np.uint8)
    lines = [
        (0, 20, 50, 20),
        (0, 50, 40, 50),
        (40, 50, 60, 44),
        (60, 44, 95, 44),
        (40, 50, 60, 56),
        (60, 56, 95, 56),
    ]
    for x0, y0, x1, y1 in [*lines, (0, 78, 95, 78), (50, 78, 52, 74)]:
        cv2.line(drawing, (x0, y0), (x1, y1), 1)
    found = find_minutiae(thin(drawing > 0), flow_of(0), np.ones((12, 12), np.float32), MinutiaeParameters())
    found = found.select(np.argsort(found.kind))
    assert found.kind.tolist() == [MinutiaKind.ENDING, MinutiaKind.BIFURCATION]
    assert np.abs(found.xy - [(50, 20), (42, 50)]).max() <= 2
    assert apart(found.angle, np.array([np.pi, 0]), 2 * np.pi).max() < 0.01


@given(st.sampled_from([1, -1]), st.floats(0, 2 * np.pi), st.floats(38, 58), st.floats(38, 58))
def test_a_singular_point_is_found_with_its_direction(sign, direction, x, y):
    row, column = np.mgrid[:12, :12] * 8 + 3.51
    orientation = (direction + sign * (np.arctan2(row - y, column - x) - direction) / 2) % np.pi
    (point,) = find_singular_points(flow_of(orientation), SingularParameters())
    assert point.kind == ("core" if sign > 0 else "delta")
    assert np.hypot(point.x - x, point.y - y) < 5
    assert apart(point.angle, direction, 2 * np.pi if sign > 0 else 2 * np.pi / 3) < 0.1
