"""What is not a usable print gets a clear outcome, and the other files go on."""

import os
import shutil
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageDraw

import workbench
from workbench.batch import Workers, each_print
from workbench.classify.model_sets import MANIFEST, MODEL_FILES
from workbench.models import RESOURCES, SHIPPED
from workbench.synthesis.samples import sample_path


def writing():
    page = Image.new("L", (512, 512), 255)
    ImageDraw.Draw(page).multiline_text(
        (8, 8), "Right index finger, rolled. Taken on a card, in ink.\n" * 22, font_size=20
    )
    return np.asarray(page)


NO_PRINTS = {
    "white": np.full((400, 400), 255, np.uint8),
    "black": np.zeros((400, 400), np.uint8),
    "noise": np.random.default_rng(0).integers(0, 256, (400, 400), np.uint8),
    "one pixel": np.zeros((1, 1), np.uint8),
    "one row": np.resize(np.array([0, 0, 255, 255], np.uint8), (1, 3000)),
    "text": writing(),
    "fragment": np.asarray(Image.open(sample_path("L")))[90:190, 190:320],
}


@pytest.mark.parametrize("name", NO_PRINTS)
def test_no_class_and_no_match(command, rows, here, name):
    Image.fromarray(NO_PRINTS[name]).save("bad.png")
    status = command("classify", "bad.png")[0]
    bad, good = rows("classify", "bad.png", "w1.png", status=status)
    assert good["class"] == "W"
    if status:
        assert "Unexpected" not in bad["error"] and "class" not in bad
    else:
        assert bad["class"] is None and len(bad["backoff"]) == 5
    assert rows("compare", "bad.png", "w1.png", status=status)[0].get("decision") != "accept"


def test_ridges_without_minutiae_have_no_value_even_against_themselves(rows, here):
    y, x = np.mgrid[:300, :300]
    wave = np.cos(np.hypot(x - 150, y - 700) * 2 * np.pi / 9.5)
    Image.fromarray((128 + 100 * wave).astype(np.uint8)).save("ridges.png", dpi=(500, 500))
    assert rows("compare", "ridges.png", "ridges.png")[0]["decision"] == "no value"


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "jpg", "jp2", "pgm"])
def test_empty_and_cut_files_are_errors_and_the_rest_go_on(rows, here, suffix):
    Image.open("w1.png").save(f"whole.{suffix}")
    data = (here / f"whole.{suffix}").read_bytes()
    names = [f"{length}.{suffix}" for length in (0, 12, len(data) // 2)]
    for name in names:
        (here / name).write_bytes(data[: int(name.split(".")[0])])
    *bad, good = rows("info", *names, f"whole.{suffix}", status=1)
    assert [row["file"] for row in bad] == names
    assert all("empty" in row["error"] or "damaged" in row["error"] for row in bad)
    assert good["width"] == 512


def test_a_folder_without_prints_is_an_error(rows, here):
    (here / "empty").mkdir()
    assert rows("classify", "empty", status=1) == [
        {"file": "empty", "error": "The folder holds no print files."}
    ]


def test_a_file_that_vanishes_during_a_batch(here):
    def remove_the_next(impression):
        (here / "w1.png").unlink(missing_ok=True)
        return impression.width

    with Workers(1) as workers:
        first, gone, last = each_print(remove_the_next, ["."], workers)
    assert (first.value, last.value) == (512, 512)
    assert gone.file == "./w1.png" and "No such file" in gone.error


def test_an_unforeseen_fault_costs_one_print(here):
    with Workers() as workers:
        outcomes = list(each_print(lambda found: 1 / ("w" in found.path), ["."], workers))
    assert [outcome.error for outcome in outcomes] == [
        "Unexpected ZeroDivisionError: division by zero",
        None,
        None,
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not Unicode")
def test_a_name_in_another_encoding(command, rows, here):
    name = os.fsdecode(b"caf\xe9.png")
    shutil.copy("w1.png", name)
    assert rows("info", name)[0]["file"] == name
    assert "caf\\udce9.png" in command("info", name)[1]


@pytest.mark.parametrize(
    ("file", "out", "cause"),
    [
        ("w1.png", "w1.png", "input"),
        ("w1.png", "link.png", "input"),
        ("w1.png", "missing/x.png", "Cannot write"),
        ("w1.png", "w2.png/x.png", "Cannot write"),
        ("missing.png", "w2.png", "missing.png"),
    ],
)
def test_a_failed_render_changes_nothing(command, here, file, out, cause):
    (here / "link.png").symlink_to("w1.png")
    before = {path: path.read_bytes() for path in here.iterdir()}
    status, _, err = command("render", file, "--out", out)
    assert status == 1 and cause in err
    assert {path: path.read_bytes() for path in here.iterdir()} == before


@pytest.mark.parametrize("name", [*MODEL_FILES, MANIFEST])
def test_a_damaged_model_set_is_one_clear_error(command, here, name):
    copy = shutil.copytree(SHIPPED, here / "models")
    (copy / name).write_bytes((copy / name).read_bytes()[:40])
    status, out, err = command("classify", "w1.png", "w2.png", "--models", copy)
    assert (status, out) == (1, "")
    assert f"{copy} cannot be used" in err


@pytest.mark.parametrize("name", ["flow.onnx", "matcher.npz"])
def test_a_damaged_shipped_model_is_named(here, name):
    damaged = shutil.copytree(RESOURCES, here / "workbench_resources") / "models" / name  # found first
    damaged.write_bytes(damaged.read_bytes()[:40])
    words = [sys.executable, "-m", "workbench", "compare", "w1.png", "w2.png"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"{name} is missing or damaged" in done.stdout + done.stderr


def test_memory_grows_in_line_with_the_pixels():
    def peak(tiles):
        pixels = np.tile(workbench.load(sample_path("W"))[0].pixels[96:-96, 96:-96], tiles)
        tracemalloc.start()
        analysis = workbench.analyse(workbench.Print(pixels, ppi=500))
        workbench.compare(analysis, analysis)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    peak((1, 1))  # loads kernels and models
    assert peak((4, 5)) < 12 * peak((1, 2))
