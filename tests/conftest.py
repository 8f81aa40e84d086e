import pytest
from hypothesis import HealthCheck, settings

import undercroft
from tests.support.libraries import write_library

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
