import functools

import pytest

import workbench
from workbench.batch import Workers
from workbench.gallery import search_key
from workbench.synthesis.samples import sample_path


@functools.cache
def _key(name):
    return search_key(workbench.analyse(workbench.load(sample_path(name[0], int(name[1])))[0]))


@pytest.fixture
def key():
    """The search key of a sample named by class and impression, such as "L1"."""
    return _key


@pytest.fixture
def workers():
    with Workers(2) as pool:
        yield pool
