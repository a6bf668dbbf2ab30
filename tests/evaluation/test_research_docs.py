import re
import shlex
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["researcher-guide.md", "gallery.md"])
def test_the_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    (_, lines), (_, script) = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    for line in lines.splitlines():
        status, out, err = command(*shlex.split(line)[1:])
        assert status == 0, f"{line}\n{out}{err}"
    exec(script, {})
