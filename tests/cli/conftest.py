import json

import pytest

from workbench.synthesis.samples import sample_path


@pytest.fixture
def rows(command):
    """Run a command with --json, check its exit status, and give its rows."""

    def run(*words, status=0):
        found, out, err = command(*words, "--json")
        assert (found, err) == (status, ""), out
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working folder. It holds w1.png and w2.png of one whorl, and l1.png of a left loop."""
    for name in ("w1", "w2", "l1"):
        (tmp_path / f"{name}.png").write_bytes(sample_path(name[0].upper(), int(name[1])).read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path
