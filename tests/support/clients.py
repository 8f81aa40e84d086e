"""The app in this process."""

from starlette.testclient import TestClient

from undercroft.web.app import create_app
from undercroft.web.settings import Settings


def client_of(folder, address="http://localhost", **settings):
    return TestClient(create_app(folder, Settings(**settings)), base_url=f"{address}/api/v1")
