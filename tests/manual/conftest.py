import pytest

from tests.support.clients import client_of
from tests.support.manual import BASE
from undercroft.store.disk.creation import create_library


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The workbench on the starter library, behind a base path."""
    folder = tmp_path_factory.mktemp("manual") / "library"
    create_library(folder)
    with client_of(folder, BASE.rstrip("/"), public_url=BASE) as client:
        yield client
