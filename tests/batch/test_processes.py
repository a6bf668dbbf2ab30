import operator
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from workbench.batch import Workers, each_print
from workbench.gallery.keys import content_digest
from workbench.synthesis.samples import sample_path


def processes_used(workers, count):
    return set(workers.map_prints(operator.call, [os.getpid] * count, count))


@pytest.mark.parametrize(("jobs", "count", "used"), [(2, 100, 1), (1, 400, 1), (2, 400, 2)])
def test_only_a_long_batch_on_several_cores_starts_a_process(jobs, count, used):
    with Workers(jobs, processes=True) as workers:
        assert len(processes_used(workers, count)) == used


def test_processes_give_the_results_of_threads(tmp_path):
    files = [sample_path("L"), sample_path("W"), tmp_path / "absent.png"] * 60
    with Workers(2, processes=True) as apart, Workers(2) as together:
        assert list(each_print(content_digest, files, apart)) == list(
            each_print(content_digest, files, together)
        )


def test_a_killed_process_loses_no_item():
    with Workers(2, processes=True) as workers:
        (other,) = processes_used(workers, 400) - {os.getpid()}
        os.kill(other, signal.SIGTERM)
        assert list(workers.map_prints(operator.neg, range(400), 400)) == list(range(0, -400, -1))


def test_a_failure_in_a_process_reaches_the_caller():
    with Workers(2, processes=True) as workers, pytest.raises(ZeroDivisionError):
        list(workers.map_prints(partial(operator.truediv, 1), [1] * 200 + [0] * 200, 400))


@pytest.mark.skipif(os.name != "posix", reason="watches the process through a named pipe")
def test_no_process_outlives_a_killed_batch(tmp_path):
    os.mkfifo(held := tmp_path / "held")
    script = (
        "import os, sys, functools; from workbench.batch.processes import Processes\n"
        "pool = Processes(); pool.start(1)\n"
        "pool.call(functools.partial(os.open, sys.argv[1]), os.O_WRONLY); input()"
    )
    words = [sys.executable, "-c", script, held]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as batch, held.open() as open_in_the_other_process:
        batch.kill()
        assert open_in_the_other_process.read() == ""  # returns only once that process has ended
