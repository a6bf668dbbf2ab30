import threading
from itertools import count, islice

import pytest

from workbench.batch import Workers


def test_results_keep_the_order_of_the_items_when_the_first_ends_last():
    others_done = threading.Event()

    def work(item):
        if item == 0:
            assert others_done.wait(30)
        if item == 3:
            others_done.set()
        return item * 2

    with Workers(2) as workers:
        assert list(workers.map(work, range(20))) == list(range(0, 40, 2))


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    with Workers(2) as workers:
        assert list(islice(workers.map(abs, items), 5)) == [0, 1, 2, 3, 4]
    assert next(items) < 20


def test_one_job_means_one_thread():
    with Workers(1) as workers:
        assert len(set(workers.map(lambda _: threading.get_ident(), range(50)))) == 1


def test_a_failure_reaches_the_caller():
    with Workers(2) as workers, pytest.raises(ZeroDivisionError):
        list(workers.map(lambda item: 1 / item, [1, 0, 2]))
