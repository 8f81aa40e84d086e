import pytest

from tests.support.bench import Bench
from tests.support.server import serving


@pytest.fixture
def bench(browser, folder):
    """A page on the base test library. An uncaught error in it fails the test."""
    with serving(folder) as url, Bench(browser, url, folder) as opened:
        yield opened
