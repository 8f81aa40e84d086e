from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.support.clients import client_of
from tests.support.server import eventually
from undercroft.store.creation import create_library

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("recipe", "options"), [("dungeon", {}), ("overworld", {"span": [2, 1], "origin": [-1, 0]})])
def test_it_can_be_shared_exported_and_surveyed(tmp_path, recipe, options):
    create_library(tmp_path)
    asked = {"recipe": recipe, "options": options, "seed": 1}
    with client_of(tmp_path) as client:
        level = client.post("generate", json=asked).json()
        share = client.post("shares", json=asked).json()
        assert (share["level"]["rows"], client.get(f"shares/{share['id']}/today").json()) == (
            level["rows"],
            {"same": True},
        )

        def exported(form, **more):
            return client.post("generate", json=asked | {"format": form, **more}).raise_for_status().content

        assert [len(row.split(b",")) for row in exported("csv").splitlines()] == [level["width"]] * level["height"]
        for form in ("png", "gif"):
            width, height = Image.open(BytesIO(exported(form))).size
            assert width / height == pytest.approx(level["width"] / level["height"], rel=0.2)
        for form in ("tmx", "tmj", "ldtk"):
            archive = ZipFile(BytesIO(exported(form, zip=True)))
            (name,) = (name for name in archive.namelist() if name.endswith(form))
            assert level["library"].encode() in archive.read(name)
        assert exported("xp").startswith(b"\x1f\x8b")

        job = client.post("jobs", json={"recipe": recipe, "options": options, "seeds": "1..1", "depth": 1})
        tally = eventually(lambda: client.get(job.headers["location"]).json()["result"], 120)
        assert sum(each["total"] for each in tally["things"].values()) == len(level["things"])
