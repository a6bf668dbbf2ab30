import json

import pytest

from workbench.ridges import RidgeParameters
from workbench.ui.settings import Settings


def test_values_survive_a_restart(tmp_path):
    settings = Settings(tmp_path / "new")
    settings.set("recent", ["指纹 é.png"])
    assert settings.save()
    assert Settings(tmp_path / "new").texts("recent", []) == ["指纹 é.png"]


@pytest.mark.parametrize("content", [b"", b'{"version": 1, "the', b"\xff\xfe\x00", b"[1]", b'{"version": 2}'])
def test_an_unreadable_file_is_named_and_set_aside(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    settings = Settings(tmp_path)
    assert "defaults" in settings.problem
    assert settings.get("theme", "system") == "system"
    assert settings.save()
    assert (tmp_path / "settings.unread").read_bytes() == content


def test_a_wrong_value_gives_way_to_its_default(tmp_path):
    values = {"version": 1, "theme": 3, "recent": [None, "a"], "ridges": {"flow": {"window": -1}}}
    (tmp_path / "settings.json").write_text(json.dumps(values))
    settings = Settings(tmp_path)
    assert settings.get("theme", "system") == "system"
    assert settings.texts("recent", []) == ["a"]
    assert settings.record("ridges", RidgeParameters()) == RidgeParameters()


def test_two_windows_keep_each_other_s_changes(tmp_path):
    first, second = Settings(tmp_path), Settings(tmp_path)
    first.set("theme", "dark")
    second.set("layers", [])
    assert first.save() and second.save()
    assert Settings(tmp_path).get("theme", "") == "dark"


def test_an_unwritable_folder_is_reported(tmp_path):
    (tmp_path / "file").touch()
    assert not Settings(tmp_path / "file" / "folder").save()
