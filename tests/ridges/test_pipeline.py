from dataclasses import replace

import cv2
import numpy as np
import pytest
import skimage.data

import workbench
from workbench import Print, analyse
from workbench.errors import LimitError, NoRidgesError
from workbench.parameters import updated
from workbench.prints import Minutiae
from workbench.ridges import RidgeParameters, with_minutiae
from workbench.ridges.count import ridge_count
from workbench.synthesis import synthesise


@pytest.fixture(scope="module")
def loop():
    return synthesise("L", seed=3, wear=0.15)


@pytest.fixture(scope="module")
def found(loop):
    return analyse(loop.print)


def share_near(some, others, px):
    distance = np.linalg.norm(some.xy[:, None] - others.xy, axis=2)
    return ((distance < px) & (np.cos(some.angle[:, None] - others.angle) > 0.8)).any(axis=1).mean()


@pytest.mark.parametrize("method", ["network", "gradient"])
def test_singular_points_are_the_true_ones(loop, method):
    result = analyse(loop.print, updated(RidgeParameters(), {"flow": {"method": method}}))
    assert len(loop.singular_points) == 2
    for true in loop.singular_points:
        assert any(
            p.kind == true.kind and np.hypot(p.x - true.x, p.y - true.y) < 16 for p in result.singular_points
        )


def test_noise_leaves_the_reliable_minutiae_in_place(loop, found):
    noisy = loop.print.pixels * 0.6 + np.random.default_rng(0).normal(50, 25, loop.print.pixels.shape)
    result = analyse(Print(noisy.clip(0, 255).astype(np.uint8), ppi=500))
    reliable = found.minutiae.select(found.minutiae.reliability > 0.6)
    assert len(reliable) > 20
    assert share_near(reliable, result.minutiae, 8) > 0.85


def test_results_are_in_the_pixels_of_a_large_fine_scan(loop, found):
    fine = cv2.resize(loop.print.pixels, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    result = analyse(Print(np.pad(fine, ((400, 90), (700, 50)), constant_values=int(fine[0, 0]))))
    assert (result.resolution.ppi, result.resolution.source) == (1000, "estimated")
    assert (
        share_near(
            Minutiae.of(found.minutiae.xy * 2 + (700.5, 400.5), found.minutiae.angle), result.minutiae, 8
        )
        > 0.8
    )
    assert result.skeleton.shape == result.print.pixels.shape
    assert result.print.pixels[result.skeleton].mean() < loop.print.pixels[found.skeleton].mean() + 10


@pytest.mark.parametrize(
    ("stated", "source", "expected"),
    [
        (None, "file", (500, "estimated", None)),
        (550, "file", (550, "file", None)),
        (1200, "file", (500, "estimated", 1200)),
        (150, "file", (500, "estimated", 150)),
        (640, "user", (640, "user", None)),
    ],
)
def test_who_decides_the_resolution(loop, stated, source, expected):
    resolution = analyse(Print(loop.print.pixels, ppi=stated, ppi_source=source)).resolution
    assert (resolution.ppi, resolution.source, resolution.overruled) == expected


@pytest.mark.parametrize("name", ["formats/iso19794-4/twofingers.fir", "data/fvc/FVC2002_DB4_B/101_1.png"])
def test_very_wide_and_very_narrow_ridges_stay_at_500_ppi(shared, name):
    assert {analyse(one).resolution.ppi for one in workbench.load(shared / name)} == {500}


def test_light_ridges_give_the_same_minutiae(loop, found):
    result = analyse(replace(loop.print, pixels=~loop.print.pixels))
    assert (result.tone_reversed, found.tone_reversed) == (True, False)
    assert share_near(found.minutiae, result.minutiae, 1) > 0.97


@pytest.mark.parametrize("shape", [(1, 1), (400, 400), (3000, 70), (70, 900)])
@pytest.mark.parametrize("levels", [(0, 1), (255, 256), (0, 256)])
def test_blank_and_noisy_images_have_no_ridges(shape, levels):
    with pytest.raises(NoRidgesError):
        analyse(Print(np.random.default_rng(0).integers(*levels, shape, np.uint8)))


@pytest.mark.parametrize("name", ["camera", "page", "coins", "grass", "coffee"])
def test_photographs_and_text_have_no_ridges(name):
    with pytest.raises(NoRidgesError):
        analyse(Print(np.atleast_3d(getattr(skimage.data, name)())[..., 0]))


def test_a_resolution_that_would_make_a_huge_working_image_is_refused(loop):
    with pytest.raises(LimitError, match="30,000,000"):
        analyse(Print(np.tile(loop.print.pixels, (3, 3)), ppi=100))


@pytest.mark.parametrize(
    ("change", "kept", "redone"),
    [
        ({"flow": {"foreground": 0.9}}, "image", "flow"),
        ({"enhance": {"along": 2}}, "flow", "enhanced"),
        ({"skeleton": {"level": -0.2}}, "enhanced", "skeleton"),
        ({"minutiae": {"reliability": 0.7}}, "skeleton", "minutiae"),
    ],
)
def test_only_later_stages_run_again_and_give_what_a_fresh_run_gives(loop, found, change, kept, redone):
    parameters = updated(RidgeParameters(), change)
    again, fresh = analyse(loop.print, parameters, previous=found), analyse(loop.print, parameters)
    assert getattr(again.ridges, kept) is getattr(found.ridges, kept)
    assert getattr(again.ridges, redone) is not getattr(found.ridges, redone)
    assert np.array_equal(again.minutiae.xy, fresh.minutiae.xy)


def test_supplied_minutiae_come_back_unmoved(loop, found):
    mine = Minutiae.of([(200, 210), (260, 300)], [1.0, 4.0], [1, 2])
    template = analyse(Print.from_minutiae(mine, 512, 512, ppi=1000))
    for result in (analyse(replace(loop.print, minutiae=mine)), with_minutiae(found, mine), template):
        assert result.minutiae_supplied
        assert np.allclose(result.minutiae.xy, mine.xy, atol=1e-3)
        assert np.allclose(result.minutiae.angle, mine.angle, atol=1e-4)


def test_a_ridge_count_leaves_out_the_ridges_at_its_ends(found):
    binary = np.zeros_like(found.ridges.binary)
    binary[np.arange(len(binary)) % 10 < 5] = True
    striped = replace(found, ridges=replace(found.ridges, binary=binary))
    start, end = found.frame.to_original(np.array([(50, 102), (80, 162)]))
    crossings = found.frame.to_working(ridge_count(striped, start, end))
    assert crossings[:, 1] == pytest.approx([112, 122, 132, 142, 152], abs=0.6)
    assert len(ridge_count(striped, start, start)) == 0
