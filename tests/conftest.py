import gc
import os

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import undercroft
from tests.support.compiled_once import starter_compiled_once
from tests.support.libraries import write_library
from tests.support.plugins import pip_install_example
from tests.support.postgres import running_postgres
from tests.support.server import ONE_RENDERER, launch_chromium
from tests.support.warm_pages import WarmPages, reserved_port
from undercroft.cli import execute
from undercroft.survey.work.workers import all_cores

settings.register_profile(
    "repeatable", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

LONGEST = ("tests/test_starter.py", "tests/bundles/", "tests/web/test_schemathesis.py")
"""These go first, so that no worker is left with a test of minutes when the others have finished."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out browsers, other servers and long searches.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a test often waits for a timer, a server or the disk."""
    return all_cores() + 1


def pytest_collection_modifyitems(config, items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))
    if config.getoption("quick"):
        slow = [item for item in items if is_slow(item)]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not is_slow(item)]
    # What was imported and collected stays to the end, so the garbage collector need not look through it again.
    gc.freeze()


def is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    needs_programs = {"driver", "postgres", "example_site"} & {*item.fixturenames} or parameters.get(
        "database_url"
    ) == "postgresql"
    return bool(needs_programs or item.get_closest_marker("slow") or item.get_closest_marker("hypothesis"))


@pytest.fixture(scope="session")
def starter():
    with starter_compiled_once():
        return undercroft.load()


@pytest.fixture(scope="session")
def folder_of_all_workers(tmp_path_factory):
    """For what is made once in a run, under a lock, and then only read."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def example_site(folder_of_all_workers, tmp_path_factory):
    """A folder into which pip has installed the example plug-in."""
    site = folder_of_all_workers / "example-site"
    with FileLock(f"{site}.lock"):
        if not site.exists():
            pip_install_example(tmp_path_factory.mktemp("example") / "site").rename(site)
    return site


@pytest.fixture(scope="session")
def driver():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(driver):
    return launch_chromium(driver, ONE_RENDERER)


@pytest.fixture(scope="session")
def warm_pages(browser):
    with reserved_port() as port:
        yield WarmPages(browser, port)


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None is the SQLite file in the library's folder."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
def folder(tmp_path):
    """The base test library, on disk."""
    return write_library(tmp_path / "library")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in an empty folder, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)

    def call(*arguments):
        with starter_compiled_once():
            status = execute([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
