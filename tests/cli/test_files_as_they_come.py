"""A print saved in any usual way gets the class of the clean print, and is accepted against it."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

import workbench
from workbench.synthesis.samples import sample_path

CLEAN = sample_path("L")


def resized(image, ppi, ppi_y=None):
    size = round(image.width * ppi / 500), round(image.height * (ppi_y or ppi) / 500)
    return image.resize(size, Image.Resampling.LANCZOS)


def scaled(image, factor, dtype):
    return Image.fromarray((np.asarray(image) * float(factor)).astype(dtype))


def transparent(image):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(ImageOps.invert(image))
    return ink


def turned_back():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


VARIANTS = {  # file name: the image made from the clean one, and how it is saved
    "16-bit.png": (lambda im: scaled(im, 257, np.uint16), {}),
    "12-in-16-bit.tif": (lambda im: scaled(im, 16, np.uint16), {}),
    "float.tif": (lambda im: scaled(im, 1 / 255, np.float32), {}),
    "1-bit.tif": (lambda im: im.point(lambda grey: 255 * (grey > 150), "1"), {}),
    "palette.png": (lambda im: im.convert("RGB").quantize(16), {}),
    "rgb.bmp": (lambda im: ImageOps.colorize(im, "navy", "ivory"), {}),
    "cmyk.jpg": (lambda im: im.convert("CMYK"), {}),
    "grey.pgm": (lambda im: im, {}),
    "grey.jp2": (lambda im: im, {}),
    "transparent.png": (transparent, {}),
    "exif.jpg": (lambda im: im.rotate(90), {"exif": turned_back()}),
    "sideways.png": (lambda im: im.rotate(90), {}),
    "upside-down.png": (lambda im: im.rotate(180), {}),
    "white-on-black.png": (ImageOps.invert, {}),
    "page.png": (lambda im: ImageOps.expand(im, (2600, 900, 1000, 4400), 250), {}),
    "dark-border.png": (lambda im: ImageOps.expand(im, 60, 10), {}),
    "1000-stated.png": (lambda im: resized(im, 1000), {"dpi": (1000, 1000)}),
    "1000-not-stated.png": (lambda im: resized(im, 1000), {}),
    "1000-said-to-be-500.png": (lambda im: resized(im, 1000), {"dpi": (500, 500)}),
    "600.png": (lambda im: resized(im, 600), {"dpi": (600, 600)}),
    "300.png": (lambda im: resized(im, 300), {"dpi": (300, 300)}),
    "false-72.jpg": (lambda im: im, {"dpi": (72, 72)}),
    "false-96.bmp": (lambda im: resized(im, 1000), {"dpi": (96, 96)}),
    "per-cm.tif": (lambda im: resized(im, 600), {"resolution": 236.22, "resolution_unit": 3}),
    "unequal.tif": (lambda im: resized(im, 500, 800), {"dpi": (500, 800)}),
    "wrong-extension.jpg": (lambda im: im, {"format": "PNG"}),
    "no-extension": (lambda im: im, {"format": "TIFF"}),
    "UPPER.PNG": (lambda im: im, {}),
    "empreinte é 指纹 <b>'x'.png": (lambda im: im, {}),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_same_class_and_an_accepted_match(rows, tmp_path, name):
    change, options = VARIANTS[name]
    change(Image.open(CLEAN)).save(tmp_path / name, **options)
    (row,) = rows("classify", tmp_path)
    assert (row["file"], row["class"]) == (str(tmp_path / name), "L")
    assert rows("compare", tmp_path / name, CLEAN)[0]["decision"] == "accept"


def test_two_impressions_at_different_resolutions_match_in_python():
    fine, coarse = (
        np.asarray(resized(Image.open(sample_path("L", n)), ppi)) for n, ppi in ((1, 1000), (2, 400))
    )
    a, b = workbench.analyse(workbench.Print(fine)), workbench.analyse(workbench.Print(coarse, ppi=400))
    assert (a.resolution.ppi, a.resolution.source, a.skeleton.shape) == (1000, "estimated", fine.shape)
    assert workbench.classify(a).top == workbench.classify(b).top == "L"
    assert workbench.compare(a, b).decision == "accept"


def test_every_page_of_a_tiff(rows, here):
    Image.open("w1.png").save("pages.tif", save_all=True, append_images=map(Image.open, ["l1.png", "w2.png"]))
    assert [(row["index"], row["class"]) for row in rows("classify", "pages.tif")] == list(enumerate("WLW"))
    accepted = [row for row in rows("compare", "pages.tif") if row["decision"] == "accept"]
    assert [(row["a_index"], row["b_index"]) for row in accepted] == [(0, 2)]


def test_a_read_only_folder_with_clutter_is_read_and_left_as_it_is(rows, tmp_path):
    shutil.copy(CLEAN, tmp_path / "print.png")
    for name in ("Thumbs.db", "._print.png", ".DS_Store", "notes.txt", "labels.csv"):
        (tmp_path / name).write_text("not a print")
    before = sorted(tmp_path.iterdir())
    tmp_path.chmod(0o555)
    assert [row["class"] for row in rows("classify", tmp_path)] == ["L"]
    tmp_path.chmod(0o755)
    assert sorted(tmp_path.iterdir()) == before
