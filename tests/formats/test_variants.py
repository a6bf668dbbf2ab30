"""A print as people really save it gets the clean print's class, and matches it."""

import io
import json

import numpy as np
import pytest
from PIL import Image

import workbench
from workbench.formats import load_bytes
from workbench.formats.writing import encode
from workbench.synthesis.samples import sample_path


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, format, **options)
    return file.getvalue()


def moded(pixels, mode):
    return Image.fromarray(pixels).convert(mode, dither=Image.Dither.NONE)


def scaled(pixels, across, down=None):
    size = round(pixels.shape[1] * across / 500), round(len(pixels) * (down or across) / 500)
    return Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)


def on_transparent(pixels, ink):
    return np.dstack([np.full_like(pixels, ink)] * 3 + [~pixels])


def turned(pixels, format):
    exif = Image.Exif()
    exif[274] = 6
    return (
        saved(np.rot90(pixels), format, exif=exif, quality=92)
        if format == "JPEG"
        else saved(np.rot90(pixels), format, exif=exif)
    )


def wsq(pixels, comment):
    pytest.importorskip("_wsq")
    data = encode([workbench.Print(pixels)], "wsq")
    return data if comment else data[:2] + data[4 + int.from_bytes(data[4:6]) :]


VARIANTS = {
    "16-bit": lambda p: saved(p * np.uint16(257)),
    "12 bits in 16": lambda p: saved(p * np.uint16(16), "TIFF"),
    "16-bit with an offset": lambda p: saved(p * np.uint16(3) + np.uint16(40_000)),
    "16-bit PGM": lambda p: saved(p * np.uint16(257), "PPM"),
    "float to 1": lambda p: saved(p / np.float32(255), "TIFF"),
    "float to 255": lambda p: saved(p.astype(np.float32), "TIFF"),
    "signed float": lambda p: saved(p / np.float32(100) - 1, "TIFF"),
    "1-bit": lambda p: saved(p > np.median(p[p < 200]), "TIFF", compression="group4"),
    "palette": lambda p: saved(moded(p, "RGB").quantize(32)),
    "RGB": lambda p: saved(moded(p, "RGB"), "BMP"),
    "blue ink": lambda p: saved(np.dstack([p, p, np.full_like(p, 240)])),
    "CMYK JPEG": lambda p: saved(moded(p, "CMYK"), "JPEG", quality=90),
    "JPEG 2000": lambda p: saved(p, "JPEG2000"),
    "black on transparent": lambda p: saved(on_transparent(p, 0)),
    "white on transparent": lambda p: saved(on_transparent(p, 255)),
    "EXIF-turned JPEG": lambda p: turned(p, "JPEG"),
    "turned TIFF": lambda p: turned(p, "TIFF"),
    "white on black": lambda p: saved(~p),
    "on a large page": lambda p: saved(np.pad(p, ((2000, 900), (300, 1700)), constant_values=250), "BMP"),
    "dark border": lambda p: saved(np.pad(p, 60, constant_values=8)),
    "1000 ppi": lambda p: saved(scaled(p, 1000), "TIFF", dpi=(1000, 1000)),
    "1000 ppi unstated": lambda p: saved(scaled(p, 1000), "TIFF"),
    "600 ppi": lambda p: saved(scaled(p, 600), dpi=(600, 600)),
    "300 ppi": lambda p: saved(scaled(p, 300), dpi=(300, 300)),
    "false 72 ppi": lambda p: saved(p, "JPEG", dpi=(72, 72), quality=90),
    "false 96 ppi": lambda p: saved(p, "BMP", dpi=(96, 96)),
    "px/cm": lambda p: saved(p, "TIFF", resolution_unit=3, resolution=197),
    "unequal resolution": lambda p: saved(scaled(p, 500, 800), dpi=(500, 800)),
    "WSQ with -1": lambda p: wsq(p, True),
    "WSQ without a resolution": lambda p: wsq(p, False),
}


@pytest.fixture(scope="module")
def clean():
    return workbench.analyse(workbench.load(sample_path("L", 1))[0])


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_is_the_same_print(clean, name):
    (whole,) = load_bytes(VARIANTS[name](clean.print.pixels))
    (found,) = workbench.fingers(whole)
    analysis = workbench.analyse(found)
    assert workbench.classify(analysis).top == "L"
    assert workbench.compare(clean, analysis).decision == "accept"


@pytest.mark.parametrize(
    ("name", "ppi"),
    [("px/cm", (500, None)), ("600 ppi", (600, None)), ("unequal resolution", (500, 800))]
    + [(name, (None, None)) for name in VARIANTS if name.startswith(("false", "WSQ"))],
)
def test_the_stated_resolution(clean, name, ppi):
    (found,) = load_bytes(VARIANTS[name](clean.print.pixels))
    assert (found.ppi, found.ppi_y) == ppi


@pytest.mark.parametrize(
    "name", ["16-bit", "float to 1", "RGB", "JPEG 2000", "black on transparent", "turned TIFF"]
)
def test_a_lossless_variant_keeps_every_pixel(clean, name):
    assert np.array_equal(load_bytes(VARIANTS[name](clean.print.pixels))[0].pixels, clean.print.pixels)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_a_quarter_turn_swaps_the_resolutions(format):
    exif = Image.Exif()
    exif[274] = 6
    (found,) = load_bytes(saved(np.zeros((40, 80), np.uint8), format, exif=exif, dpi=(1000, 500)))
    assert (found.width, found.ppi, found.ppi_y) == (40, 500, 1000)


def test_every_page_of_a_tiff_has_its_own_size_and_resolution():
    pages = [
        workbench.Print(np.full((20, 30 + n), n, np.uint8), ppi) for n, ppi in enumerate((500, None, 1000))
    ]
    found = load_bytes(encode(pages, "tiff"))
    assert [(p.index, p.width, p.ppi, p.pixels[0, 0]) for p in found] == [
        (0, 30, 500, 0),
        (1, 31, None, 1),
        (2, 32, 1000, 2),
    ]


def test_two_impressions_at_different_resolutions_match(clean):
    other = workbench.load(sample_path("L", 2))[0].pixels
    a, b = (
        load_bytes(VARIANTS[name](p))[0]
        for name, p in (("1000 ppi unstated", other), ("300 ppi", clean.print.pixels))
    )
    assert workbench.compare(workbench.analyse(a), workbench.analyse(b)).decision == "accept"


def test_a_batch_classes_every_variant_and_goes_on_past_a_damaged_wsq(clean, command, tmp_path):
    for name, make in VARIANTS.items():
        (tmp_path / name.replace("/", " per ")).write_bytes(make(clean.print.pixels))
    (tmp_path / "0.wsq").write_bytes(wsq(clean.print.pixels, True)[:5000] + b"\xff\xa1")
    status, out, _ = command("classify", tmp_path, "--json")
    damaged, *rows = map(json.loads, out.splitlines())
    assert (status, "WSQ file is damaged" in damaged["error"]) == (1, True)
    assert [row["class"] for row in rows] == ["L"] * len(VARIANTS)
