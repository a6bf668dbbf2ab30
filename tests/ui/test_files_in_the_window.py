"""The command line's saved variants of one print, through the window."""

import runpy
from pathlib import Path

from PIL import Image

_SHARED = runpy.run_path(str(Path(__file__).parents[1] / "cli" / "test_files_as_they_come.py"))
CLEAN, VARIANTS = _SHARED["CLEAN"], _SHARED["VARIANTS"]


def test_each_variant_shows_the_same_class_and_an_accepted_match(window, settle, tmp_path):
    (folder := tmp_path / "variants").mkdir()
    for name, (change, options) in VARIANTS.items():
        change(Image.open(CLEAN)).save(folder / name, **options)
    window.open_paths([CLEAN, folder])
    settle()
    clean, *variants = window.session.entries
    window.compare(clean, None)
    shown = {}
    for entry in variants:
        window.choose(entry)
        settle()
        titles = window.workspace("inspect").verdict.title, window.workspace("compare").result.title
        shown[entry.name] = tuple(title.text().split(" at ")[0] for title in titles)
    assert shown == dict.fromkeys(VARIANTS, ("Left loop", "Accept"))
