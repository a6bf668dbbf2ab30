import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from workbench.errors import Cancelled, FormatError
from workbench.gallery import Gallery, enrol, enrolment, reopen, search
from workbench.gallery.store import Source
from workbench.synthesis.samples import sample_path


@pytest.fixture
def gallery(tmp_path, key):
    made = Gallery(tmp_path / "指纹 #1 ?%20.fpgallery", create=True)
    made.add((Source(name.encode(), f"name-{name}", name), key(name)) for name in ("L1", "W1"))
    return made


def statuses(gallery, paths, workers, **options):
    return [outcome.value or "error" for outcome in enrol(gallery, paths, workers, **options)]


def edit(gallery, statement):
    with closing(sqlite3.connect(gallery.path)) as database, database:
        database.execute(statement)


def test_duplicates_are_known_by_their_pixels_and_not_analysed(gallery, tmp_path, workers, monkeypatch):
    Image.open(sample_path("R", 3)).save(copy := tmp_path / "other name.bmp")
    (broken := tmp_path / "broken.png").write_bytes(b"\x89PNG")
    assert statuses(gallery, [sample_path("R", 3), broken, copy], workers) == ["added", "error", "duplicate"]
    monkeypatch.setattr(enrolment, "analyse", None)
    assert statuses(gallery, [copy], workers) == ["duplicate"]
    assert len(gallery) == 3


def test_a_corrected_resolution_replaces_the_entry(gallery, workers):
    runs = [statuses(gallery, [sample_path("R", 3)], workers, ppi=ppi) for ppi in (600, 500, 500, None)]
    assert runs == [["added"], ["updated"], ["duplicate"], ["duplicate"]]
    assert reopen(gallery.prints()[-1].source).ppi == 500
    assert len(gallery) == 3


def test_an_original_that_moved_or_changed_is_never_mistaken(gallery, tmp_path, workers):
    original = shutil.copy(sample_path("R", 3), tmp_path / "a.png")
    statuses(gallery, [original], workers)
    moved = original.rename(tmp_path / "b.png")
    with pytest.raises(FormatError, match="enrol it again"):
        reopen(gallery.prints()[-1].source)
    shutil.copy(sample_path("L", 3), original)
    with pytest.raises(FormatError, match="has changed"):
        reopen(gallery.prints()[-1].source)
    assert statuses(gallery, [moved], workers) == ["updated"]
    assert np.array_equal(reopen(gallery.prints()[-1].source).pixels, Image.open(moved))


def test_removal_erases_and_reaches_an_index_in_memory(gallery, key, workers):
    assert search(gallery, key("L2"), workers).candidates[0].enrolled.source.file == "name-L1"
    codes = key("L1").template.codes[0].tobytes()
    assert codes in gallery.path.read_bytes()
    assert Gallery(gallery.path).remove([gallery.prints()[0].id, 99]) == 1
    assert search(gallery, key("L2"), workers).steps.gallery == 1
    assert codes not in gallery.path.read_bytes()
    assert b"name-L1" not in gallery.path.read_bytes()


def test_a_cancelled_enrolment_keeps_what_was_done(gallery, workers):
    def stop_after_one(what, share):
        if share:
            raise Cancelled

    paths = [sample_path("R", 3), sample_path("A", 3)]
    with pytest.raises(Cancelled):
        statuses(gallery, paths, workers, progress=stop_after_one)
    assert statuses(gallery, paths, workers) == ["duplicate", "added"]


def test_a_kill_in_the_middle_of_a_write_loses_only_that_write(gallery, key, workers):
    script = """if True:
        import os, sys
        from workbench.gallery import Gallery, SearchKey
        from workbench.gallery.store import Source
        gallery = Gallery(sys.argv[1])
        key = SearchKey(gallery.templates([1])[1], "L")
        def prints():
            yield from ((Source(b"%d" % n, "x", "x"), key) for n in range(400))
            os._exit(9)
        gallery.add(prints())
    """
    size = gallery.path.stat().st_size
    assert subprocess.run([sys.executable, "-c", script, gallery.path]).returncode == 9
    assert gallery.path.stat().st_size > size  # the write had reached the file
    survivor = Gallery(gallery.path)
    assert len(survivor) == 2
    assert search(survivor, key("W2"), workers).candidates[0].enrolled.source.file == "name-W1"
    assert list(gallery.path.parent.iterdir()) == [gallery.path]


@pytest.mark.parametrize("content", [b"x", b"notes\n" * 500, sample_path("L", 3).read_bytes()], ids=len)
def test_another_file_is_never_taken_for_a_gallery(tmp_path, content):
    (path := tmp_path / "mine").write_bytes(content)
    with pytest.raises(FormatError):
        Gallery(path, create=True)
    assert path.read_bytes() == content


def test_a_missing_gallery_is_not_made_by_opening_it(tmp_path):
    for path, create in ((tmp_path / "none", False), (tmp_path, True), (tmp_path / "no/folder", True)):
        with pytest.raises(FormatError):
            Gallery(path, create=create)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA application_id = 0", "is not a gallery"),
        ("PRAGMA user_version = 2", "gallery format 2"),
        ("UPDATE about SET template_version = 'other'", "other models"),
        ("UPDATE templates SET data = zeroblob(length(data))", "damaged"),
        ("UPDATE index_entries SET data = substr(data, 25)", "damaged"),
        ("UPDATE prints SET file = 7", "damaged"),
        ("UPDATE prints SET position = 3", "damaged"),
        ("UPDATE index_entries SET classes = classes + 1", "damaged"),
        ("DELETE FROM index_entries WHERE id = 1", "damaged"),
        ("DROP TABLE templates", "cannot be used"),
    ],
)
def test_damage_is_reported(gallery, key, workers, statement, cause):
    edit(gallery, statement)
    with pytest.raises(FormatError, match=cause):
        search(Gallery(gallery.path), key("L2"), workers)


def test_a_truncated_gallery_is_reported(gallery, key, workers):
    os.truncate(gallery.path, gallery.path.stat().st_size // 2)
    with pytest.raises(FormatError):
        search(Gallery(gallery.path), key("L2"), workers)
