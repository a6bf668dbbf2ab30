from dataclasses import asdict

import numpy as np
import pytest

import workbench
from workbench.parameters import updated
from workbench.ridges import RidgeParameters


def test_a_print_keeps_its_own_pixels():
    pixels = np.zeros((4, 6), np.uint8)
    mine = workbench.Print(pixels, ppi=500)
    pixels[:] = 9
    assert (mine.width, mine.height, mine.pixels.max()) == (6, 4, 0)


@pytest.mark.parametrize(
    "pixels", [np.zeros((4, 4)), np.zeros((4, 4, 3), np.uint8), np.zeros((0, 4), np.uint8)]
)
def test_a_print_needs_grey_bytes(pixels):
    with pytest.raises(workbench.WorkbenchError, match="2-D uint8"):
        workbench.Print(pixels)


@pytest.mark.parametrize("ppi", [0, -1, 72, float("nan"), 1e6])
def test_a_users_resolution_must_be_possible(ppi):
    with pytest.raises(workbench.WorkbenchError, match="100 to 5000"):
        workbench.Print(np.zeros((4, 4), np.uint8), ppi=ppi)


def test_classify_stays_a_function_once_its_package_is_imported():
    from workbench.classify import classify

    assert workbench.classify is classify


def test_parameters_survive_a_round_trip():
    changed = updated(RidgeParameters(), {"enhance": {"along": 3}})
    assert changed.enhance.along == 3.0
    assert updated(RidgeParameters(), asdict(changed)) == changed


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"enhance": {"along": 99}}, "from 1 to 6"),
        ({"enhance": {"along": "3"}}, "float"),
        ({"flow": {"method": "x"}}, "network, gradient"),
        ({"enhance": 3}, "named parameters"),
        ({"other": 1}, "no parameter"),
    ],
)
def test_a_wrong_parameter_is_named(values, words):
    with pytest.raises(workbench.WorkbenchError, match=words):
        updated(RidgeParameters(), values)
