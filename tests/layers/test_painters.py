from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from workbench.layers.palette import ORANGE, SKY, tinted
from workbench.layers.raster import image_of
from workbench.layers.shapes import Labels, Markers, Raster, Segments, Symbol
from workbench.layers.svg import svg_of

PAPER = np.full((60, 80), 255, np.uint8)


def centre_of_paint(image):
    ink = 255.0 - image.min(axis=2)
    return np.array([np.average(axis, weights=ink) for axis in np.indices(ink.shape)[::-1]])


@given(st.floats(25, 50), st.floats(20, 40), st.sampled_from([1.0, 2.0, 3.5]))
def test_a_marker_is_centred_on_its_point(x, y, scale):
    box = (9.5, 4.5, 60, 50)
    image = image_of(PAPER, [Markers(np.array([[x, y]]), "square", ORANGE, 8, filled=True)], box, scale)
    assert centre_of_paint(image) == pytest.approx((np.array([x, y]) - box[:2]) * scale - 0.5, abs=0.3)


@pytest.mark.parametrize("scale", [0.5, 1, 4])
def test_a_raster_covers_the_pixels_under_its_box(scale):
    pixels = PAPER.copy()
    pixels[20:30, 40:60] = 0
    cover = Raster(tinted(np.ones((1, 2), bool), SKY), (39.5, 19.5, 20, 10))
    under, over = image_of(pixels, [], scale=scale), image_of(pixels, [cover], scale=scale)
    differ = (under[..., 0] < 128) != (over == SKY[:3]).all(axis=2)
    assert differ.sum() <= 4  # enlarging rounds the image's corners


def test_each_symbol_looks_different():
    images = {
        image_of(PAPER, [Markers(np.array([[40, 30]]), s, SKY, 16)]).tobytes() for s in get_args(Symbol)
    }
    assert len(images) == len(get_args(Symbol))


def test_an_svg_viewer_shows_what_the_png_shows(qapp):
    shapes = [
        Raster(tinted(np.eye(2, dtype=bool), SKY), (9.5, 9.5, 20, 20)),
        Segments(np.array([[[5, 50], [70, 40]]]), ORANGE, 4),
        Markers(np.array([[55, 20]]), "up", ORANGE, 20, filled=True),
    ]
    view = {"box": (1.5, 3.5, 72, 52), "scale": 2}
    image = QImage(144, 104, QImage.Format.Format_RGBA8888)
    with QPainter(image) as painter:
        QSvgRenderer(svg_of(PAPER, shapes, **view).encode()).render(painter)
    shown = np.array(image.constBits()).reshape(104, 144, 4)[..., :3]
    assert (np.abs(shown.astype(int) - image_of(PAPER, shapes, **view)).max(axis=2) > 80).mean() < 0.01


@given(st.text())
def test_any_label_stays_text(text):
    text = f'<b>"{text}" & =1'
    labels = Labels(np.array([[5, 30]]), (text,), ORANGE)
    elements = ElementTree.fromstring(svg_of(PAPER, [labels])).findall("{*}text")
    assert [element.text for element in elements] == 2 * ["".join(filter(str.isprintable, text))]
    assert (image_of(PAPER, [labels]) != 255).any()
