import pytest
from starlette.testclient import TestClient

from undercroft.web.app import create_app


@pytest.fixture
def client(folder):
    with TestClient(create_app(folder), base_url="http://localhost/api/v1") as started:
        yield started
