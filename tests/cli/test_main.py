import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from workbench.cli import COMMANDS

WORKBENCH = [sys.executable, "-m", "workbench"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def imported_by(*words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *WORKBENCH[1:], *words], capture_output=True, text=True
    )
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_loads_nothing_heavy():
    imported = imported_by("--help")
    assert "argparse" in imported
    assert not imported & {"numpy", "PySide6"}


@pytest.mark.parametrize("name", ["classify", "compare"])
def test_batch_commands_load_no_qt_and_no_slow_library(here, name):
    imported = imported_by(name, "w1.png", "w2.png")
    assert "numba" in imported
    assert not imported & {"PySide6", "scipy.ndimage", "skimage", "sklearn", "torch", "distributed"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(command, name):
    status, out, _ = command(name, "--help")
    assert status == 0
    assert out.startswith(f"usage: workbench {name}")


@pytest.mark.parametrize(
    ("words", "ppi"), [([], None), (["w1.png", "."], None), (["w1.png", "--ppi", "600"], 600)]
)
def test_words_that_name_no_command_open_the_window(command, here, monkeypatch, words, ppi):
    calls = []
    monkeypatch.setattr("workbench.ui.launch", lambda paths, ppi: calls.append((paths, ppi)) or 7)
    assert command(*words)[0] == 7
    assert calls == [(words[:1] if ppi else words, ppi)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("clasify w1.png", "neither a command nor a file"),
        ("w1.png --ppi 5", "--ppi"),
        ("info w1.png --ppi 0", "--ppi"),
        ("info w1.png --ppi nan", "--ppi"),
        ("info w1.png --jobs 0", "--jobs"),
        ("info w1.png --json --csv", "not allowed"),
        ("classify w1.png --use oracle", "'oracle' is not one of"),
        ("classify w1.png --accepted-error 5", "--accepted-error"),
        ("compare w1.png w2.png --low 2", "--low"),
        ("render w1.png --out x.gif", ".png or .svg"),
        ("render w1.png --out x.png --layers bones", "'bones' is not one of"),
    ],
)
def test_a_wrong_option_is_named(command, here, words, cause):
    status, out, err = command(*words.split())
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_options_may_stand_between_paths(rows, here):
    assert [row["ppi"] for row in rows("info", "w1.png", "--ppi", "520", "w2.png")] == [520, 520]


def test_a_path_may_start_with_a_dash(command, here):
    (here / "w1.png").rename("-w.png")
    assert command("info", "--", "-w.png")[0] == 0


@posix
def test_a_sheet_is_utf_8_in_any_locale_and_needs_no_error_stream(here):
    names = ["指纹.png", os.fsdecode(b"caf\xe9.png")]  # neither exists
    words = ["sh", "-c", '"$@" 2>&-', "sh", *WORKBENCH, "info", "--csv", *names]
    done = subprocess.run(words, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, stdout=subprocess.PIPE)
    assert [line.split(",")[0] for line in done.stdout.decode().splitlines()] == [
        "file",
        "指纹.png",
        "caf\\udce9.png",
    ]


@pytest.fixture
def long_batch(here):
    """A batch of 20,000 prints that has written its first row."""
    words = [*WORKBENCH, "info", "--json", *["w1.png"] * 20_000]
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits deafness
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen
    ) as process:
        assert process.stdout.readline().startswith(b'{"file": "w1.png"')
        yield process
        process.kill()


@posix
def test_ctrl_c_stops_a_batch_after_a_whole_row(long_batch):
    long_batch.send_signal(signal.SIGINT)
    rest = long_batch.stdout.read()
    assert (long_batch.wait(), long_batch.stderr.read()) == (130, b"")
    assert rest.count(b"\n") < 1000
    assert not rest or rest.endswith(b"}\n")


@posix
def test_a_closed_pipe_ends_a_batch_quietly(long_batch):
    long_batch.stdout.close()
    assert (long_batch.wait(), long_batch.stderr.read()) == (141, b"")


@posix
def test_progress_shows_on_a_terminal_and_is_erased(command, here, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = command("info", "w1.png")
    assert "0 of 1 files" in err and err.endswith("\r\x1b[K")
    assert "files" not in out
