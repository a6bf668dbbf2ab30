"""Finding, opening and writing files, slaps, and `workbench convert`."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.errors import FormatError
from workbench.formats import atomic_output, find_files, fingers, load, write_output
from workbench.formats.writing import save
from workbench.synthesis.samples import sample_path


def test_prints_are_found_by_content_among_clutter(tmp_path):
    folder = tmp_path / "Größe 指纹"
    (folder / "sub").mkdir(parents=True)
    prints = ["UPPER.PNG", "no extension", "sub/é.dat", "wrong.jpg"]
    for name in [*prints, "._wrong.jpg"]:
        shutil.copy(sample_path("A", 3), folder / name)
    clutter = {"Thumbs.db": b"\xd0\xcf\x11\xe0", "notes.txt": b"BM P1 is a loop", "sums.txt": b"1 2 3\n" * 9}
    for name, data in (clutter | {"z damaged.wsq": b""}).items():
        (folder / name).write_bytes(data)
    (folder / "sub" / "loop").symlink_to(folder)
    found = find_files([folder, tmp_path / "missing.png"])
    assert found == [
        *(str(folder / name) for name in [*prints, "z damaged.wsq"]),
        str(tmp_path / "missing.png"),
    ]
    assert {load(file)[0].width for file in found[:4]} == {300}


def test_what_is_not_a_file_is_refused(tmp_path):
    for path, words in (
        (tmp_path, "folder"),
        (tmp_path / "gone.png", "No such file"),
        (os.devnull, "device"),
    ):
        with pytest.raises(FormatError, match=words):
            load(path)


def test_the_users_resolution_prevails():
    (found,) = load(sample_path("A", 3), ppi=800)
    assert (found.ppi, found.ppi_source) == (800, "user")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (out := tmp_path / "out.csv").write_text("old")
    with pytest.raises(FormatError, match="No space"), atomic_output(out) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


def test_an_output_never_replaces_an_input_under_any_name(tmp_path):
    (source := tmp_path / "in.png").write_bytes(b"original")
    (tmp_path / "soft.png").symlink_to(source)
    (tmp_path / "hard.png").hardlink_to(source)
    for name in ("in.png", "soft.png", "hard.png", "missing/out.png", "in.png/out.png", "."):
        with pytest.raises(FormatError, match="Cannot write"):
            write_output(tmp_path / name, b"new", [source])
    assert source.read_bytes() == b"original"


def slap(spacing):
    pixels = np.full((700, 3 * spacing + 400), 255, np.uint8)
    for place, (pattern, top) in enumerate(zip("LWAR", (170, 40, 70, 250), strict=True)):
        box = pixels[top : top + 400, 50 + place * spacing :][:, :300]
        np.minimum(box, load(sample_path(pattern, 3))[0].pixels, out=box)
    return workbench.Print(pixels, 500)


@pytest.mark.parametrize("spacing", [360, 275])  # apart, and touching
def test_a_slap_is_split_from_left_to_right(spacing):
    found = fingers(slap(spacing))
    assert [finger.number for finger in found] == [1, 2, 3, 4]
    for finger, pattern in zip(found, "LWAR", strict=True):
        own = workbench.analyse(load(sample_path(pattern, 1))[0])
        assert workbench.compare(workbench.analyse(finger), own).decision == "accept"


def test_a_slap_is_split_at_an_unstated_1000_ppi_and_in_reversed_tones():
    pixels = ~slap(330).pixels.repeat(2, axis=0).repeat(2, axis=1)
    assert len(fingers(workbench.Print(pixels))) == 4


def test_a_whole_slap_gets_no_class():
    verdict = workbench.classify(workbench.analyse(slap(330)))
    assert verdict.top is None
    assert "4 fingers" in verdict.unknown


@pytest.mark.parametrize("suffix", [".ist", ".ansi", ".xyt", ".an2"])
def test_converted_minutiae_match_their_finger(command, tmp_path, suffix):
    out = tmp_path / f"out{suffix}"
    assert command("convert", sample_path("W", 1), out)[0] == 0
    a, b = (workbench.analyse(load(file)[0]) for file in (out, sample_path("W", 2)))
    assert workbench.compare(a, b).decision == "accept"


def test_convert_joins_a_template_to_its_image(command, tmp_path):
    image = sample_path("W", 3)
    command("convert", image, tmp_path / "few.xyt", "--most", 9)
    assert command("convert", image, tmp_path / "both.an2", "--minutiae", tmp_path / "few.xyt")[0] == 0
    (both,), own = load(tmp_path / "both.an2"), workbench.analyse(load(image)[0])
    assert np.array_equal(both.pixels, own.print.pixels)
    assert len(both.minutiae) == 9
    assert np.linalg.norm(both.minutiae.xy[:, None] - own.minutiae.xy, axis=2).min(axis=1).max() < 1


def test_convert_numbers_its_outputs_and_refuses_what_it_cannot_do(command, tmp_path):
    source = tmp_path / "slap.tif"
    save([replace(slap(360), ppi=500)], source)
    assert command("convert", source, tmp_path / "f.png", "--split")[0] == 0
    assert sorted(map(Path, find_files([tmp_path])))[:4] == [tmp_path / f"f-{n}.png" for n in range(4)]
    refusals = {
        (tmp_path / "f.png", "--split"): "exists",
        (source,): "never replaced",
        (tmp_path / "a.doc",): "No format has the extension",
        (tmp_path / "a.png", "--index", 1): "no print 1",
    }
    for arguments, words in refusals.items():
        status, _, errors = command("convert", source, *arguments)
        assert (status, words in errors) == (1, True)
