"""An editor sends every half-written state of a file. None may be a server error."""

import random
import shutil
from copy import deepcopy
from fnmatch import fnmatch

import pytest
from starlette.testclient import TestClient

from tests.support.catalogue import FROZEN
from undercroft.store.disk.creation import create_library
from undercroft.web.app import create_app

pytestmark = pytest.mark.slow

ODD_VALUES = [
    0,
    -1,
    1,
    2,
    17,
    250,
    1e9,
    0.5,
    "",
    " ",
    ".",
    "?",
    "wall",
    "exit",
    "loot",
    "keep",
    True,
    [],
    [1, 3],
    [0, 0],
    {},
    [{}],
]
EXTRA_KEYS = ["key", "depth", "weight", "group", "enabled", "tags", "max_per_run", "tile", "lock", "table", "width"]


def mutate(rng, node):
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85:
        mutate(rng, node[key])
    elif key == "grid" and isinstance(node[key], str) and node[key]:
        at = rng.randrange(len(node[key]))
        node[key] = node[key][:at] + rng.choice("#.0DKS?\n ") + node[key][at + 1 :]
    elif rng.random() < 0.2:
        del node[key]
    else:
        spot = rng.choice(EXTRA_KEYS) if isinstance(node, dict) and rng.random() < 0.3 else key
        alike = [value for value in ODD_VALUES if type(value) is type(node[key])]
        node[spot] = deepcopy(rng.choice(alike if alike and rng.random() < 0.7 else ODD_VALUES))


@pytest.mark.parametrize(
    "ref", ["library", "quadrants/q0", "encounters/e1", "tables/loot", "events/damp", "recipes/keep"]
)
def test_no_draft_is_a_server_error(ref, tmp_path):
    rng, well_formed = random.Random(ref), 0
    with TestClient(
        create_app(shutil.copytree(FROZEN, tmp_path / "library")), base_url="http://localhost/api/v1"
    ) as client:
        path = ref if ref == "library" else f"prefabs/{ref}"
        original, text = client.get(path).json(), client.get(f"{path}?format=toml").text
        force = {"prefab": ref} if ref.startswith(("quadrants", "encounters", "events")) else None
        for seed in range(120):
            draft = deepcopy(original)
            for _ in range(rng.randint(1, 2)):
                mutate(rng, draft)
            level = {"recipe": "keep", "seed": seed, "depth": seed % 5 + 1, "drafts": {ref: draft}, "force": force}
            edited = client.post("drafts/convert", json={"ref": ref, "text": text, "data": draft}).json()["text"]
            responses = [
                client.post("generate", json={**level, "trace": True}),
                client.post("explain", json={**level, "cell": [5, 20]}),
                client.post("explain", json={**level, "encounter": "e1"}),
                client.post("routes", json=level),
                client.post("drafts/inspect", json={"ref": ref, "draft": draft, "room": 0}),
                client.post("drafts/links", json={"ref": ref, "draft": draft, "room": 0}),
                client.post("drafts/compare", json={"ref": ref, "before": text, "after": edited}),
            ]
            assert all(response.status_code < 500 for response in responses), draft
            well_formed += responses[0].is_success
    assert well_formed >= 10


@pytest.fixture(scope="module")
def starter_client(tmp_path_factory):
    create_library(folder := tmp_path_factory.mktemp("starter"))
    with TestClient(create_app(folder), base_url="http://localhost/api/v1") as client:
        yield client


@pytest.mark.parametrize(
    ("ref", "recipe", "depth"),
    [
        ("floors/gatehouse", "lair", 7),
        ("pieces/*", "garrison", 3),
        ("plots/tithe", "campaign", 3),
        ("patterns/diamonds", "dig", 2),
        ("personas/diver", "town", 1),
        ("recipes/dig", "dig", 2),
        ("recipes/campaign", "campaign", 2),
    ],
)
def test_nor_is_one_of_a_file_for_whole_runs(starter_client, ref, recipe, depth):
    client = starter_client
    ref = next(each["ref"] for each in client.get("prefabs?limit=5000").json()["items"] if fnmatch(each["ref"], ref))
    rng, well_formed, original = random.Random(ref), 0, client.get(f"prefabs/{ref}").json()
    force = None if ref.startswith(("personas", "recipes")) else {"prefab": ref}
    for seed in range(30):
        draft = deepcopy(original)
        mutate(rng, draft)
        level = {"recipe": recipe, "seed": seed, "depth": depth, "drafts": {ref: draft}, "force": force}
        responses = [
            client.post("generate", json={**level, "trace": True}),
            client.post("explain", json={**level, "cell": [5, 10]}),
            client.post("play", json={**level, "persona": "diver"}),
            client.post("drafts/inspect", json={"ref": ref, "draft": draft}),
        ]
        assert all(response.status_code < 500 for response in responses), draft
        well_formed += responses[2].is_success
    assert well_formed >= 3
