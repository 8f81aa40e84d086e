"""The app in this process."""

from starlette.testclient import TestClient

from undercroft.survey.work.workers import Pool, all_cores
from undercroft.web.app import create_app
from undercroft.web.settings import Settings


def client_of(folder, address="http://localhost", **settings):
    """Its jobs have the usual priority: in the background they would stand still while other tests use each core."""
    app = create_app(folder, Settings(**settings), workers=Pool(all_cores()))
    return TestClient(app, base_url=f"{address}/api/v1")
