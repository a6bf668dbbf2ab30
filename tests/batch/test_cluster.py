import os
import subprocess
import sys

import pytest

from workbench.batch import Workers, each_print
from workbench.cli.info import _describe
from workbench.synthesis.samples import FOLDER, sample_path, sample_paths

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two worker processes on loopback. The workers run in another folder than we do."""
    folder = tmp_path_factory.mktemp("cluster")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **local) as scheduler:
        address = scheduler.scheduler_address
        words = [address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        words += ["--dashboard-address=127.0.0.1:0", f"--local-directory={folder}"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", *words]
        processes = [subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield address, processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


@pytest.mark.parametrize("name", ["classify", "compare"])
def test_a_cluster_gives_what_local_threads_give(cluster, command, monkeypatch, name):
    monkeypatch.chdir(FOLDER)
    files = [sample_path("W", 1).name, sample_path("W", 2).name, "missing.png", sample_path("L").name]
    local = command(name, *files, "--json")
    assert local[1].count("\n") == 4
    assert command(name, *files, "--json", "--scheduler", cluster[0])[:2] == local[:2]


def test_workers_with_other_models_are_refused(cluster, command, monkeypatch):
    monkeypatch.setattr("workbench.batch.workers.model_version", lambda: "retrained here")
    status, out, err = command("info", sample_path("W"), "--scheduler", cluster[0])
    assert (status, out) == (1, "")
    assert "another version" in err


def test_results_are_the_same_when_a_worker_is_killed(cluster):
    address, processes = cluster
    files = list(map(os.fspath, sample_paths()))
    with Workers() as workers:
        expected = list(each_print(_describe, files, workers))
    with Workers(scheduler=address) as workers:
        assert workers.cores == 2
        outcomes = each_print(_describe, files, workers)
        first = next(outcomes)
        processes[0].kill()
        assert [first, *outcomes] == expected
    assert not any(outcome.error for outcome in expected)
