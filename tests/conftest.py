import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def _move_user_folders(patch, home):
    patch.setenv("HOME", str(home))
    for kind in ("CONFIG", "CACHE", "DATA", "STATE"):
        patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    for kind in ("APPDATA", "LOCAL_APPDATA"):
        patch.setenv(f"WIN_PD_OVERRIDE_{kind}", str(home / kind.lower()))


@pytest.fixture(scope="session", autouse=True)
def _session_user_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        _move_user_folders(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Each test, and any process that it starts, has its own settings, cache and log folders."""
    home = tmp_path_factory.mktemp("home")
    _move_user_folders(monkeypatch, home)
    return home


@pytest.fixture(scope="session")
def shared():
    """The folder of real prints and format samples beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real prints in ../shared")
    return folder


@pytest.fixture
def command(capsys):
    """Run `workbench WORD...` in this process. Gives its exit status, output and error output."""
    from workbench.cli import main

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
