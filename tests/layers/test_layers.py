import numpy as np
import pytest

import workbench
from workbench.layers import LAYERS
from workbench.layers.geometry import bearing
from workbench.layers.raster import image_of
from workbench.layers.shapes import Markers, Segments
from workbench.prints import Minutiae, Print

NAMED = {layer.name: layer for layer in LAYERS}
each_layer = pytest.mark.parametrize("layer", LAYERS, ids=NAMED)


def drawn(layer, analysis):
    return layer.draw(analysis, workbench.classify(analysis) if layer.needs_classification else None)


def painted(layer, analysis, box=None, scale=1.0):
    """Where a layer leaves paint on a white image."""
    paper = np.full_like(analysis.print.pixels, 255)
    return (image_of(paper, drawn(layer, analysis), box, scale) != 255).any(axis=2)


@each_layer
def test_a_layer_lands_on_the_print_at_any_resolution_and_offset(layer, loop, on_a_page):
    plain = painted(layer, loop)
    moved = painted(layer, on_a_page, box=(599.5, 399.5, 1024, 1024), scale=0.5)
    assert plain.sum() > 100
    assert np.argwhere(moved).mean(axis=0) == pytest.approx(np.argwhere(plain).mean(axis=0), abs=40)


@each_layer
def test_lines_and_markers_use_the_colours_of_the_key_and_describe_themselves(layer, loop):
    for shape in drawn(layer, loop):
        if isinstance(shape, Segments | Markers):
            assert shape.colour[:3] in [key.colour[:3] for key in layer.key]
        if isinstance(shape, Markers):
            assert all(shape.describe(index) for index in range(len(shape.xy)))


@each_layer
@pytest.mark.parametrize("count", [0, 1, 12])
def test_a_template_without_an_image_can_be_drawn(layer, count):
    random = np.random.default_rng(0)
    minutiae = Minutiae.of(random.uniform(40, 260, (count, 2)), random.uniform(0, 6, count))
    analysis = workbench.analyse(Print.from_minutiae(minutiae, 300, 300, ppi=500))
    paint = (image_of(analysis.print.pixels, layer.draw(analysis, None)) != 255).any()
    if layer.name == "minutiae":
        assert paint == (count > 0)
    elif layer.needs_classification or layer.name in ("skeleton", "quality", "singular-points"):
        assert not paint


def test_the_skeleton_is_painted_exactly_where_it_was_found(loop):
    expected = loop.in_original(loop.ridges.skeleton.view(np.uint8)).astype(bool)
    assert (painted(NAMED["skeleton"], loop) == expected).all()


def test_the_veil_covers_the_page_and_spares_the_print(on_a_page):
    veiled = painted(NAMED["mask"], on_a_page, scale=0.25)
    assert veiled[5:50, 5:-5].all() and veiled[-50:-5, 5:-5].all()
    assert not veiled[215:240, 265:290].any()


def test_every_minutia_is_drawn_once_with_its_own_numbers(loop):
    markers = [shape for shape in drawn(NAMED["minutiae"], loop) if isinstance(shape, Markers)]
    numbers = []
    for shape in markers:
        for index, xy in enumerate(shape.xy):
            numbers.append(int(shape.describe(index).split()[1].rstrip(":")) - 1)
            assert (loop.minutiae.xy[numbers[-1]] == xy).all()
    assert sorted(numbers) == list(range(len(loop.minutiae)))


def test_directions_are_told_counter_clockwise_from_east():
    assert [bearing(angle) for angle in (0, -np.pi / 2, np.pi / 2, 2 * np.pi)] == ["0°", "90°", "270°", "0°"]
