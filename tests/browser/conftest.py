import pytest

from tests.support.bench import Bench
from tests.support.server import serving_forked
from undercroft.store.creation import create_library


@pytest.fixture
def bench(browser, folder):
    """A page on the base test library. An uncaught error in it fails the test."""
    with serving_forked(folder) as url, Bench(browser, url, folder) as opened:
        yield opened


@pytest.fixture(scope="module")
def starter_site(tmp_path_factory):
    create_library(folder := tmp_path_factory.mktemp("starter"))
    with serving_forked(folder) as url:
        yield url, folder


@pytest.fixture
def starter_bench(browser, starter_site):
    """A page on the starter library, which the tests of a module share and so must not save to."""
    with Bench(browser, *starter_site) as opened:
        yield opened
