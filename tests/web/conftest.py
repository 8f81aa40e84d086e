import pytest

from tests.support.clients import client_of


@pytest.fixture
def client(folder, request):
    """In a module that uses the `database_url` fixture, once for each database."""
    url = request.getfixturevalue("database_url") if "database_url" in request.fixturenames else None
    with client_of(folder, database_url=url) as started:
        yield started
