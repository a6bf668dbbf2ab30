"""The kernel cache, in processes that import a kernel from a folder of their own."""

import os
import subprocess
import sys

import pytest

MODULE = """
import numpy as np
from workbench.kernels import kernel

@kernel
def doubled(values):
    result = np.empty_like(values)
    for i in range(len(values)):
        result[i] = 2 * values[i]
    return result
"""
USE = """
import sys, numpy
from package import module
assert module.doubled(numpy.arange(3)).tolist() == [0, 2, 4]
print("loaded" if module.doubled.stats.cache_hits else "compiled", "scipy.linalg" in sys.modules)
"""


@pytest.fixture
def use(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "module.py").write_text(MODULE)
    return lambda: subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, text=True).split()


def test_a_damaged_cache_is_rebuilt_and_a_sound_one_loads_without_the_compiler(use, tmp_path):
    assert use()[0] == "compiled"
    (data,) = tmp_path.rglob("*.nbc")
    assert not data.is_relative_to(tmp_path / "package")  # an uninstall would leave it there
    data.write_bytes(data.read_bytes()[:50])
    assert use()[0] == "compiled"
    assert use() == ["loaded", "False"]


@pytest.mark.skipif(sys.platform != "linux", reason="knows the cache folder of Linux")
def test_a_read_only_install_caches_in_the_users_folder_or_not_at_all(use, tmp_path, user_home, monkeypatch):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops the administrator too
    assert [use()[0], use()[0]] == ["compiled", "loaded"]
    assert list(user_home.rglob("*.nbi"))
    monkeypatch.setenv("XDG_CACHE_HOME", os.fspath(tmp_path / "__pycache__"))
    assert use()[0] == "compiled"
