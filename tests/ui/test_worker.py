import threading

import pytest

from workbench.errors import WorkbenchError
from workbench.ui.worker import Lane, Worker


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    assert worker.join(30)


def endless(started):
    def work(progress):
        started.set()
        while True:
            progress("Spinning", 0.5)

    return work


def test_work_runs_off_the_gui_thread_and_its_result_arrives_on_it(worker, qtbot):
    seen = []
    worker.submit(lambda _: [threading.get_ident()], lambda ids: seen.extend([*ids, threading.get_ident()]))
    qtbot.waitUntil(lambda: bool(seen))
    assert seen[0] != threading.get_ident() == seen[1]


def test_a_result_that_is_already_on_its_way_is_dropped_when_superseded(worker, qtbot):
    results, passed = [], threading.Event()
    worker.submit(lambda _: "old", results.append, key="view")
    worker.submit(lambda _: passed.set(), bool)
    assert passed.wait(30)
    worker.submit(lambda _: "new", results.append, key="view")
    qtbot.waitUntil(lambda: not worker.jobs)
    assert results == ["new"]


def test_cancel_stops_running_work_and_frees_its_lane(worker, qtbot):
    heard, started = [], threading.Event()
    job = worker.submit(endless(started), heard.append, cancelled=lambda: heard.append("cancelled"))
    assert started.wait(30)
    job.cancel()
    job.cancel()
    worker.submit(lambda _: "next", heard.append)
    qtbot.waitUntil(lambda: not worker.jobs)
    assert heard == ["cancelled", "next"]


def test_batch_work_waits_for_the_screen(worker, qtbot):
    order, batch_ran = [], threading.Event()
    worker.submit(lambda _: batch_ran.wait(0.1), lambda ran: order.append(("screen", ran)))
    worker.submit(lambda _: batch_ran.set(), lambda _: order.append("batch"), lane=Lane.BATCH)
    qtbot.waitUntil(lambda: not worker.jobs)
    assert order == [("screen", False), "batch"]


def test_expected_and_unexpected_failures_take_different_ways(worker, qtbot):
    def refuse(_):
        raise WorkbenchError("Too large.")

    with qtbot.waitSignal(worker.refused) as refusal:
        worker.submit(refuse, bool)
    with qtbot.waitSignal(worker.crashed) as crash:
        worker.submit(lambda _: 1 / 0, bool)
    assert refusal.args == ["Too large."]
    assert isinstance(crash.args[0], ZeroDivisionError)


def test_closing_ends_running_and_paused_jobs(worker):
    started = threading.Event()
    worker.submit(endless(started), bool)
    worker.submit(endless(threading.Event()), bool, lane=Lane.BATCH)
    assert started.wait(30)
    assert worker.join(30)
    assert worker.submit(bool, bool).stopped
