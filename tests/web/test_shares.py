import re
from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image
from starlette.testclient import TestClient

from tests.support.art import BLOB, VARIANTS, color_of, with_autotiles
from tests.support.clients import client_of
from tests.support.libraries import encounter, write_library
from undercroft.engine import runner
from undercroft.web.app import create_app

pytestmark = pytest.mark.usefixtures("database_url")
LEVEL = {"recipe": "keep", "seed": "7", "options": {"usage": 100}}


def test_a_share_shows_the_old_map_after_edits_and_a_restart(client, folder, database_url):
    level = client.post("generate", json={**LEVEL, "trace": True}).json()
    created = client.post("shares", json={**LEVEL, "step": 9, "fingerprint": level["fingerprint"]})
    share = created.json()
    assert (created.status_code, share["level"], share["step"]) == (201, level, 9)
    assert re.fullmatch("http://localhost/s/[0-9a-f]{32}", share["url"])
    path = f"shares/{share['id']}"
    assert client.get(f"{path}/today").json() == {"same": True}

    write_library(folder, {"encounters/nook": encounter("|g..\n|...", max_per_map=0)})
    with client_of(folder, database_url=database_url) as restarted:
        assert restarted.get(path).json() == share
        today = restarted.get(f"{path}/today?difference=true").json()
        assert (today["same"], today["cells"]) == (False, sorted(thing["at"] for thing in level["things"]))
        assert today["why"] == ["library"]
        assert restarted.post("shares", json={**LEVEL, "fingerprint": level["fingerprint"]}).status_code == 409
        (folder / "library.toml").unlink()
        assert restarted.get(path).json() == share
        assert "library.toml" in restarted.get(f"{path}/today").json()["error"]
        assert restarted.delete(path).status_code == 204
        assert [restarted.get(url).status_code for url in (path, share["url"], f"{share['url']}/picture.png")] == [
            404
        ] * 3


def test_the_same_view_gets_the_same_link_and_says_that_it_is_an_old_one(client):
    first, again, told = (client.post("shares", json=LEVEL | more).json() for more in ({}, {}, {"reuse": True}))
    assert "reused" not in first
    assert again == told == first | {"reused": True}
    for more in ({"step": 1}, {"reuse": False}):
        assert client.post("shares", json=LEVEL | more).json()["id"] != first["id"]


def test_a_share_of_a_draft_pins_that_library(client):
    share = client.post("shares", json={**LEVEL, "drafts": {"encounters/nook": None}}).json()
    again = client.post("generate", json={**LEVEL, "library": share["level"]["library"]}).json()
    assert again["digest"] == share["level"]["digest"] != client.post("generate", json=LEVEL).json()["digest"]
    assert client.post("shares", json={**LEVEL, "step": 999}).json()["code"] == "bad-step"


def test_the_page_unfurls_with_a_picture_of_its_step_and_escapes_the_seed(client):
    pictures = []
    for step in (None, 1):
        page = client.get(client.post("shares", json={**LEVEL, "seed": '"><script>', "step": step}).json()["url"]).text
        assert '"><script>' not in page
        image = re.search('property="og:image" content="(http://localhost/[^"]+)"', page)[1]
        pictures.append(Image.open(BytesIO(client.get(image).content)))
    assert pictures[0].size == (1200, 630)
    assert pictures[0].tobytes() != pictures[1].tobytes()


def test_a_link_points_at_the_copy_that_made_it(folder):
    with TestClient(create_app(folder), base_url="http://localhost:9123", root_path="/maps") as client:
        url = client.post("/maps/api/v1/shares", json=LEVEL).json()["url"]
        assert url.startswith("http://localhost:9123/maps/s/")
        assert '<base href="/maps/">' in client.get(url).text


def test_every_link_is_listed_newest_first_in_pages_though_one_is_revoked_between_them(client):
    made = {client.post("shares", json={**LEVEL, "seed": seed}).json()["id"]: str(seed) for seed in range(5)}
    first = client.get("shares?limit=2").json()
    client.delete(f"shares/{first['items'][-1]['id']}")
    rest = client.get("shares", params={"after": first["next"]}).json()
    listed = first["items"] + rest["items"]
    assert [(each["id"], each["seed"]) for each in listed] == list(reversed(made.items()))
    assert rest["next"] is None


@pytest.mark.parametrize("path", ["shares/%00", "shares/" + "0" * 32, "generate?recipe=keep&library=%00"])
def test_an_odd_id_is_unknown_and_no_fault_of_the_database(client, path):
    assert client.get(path).status_code == 404


def test_a_share_keeps_the_art_that_it_was_made_with(client, folder):
    with_autotiles(folder, {"blob": BLOB})
    share = client.post("shares", json=LEVEL).json()
    picture = client.get(f"{share['url']}/picture.png").content
    with Image.open(BytesIO(picture)) as image:
        assert {color_of(number) for number in VARIANTS} <= {
            color for _, color in image.convert("RGB").getcolors(10**6)
        }
    (folder / "art/tiles.png").unlink()
    assert (client.get(f"shares/{share['id']}").json()["art"], client.get(f"{share['url']}/picture.png").content) == (
        share["art"],
        picture,
    )


@pytest.mark.parametrize("kind", [{}, {"run": True}, {"play": {"persona": "diver"}}], ids=["level", "run", "play"])
def test_a_share_outlives_an_upgrade_that_changes_its_level_and_blames_no_edit(client, folder, monkeypatch, kind):
    def upgraded(library, recipe, seed, *more, generate=runner.generate, **options):
        level = generate(library, recipe, "another", *more, **options)
        return SimpleNamespace(to_dict=lambda: level.to_dict() | {"seed": seed, "engine": 99})

    write_library(folder, {"personas/diver": {"desires": {"haste": 4}}})
    share = client.post("shares", json=LEVEL | kind).json()
    monkeypatch.setattr(runner, "generate", upgraded)
    assert client.get(f"shares/{share['id']}").json() == share
    assert client.get(f"shares/{share['id']}/today").json() == {"same": False, "why": ["engine"]}


def test_a_share_is_compared_with_its_recipe_and_its_forced_files_through_renames(client, folder):
    def rename(ref, new_id):
        assert client.post(f"prefabs/{ref}/rename", json={"id": new_id}).is_success

    first = client.post("shares", json=LEVEL | {"force": {"prefab": "encounters/nook", "quadrant": "hook"}}).json()
    rename("recipes/keep", "fort")
    second = client.post("shares", json=LEVEL | {"recipe": "fort", "run": True}).json()
    for ref, new_id in (("recipes/fort", "castle"), ("encounters/nook", "niche"), ("quadrants/hook", "crook")):
        rename(ref, new_id)
    assert client.post("prefabs/recipes/castle/duplicate", json={"id": "keep"}).is_success
    assert [client.get(f"shares/{each['id']}/today").json() for each in (first, second)] == [{"same": True}] * 2
    (folder / "recipes/castle.toml").unlink()
    assert "no recipe 'fort'" in client.get(f"shares/{second['id']}/today").json()["error"]
