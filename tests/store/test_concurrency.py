"""Two real servers on one library."""

from concurrent.futures import ThreadPoolExecutor

import httpx
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.server import serving
from undercroft.store.database import metadata
from undercroft.store.workspace import Workspace


def test_of_many_writers_with_one_version_exactly_one_wins(folder):
    with serving(folder) as one, serving(folder) as other, httpx.Client(timeout=60) as client:
        urls = [f"{server}api/v1/prefabs/encounters/nook" for server in (one, other)]
        for round_number in range(3):
            current = client.get(urls[0])

            def save(number, current=current, offset=100 * round_number):
                document = {**current.json(), "weight": offset + number}
                return client.put(urls[number % 2], json=document, headers={"If-Match": current.headers["etag"]})

            with ThreadPoolExecutor(12) as pool:
                responses = list(pool.map(save, range(12)))
            assert sorted(response.status_code for response in responses) == [200] + [412] * 11
            (winner,) = (response.json() for response in responses if response.is_success)
            assert [client.get(url).json() for url in urls] == [winner, winner]
        origins = [each["origin"] for each in client.get(f"{urls[1]}/history").json()["items"]]
        assert origins == ["saved"] * 3 + ["found"]


def test_the_migrations_make_the_tables_that_the_code_uses(folder):
    with Workspace(folder).history._database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
