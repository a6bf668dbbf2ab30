import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from workbench.casework import Case, CaseError
from workbench.casework.store import Event
from workbench.formats import find_files

# Opens a case for each line that it reads, and edits it in a child process that confirms each saved edit.
WRITER = """
import os, resource, signal, sys
from workbench.casework.store import Case, CaseError, Event
Event("", "")
for line in sys.stdin:
    if os.fork():
        os.wait()
        print("ended", flush=True)
        continue
    print(os.getpid(), flush=True)
    if room := int(line):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        case = Case.open(sys.argv[1])
        while True:
            case.append([Event("Examiner A", "edit", {"text": f"{case.length + 1} " * 4000})])
            print(case.length, flush=True)
    except CaseError as error:
        print(error, flush=True)
    os._exit(0)
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX processes")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "größe #1 ?华.fpcase"
    with closing(Case.create(path)) as case:
        case.append([Event("Examiner A", "began", {"text": "1"})], [b"original"])
    return path


@pytest.fixture
def writer(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes) as process:

        def start(room=0):
            """The editing process's id, and its lines."""
            print(room, file=process.stdin, flush=True)
            return int(process.stdout.readline()), iter(process.stdout.readline, "ended\n")

        yield start


def assert_holds(path, confirmed):
    with closing(Case.open(path)) as case:
        assert case.length in (confirmed, confirmed + 1)  # one may be saved and not yet confirmed
        assert case.documents["text"] == f"{case.length} " * 4000
        return case.length


@needs_fork
def test_a_kill_at_any_moment_loses_no_confirmed_edit(path, writer):
    chance = random.Random(1)
    for _ in range(12):
        pid, lines = writer()
        first = next(lines)
        time.sleep(chance.uniform(0, 0.02))
        os.kill(pid, 9)
        assert_holds(path, int([first, *lines][-1]))


@needs_fork
def test_a_full_disk_refuses_the_edit_and_keeps_the_earlier_ones(path, writer):
    for room in (100_000, 150_001, 230_000):
        *confirmed, message = writer(room)[1]
        assert "disk is full" in message
        assert assert_holds(path, int(confirmed[-1])) == int(confirmed[-1])


def test_editing_goes_on_once_there_is_room_again(path):
    with closing(Case.open(path)) as case:
        case._connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(CaseError, match="disk is full"):
            case.append([Event("Examiner A", "lost", {"text": "x" * 50_000})])
        assert case.documents == {"text": "1"}
        case._connection.execute("PRAGMA max_page_count = 1000")
        case.append([Event("Examiner A", "kept", {"text": "2"})])
    with closing(Case.open(path)) as case:
        assert [event.action for event in case.events()] == ["began", "kept"]


@needs_fork
def test_a_case_open_elsewhere_is_refused(path, writer):
    with closing(Case.open(path)):
        find_files([path.parent])  # looking through its folder must not release the lock
        with pytest.raises(CaseError, match="open for writing in another"):
            Case.open(path)
        assert "open for writing in another" in "".join(writer(100_000)[1])


def test_a_newer_format_is_refused_and_left_alone(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = path.read_bytes()
    with pytest.raises(CaseError, match="format 2"):
        Case.open(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "statement", ["DELETE FROM history", "UPDATE revisions SET value = ''", "DELETE FROM files"]
)
def test_the_tables_are_append_only(path, statement):
    with closing(sqlite3.connect(path)) as database, pytest.raises(sqlite3.Error, match="append-only"):
        database.execute(statement)


def test_altered_history_and_altered_originals_are_noticed(path):
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"Examiner A", b"Examiner B"))
    with pytest.raises(CaseError, match="altered"):
        Case.open(path)
    path.write_bytes(whole.replace(b"original", b"0riginal"))
    with closing(Case.open(path)) as case, pytest.raises(CaseError, match="SHA-256"):
        case.file("0682c5f2076f099c34cfdd15a9e063849ed437a49677e6fcc5b4198c76575be5")


def test_damage_gives_a_message_or_the_true_contents(path):
    whole, chance = path.read_bytes(), random.Random(2)
    used = [place for place, byte in enumerate(whole) if byte]
    for trial in range(150):
        data = bytearray(whole[: chance.randrange(len(whole))] if trial < 20 else whole)
        if trial >= 20:
            data[chance.choice(used)] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        try:
            with closing(Case.open(path)) as case:
                assert case.documents == {"text": "1"}
        except CaseError:
            pass


def test_a_new_case_never_replaces_a_file(path):
    with pytest.raises(CaseError, match="never replaces"):
        Case.create(path)


def test_a_read_only_case_opens_and_refuses_edits(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind the superuser
    with closing(Case.open(path)) as case:
        assert case.documents == {"text": "1"}
        with pytest.raises(CaseError, match="read-only"):
            case.append([Event("Examiner A", "edit")])
