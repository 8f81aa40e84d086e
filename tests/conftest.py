import pytest
from hypothesis import HealthCheck, settings

import undercroft
from tests.support.libraries import write_library
from undercroft.cli import execute

settings.register_profile(
    "repeatable", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def starter():
    return undercroft.load()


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
        status = execute([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
