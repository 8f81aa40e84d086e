"""Two real servers on one library."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.server import serving
from undercroft.store.sql.database import metadata
from undercroft.store.workspace import Workspace

pytestmark = pytest.mark.slow


def test_of_many_writers_with_one_version_exactly_one_wins(folder, database_url):
    server = partial(serving, folder, database_url=database_url)
    with server() as one, server() as other, httpx.Client(timeout=60) as client:
        urls = [f"{server}api/v1/prefabs/encounters/nook" for server in (one, other)]
        for round_number in range(3):
            current = client.get(urls[0])

            def save(number, current=current, offset=100 * round_number):
                document = {**current.json(), "weight": offset + number}
                return client.put(urls[number % 2], json=document, headers={"If-Match": current.headers["etag"]})

            with ThreadPoolExecutor(20) as pool:
                responses = list(pool.map(save, range(20)))
            assert sorted(response.status_code for response in responses) == [200] + [412] * 19
            (winner,) = (response.json() for response in responses if response.is_success)
            assert [client.get(url).json() for url in urls] == [winner, winner]
        origins = [each["origin"] for each in client.get(f"{urls[1]}/history").json()["items"]]
        assert origins == ["saved"] * 3 + ["found"]


def test_every_worker_sees_an_acknowledged_save_at_once(folder, database_url):
    server = partial(serving, folder, database_url=database_url)
    with server() as one, server() as other, httpx.Client(timeout=60) as client:
        # With a draft, this is the live preview's request, which does not look at every file.
        live = {"recipe": "keep", "seeds": [1], "drafts": {"tables/new": {"format": 1, "entries": []}}}
        for weight in range(20, 40):
            writer, reader = (f"{url}api/v1/" for url in ((one, other), (other, one))[weight % 2])
            path = "prefabs/encounters/nook"
            document = client.get(writer + path).json() | {"weight": weight}
            saved = client.put(writer + path, json=document, headers={"If-Match": "*"})
            previewed = client.post(f"{reader}levels", json=live).json()["items"][0]
            assert client.get(reader + path).headers["etag"] == saved.headers["etag"]
            level = client.post(f"{writer}generate", json={"recipe": "keep", "drafts": live["drafts"]}).json()
            assert previewed["library"] == level["library"]


def test_the_migrations_make_the_tables_that_the_code_uses(folder, database_url):
    with Workspace(folder, database_url).database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
