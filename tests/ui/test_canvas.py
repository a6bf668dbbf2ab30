import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QImage, QWheelEvent

from workbench.layers.shapes import Labels, Markers, Raster, Segments
from workbench.prints import Print
from workbench.ui.canvas import Adjustments, Canvas, Tool
from workbench.ui.canvas.export import as_png, as_svg
from workbench.ui.canvas.viewport import Viewport, mapped
from workbench.ui.entry import Entry

RED = (255, 0, 0, 255)
SPOT = (30.0, 10.0)
LEFT = Qt.MouseButton.LeftButton
numbers = st.floats(-500, 500)
viewports = st.builds(Viewport, st.tuples(numbers, numbers), st.floats(0.05, 40), numbers, st.booleans())


@pytest.fixture
def canvas(qtbot):
    """A white print with one black pixel, at SPOT."""
    pixels = np.full((40, 50), 255, np.uint8)
    pixels[10, 30] = 0
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(600, 500)
    canvas.show()
    canvas.show_entry(Entry("spot", print=Print(pixels)))
    return canvas


def colour_at(canvas, xy):
    return canvas.grab().toImage().pixelColor(canvas.to_screen(xy).toPoint()).getRgb()


@given(viewports, numbers, numbers)
def test_a_held_point_lands_under_the_pointer(viewport, x, y):
    size, pointer = QSize(640, 480), QPointF(100, 50)
    transform = viewport.holding((x, y), pointer, size).transform(size)
    assert mapped(transform, np.array([x, y])) == pytest.approx([100, 50], abs=0.01)


@given(viewports, st.integers(30, 5000), st.integers(30, 5000))
def test_fit_shows_every_corner(viewport, width, height):
    size = QSize(640, 480)
    corners = np.array([(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)])
    on_screen = mapped(viewport.fitting((-0.5, -0.5, width, height), size).transform(size), corners)
    assert (on_screen >= 0).all() and (on_screen <= (640, 480)).all()


@pytest.mark.parametrize(
    "view", [Adjustments(), Adjustments(mirrored=True), Adjustments(rotation=37, mirrored=True)]
)
def test_every_kind_of_shape_lies_on_its_pixel(canvas, view):
    canvas.set_adjustments(view)
    assert colour_at(canvas, SPOT) == (0, 0, 0, 255)
    for shape in (
        Markers(np.array([SPOT]), "diamond", RED, filled=True),
        Segments(np.array([[(20, 10), (40, 10)]]), RED, 4),
        Raster(np.array([[RED]], np.uint8), (29.5, 9.5, 1, 1)),
    ):
        canvas.set_shapes("test", [shape])
        assert colour_at(canvas, SPOT) == pytest.approx(RED, abs=70)
        assert colour_at(canvas, (30, 12)) == (255, 255, 255, 255)
    canvas.hide_overlays(True)
    assert colour_at(canvas, SPOT) == (0, 0, 0, 255)


def test_adjustments_change_the_view_alone_and_stay_with_their_print(canvas):
    entry = canvas.entry
    canvas.toggle("reversed")
    assert colour_at(canvas, SPOT) == (255, 255, 255, 255)
    assert entry.print.pixels[10, 30] == 0
    canvas.show_entry(Entry("other", print=entry.print))
    assert canvas.adjustments == Adjustments()
    canvas.show_entry(entry)
    assert canvas.adjustments.reversed


def test_tone_curves():
    assert Adjustments().tones().tolist() == list(range(256))
    assert Adjustments(brightness=0.2).tones()[[0, 255]].tolist() == [51, 255]
    assert Adjustments(contrast=2).tones()[[60, 196]].tolist() == [0, 255]
    assert Adjustments(gamma=2).tones()[64] == 128


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(canvas, qtbot, qapp):
    at, zoom = canvas.to_screen(SPOT), canvas.zoom
    no_keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    qapp.sendEvent(
        canvas, QWheelEvent(at, at, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, no_keys, phase, False)
    )
    assert canvas.zoom > zoom
    assert canvas.to_image(at) == pytest.approx(SPOT)
    qtbot.mousePress(canvas, LEFT, pos=at.toPoint())
    qtbot.mouseMove(canvas, QPoint(100, 300))
    qtbot.mouseRelease(canvas, LEFT, pos=QPoint(100, 300))
    assert canvas.to_image(QPointF(100, 300)) == pytest.approx(SPOT, abs=0.1)


def test_hovering_shows_the_nearest_feature(canvas, qtbot):
    canvas.set_shapes(
        "test", [Markers(np.array([(5, 5), SPOT]), "circle", RED, describe=lambda i: f"point {i}")]
    )
    qtbot.mouseMove(canvas, canvas.to_screen(SPOT).toPoint() + QPoint(3, 3))
    qtbot.waitUntil(lambda: canvas.hover_text == "point 1")
    qtbot.mouseMove(canvas, canvas.to_screen((20, 30)).toPoint())
    qtbot.waitUntil(lambda: canvas.hover_text == "")


def test_a_tool_gets_presses_in_image_pixels(canvas, qtbot):
    pressed = []

    class Recorder(Tool):
        def press(self, canvas, xy, event):
            pressed.append(xy)
            return True

    canvas.turn(90)
    canvas.set_tool(Recorder())
    qtbot.mouseClick(canvas, LEFT, pos=canvas.to_screen(SPOT).toPoint())
    assert pressed == [pytest.approx(SPOT, abs=0.1)]


def test_an_svg_of_a_detail_holds_only_that_detail(canvas):
    canvas.set_viewport(Viewport(SPOT, zoom=50))
    (link,) = re.findall(rb"base64,([^\"]+)", as_svg([canvas]))
    image = QImage.fromData(base64.b64decode(link))
    assert image.width() <= 14 and image.height() <= 12
    drawn = QImage.fromData(as_svg([canvas])).scaled(canvas.size())
    assert drawn.pixelColor(canvas.rect().center()).lightness() < 60


def test_exports_hold_the_view_its_label_and_literal_text(canvas):
    text = '<b>"A" & B</b>'
    canvas.set_shapes(
        "test",
        [Markers(np.array([SPOT]), "circle", RED, filled=True), Labels(np.array([(5, 30)]), (text,), RED)],
    )
    canvas.toggle("mirrored")
    image = QImage.fromData(as_png([canvas]))
    assert image.pixelColor(2 * canvas.to_screen(SPOT).toPoint()).getRgb() == RED
    words = "".join(ElementTree.fromstring(as_svg([canvas])).itertext())
    assert text in words
    assert "Enhanced view: mirrored" in words
