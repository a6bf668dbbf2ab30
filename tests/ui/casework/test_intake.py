import numpy as np
from PIL import Image

import workbench
from workbench.formats.writing import save
from workbench.synthesis.samples import sample_path


def test_a_folder_of_odd_files_enters_a_case_and_comes_back(examiner, tmp_path):
    (folder := tmp_path / "scène 指纹").mkdir()
    pixels = workbench.load(sample_path("L", 3))[0].pixels
    Image.fromarray(~pixels * np.uint16(16)).save(folder / "12 bits, reversed", "TIFF")
    save([workbench.Print(pixels), workbench.Print(pixels[:, ::-1])], folder / "pages.TIF")
    save([workbench.Print(np.hstack([np.pad(pixels, 40, constant_values=255)] * 2))], folder / "slap.png")
    (folder / "cut.wsq").write_bytes(b"\xff\xa0\xff\xa8\0\x09")
    (folder / "Thumbs.db").write_bytes(bytes(99))
    case, session = tmp_path / "a.fpcase", examiner.window.session
    examiner.answer(ask_case_to_write=case)
    examiner.menu("Case", "New case")
    examiner.window.open_paths([folder])
    examiner.settle()
    assert [entry.name for entry in session.entries if entry.error] == ["cut.wsq"]

    examiner.menu("Case", "Close the case")
    examiner.window.open_paths([case])
    session.analyse_all()
    examiner.settle()
    assert sorted(entry.verdict.top for entry in session.entries) == ["L", "L", "L", "L", "R"]
    assert len({exhibit.original for exhibit in examiner.desk.exhibits()}) == 3
    assert examiner.errors == []
