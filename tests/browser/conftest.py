import pytest

from tests.support.server import serving_forked
from undercroft.store.disk.creation import create_library


@pytest.fixture
def bench(warm_pages, folder):
    """A page on the base test library. An uncaught error in it fails the test."""
    with warm_pages.serving(folder) as opened:
        yield opened


@pytest.fixture(scope="session")
def starter_site(tmp_path_factory):
    create_library(folder := tmp_path_factory.mktemp("starter"))
    with serving_forked(folder) as url:
        yield url, folder


@pytest.fixture
def starter_bench(warm_pages, starter_site):
    """A page on the starter library, which the tests share and so must not save to."""
    with warm_pages.visiting(*starter_site) as opened:
        yield opened
