import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.bench import Bench
from tests.support.server import launch_chromium, serving

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def bench(browser, folder):
    """A page on the base test library. An uncaught error in it fails the test."""
    with serving(folder) as url, Bench(browser, url, folder) as opened:
        yield opened
