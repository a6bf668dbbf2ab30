import csv
import json
import shutil

import pytest

from workbench.synthesis.samples import sample_path


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def enrolled(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prints").mkdir()
    shutil.copy(sample_path("L", 1), "prints/loop.png")
    shutil.copy(sample_path("W", 3), "=whorl'.png")
    status, out, _ = command("enrol", "g.db", "prints", "=whorl'.png", "--json")
    assert (status, [row["status"] for row in rows(out)]) == (0, ["added", "added"])


def test_search_gives_candidates_and_carries_on_past_a_bad_file(command, enrolled):
    status, out, _ = command("search", "g.db", "missing.png", sample_path("L", 3), "--json", "--full")
    failed, found = rows(out)
    assert status == 1
    assert "error" in failed
    assert [candidate["file"] for candidate in found["candidates"]] == ["prints/loop.png", "=whorl'.png"]
    assert (found["index"], found["kept"]["gallery"], found["kept"]["by_index"]) == (0, 2, 2)
    assert found["candidates"][0]["gallery_fmr"] < 0.001 < found["candidates"][1]["gallery_fmr"]


def test_sheets_and_tables(command, enrolled):
    [row] = csv.DictReader(
        command("search", "g.db", sample_path("W", 1), "--csv", "--top", "1")[1].splitlines()
    )
    assert (row["rank"], row["candidate.file"]) == ("1", "'=whorl'.png")
    assert "searches" in command("search", "g.db", sample_path("W", 1))[1]


def test_removal_by_a_folder_that_is_gone_and_by_content(command, enrolled):
    shutil.rmtree("prints")
    assert command("enrol", "g.db", "--remove", "")[0] == 1
    assert command("enrol", "g.db", "--remove", "print")[0] == 1
    assert command("enrol", "g.db", "--remove", "prints")[0] == 0
    assert [row["file"] for row in rows(command("enrol", "g.db", "--list", "--json")[1])] == ["=whorl'.png"]
    assert command("enrol", "g.db", "--remove", sample_path("W", 3))[0] == 0
    assert rows(command("search", "g.db", sample_path("W", 3), "--json")[1])[0]["candidates"] == []


def test_a_forgotten_gallery_argument_harms_no_print(command, tmp_path):
    first = shutil.copy(sample_path("L", 3), tmp_path / "a.png")
    assert command("enrol", first, sample_path("W", 3))[0] == 1
    assert first.read_bytes() == sample_path("L", 3).read_bytes()
    assert command("enrol", tmp_path / "new.db")[0] == 1
    assert not (tmp_path / "new.db").exists()
