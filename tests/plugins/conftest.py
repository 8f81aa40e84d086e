import pytest

from tests.support.plugins import plugins_from, write_plugin


@pytest.fixture
def sampler(tmp_path):
    with plugins_from(write_plugin(tmp_path / "site", "sampler")):
        yield


@pytest.fixture
def faulty(tmp_path):
    with plugins_from(write_plugin(tmp_path / "site", "faulty")):
        yield
