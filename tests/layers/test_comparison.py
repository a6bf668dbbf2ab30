import numpy as np
import pytest

import workbench
from workbench.layers.comparison import disagreement_shapes, paired_shapes, partner_shapes, unpaired_shapes
from workbench.layers.raster import image_of
from workbench.match import measure
from workbench.prints import Minutiae, Print


@pytest.fixture(scope="module")
def compared(loop, on_a_page):
    return loop, on_a_page, measure(loop, on_a_page)


def moved(xy):
    return 2 * xy + (600.5, 400.5)


def test_partner_triangles_share_a_colour(compared):
    *triangles, _ = zip(*paired_shapes(*compared), strict=True)
    for a, b in triangles:
        assert a.colour == b.colour
        assert np.median(np.abs(moved(a.ends) - b.ends)) < 3
    assert sum(len(a.ends) for a, _ in triangles) == 3 * len(compared[2].triangles) > 0


def test_unpaired_marks_leave_out_the_paired(compared):
    a, _, evidence = compared
    marked = set(map(tuple, unpaired_shapes(*compared)[0][-1].xy))
    inside, paired = a.minutiae.xy[evidence.overlap_a], a.minutiae.xy[evidence.pairs[:, 0]]
    assert marked == set(map(tuple, inside)) - set(map(tuple, paired))


def test_hovering_lights_the_partner(compared):
    _, b, evidence = compared
    corners = b.minutiae.xy[evidence.pairs[evidence.triangles[0], 1]]
    for xy, radius, count in ((corners[0] + 0.5, 2, 1), (corners.mean(axis=0), 0, 3)):
        lit_a, lit_b = (shapes[-1].xy for shapes in partner_shapes(*compared, 1, xy, radius))
        assert len(lit_a) == count
        assert moved(lit_a) == pytest.approx(lit_b, abs=16)
    assert partner_shapes(*compared, 1, np.array([5, 5]), 10) == ([], [])


def test_a_print_agrees_with_its_copy_in_nearly_every_block(compared):
    blocks = [len(shape.xy) for shape in disagreement_shapes(compared[0], compared[2])]
    assert sum(blocks) == len(compared[2].disagreement)
    assert blocks[0] > 0.9 * sum(blocks)


def test_a_comparison_without_pairs_draws_nothing(loop):
    empty = workbench.analyse(Print.from_minutiae(Minutiae.of([], []), 100, 100, ppi=500))
    compared = empty, loop, measure(empty, loop)
    shapes = (
        paired_shapes(*compared)[0] + unpaired_shapes(*compared)[0] + disagreement_shapes(empty, compared[2])
    )
    assert (image_of(empty.print.pixels, shapes) == 255).all()
    assert partner_shapes(*compared, 0, np.array([5, 5]), 10) == ([], [])
