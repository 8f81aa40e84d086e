"""The rows of the table in docs/deployment.md that one request meets. The others have tests of their own."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support.clients import client_of
from undercroft.bundled import STARTER_LIBRARY
from undercroft.store.disk.creation import create_library

MANUAL = (Path(__file__).parents[2] / "docs/deployment.md").read_text(encoding="utf-8")
JSON, TOML = {"Content-Type": "application/json"}, {"Content-Type": "application/toml"}
NEW = "PUT prefabs/encounters/new"
NEW_FLOW = "PUT prefabs/flows/new"
MANIFEST = tomllib.loads((STARTER_LIBRARY / "library.toml").read_text(encoding="utf-8"))
SHEET = {"name": "sheet.txt", "text": ("#." * 25 + "\n") * 41}
ROOM = {"format": 1, "category": "reward", "grid": "..."}
WORLD = {"recipe": "overworld", "seed": 1}
PLAY = {"recipe": "garrison", "persona": "diver"}
ANY_VERSION = {"If-Match": "*"}
FLOOR = {"format": 1, "grid": "."}
PLOT = tomllib.loads((STARTER_LIBRARY / "plots/tithe.toml").read_text(encoding="utf-8"))
MANY = {"op": "add", "thing": "rat", "count": 501}
SEARCH = {"kind": "find", "recipe": "garrison"}


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


def strictly(drafts):
    return {"json": {"recipe": "garrison", "strict": True, "drafts": drafts}}


def crowded(**keys):
    return {"json": {"recipe": "garrison", "seed": 1, "options": {"changes": [MANY | {"count": 500} | keys]}}}


TOWER = {f"tables/t{n}": {"format": 1, "entries": [{"table": f"t{n - 1}"} if n else {}]} for n in range(34)}
DOLLS = {f"pieces/p{n}": {"format": 1, "grid": "P", "legend": {"P": {"piece": f"p{n + 1}"}}} for n in range(9)}
HIVE = ROOM | {"grid": ("P." * 20 + "\n" + "." * 40 + "\n") * 13, "legend": {"P": {"piece": "cell"}}}
SIDE = {"id": "side", "recipe": "caves"}
TARGET = {"persona": "diver", "value": 50}
RING = [{"from": "a", "to": "b"}] * 513
NESTED = {
    f"recipes/r{n}": {"format": 1, "generator": "dungeon", "branches": [{"id": f"b{n}", "recipe": inner}]}
    for n, inner in enumerate(["r1", "r2", "r3", "caves"])
}
HOARD = {"format": 1, "entries": [{"thing": f"u{n}"} for n in range(101)]}
UNIQUES = MANIFEST | {"things": MANIFEST["things"] | {each["thing"]: {"max_per_run": 1} for each in HOARD["entries"]}}
HOARDING = {"depths": 1000, "changes": [{"op": "add", "table": "hoard", "count": 1}]}


def asking(recipe="dungeon", drafts=None, **options):
    return {"json": {"recipe": recipe, "options": options, "drafts": drafts or {}}}


def flow(**keys):
    return {"json": {"format": 1, **keys}}


def grown(**grow):
    return {"json": {"recipe": "mine", "strict": True, "drafts": {"flows/new": {"format": 1, "grow": grow}}}}


def tuning(depths=3, **keys):
    return {"json": {"kind": "tune", "recipe": "dungeon", "options": {"targets": [TARGET], "depths": depths}, **keys}}


CASES = [
    ("Its handoffs", "POST generate", lambda: asking(handoff=[{"recipe": "caves", "depth": 1}] * 65), "64"),
    ("Its handoffs", "POST generate", lambda: asking(branches=[SIDE] * 33), "32"),
    ("Its handoffs", "POST generate", lambda: asking(budgets=[{"prop": "threat", "most": 1}] * 33), "32"),
    ("Its handoffs", "POST generate", lambda: asking(changes=[MANY | {"count": 1}] * 33), "32"),
    ("Its handoffs", "POST generate", lambda: asking(targets=[TARGET] * 33), "32"),
    ("The values of", "POST generate", lambda: asking(usage={"by_depth": [1] * 1001}), "1000"),
    (
        "Branches in a run",
        "POST generate",
        lambda: asking(branches=[SIDE | {"id": name, "depths": 400} for name in "abc"]),
        "1000",
    ),
    ("Branches in a run", "POST generate", lambda: asking(drafts=NESTED, branches=[SIDE | {"recipe": "r0"}]), "4"),
    (
        "Copies of a",
        "PUT library",
        lambda: {"json": {"format": 1, "things": {"a": {"max_per_run": 501}}}, "headers": ANY_VERSION},
        "500",
    ),
    (
        "Places for",
        "POST generate",
        lambda: asking(drafts={"library": UNIQUES, "tables/hoard": HOARD}, **HOARDING),
        "100000",
    ),
    ("Nodes, edges", NEW_FLOW, lambda: flow(nodes=[{"id": "a"}] * 257), "256"),
    ("Nodes, edges", NEW_FLOW, lambda: flow(edges=RING), "512"),
    ("Nodes, edges", NEW_FLOW, lambda: flow(zones=[{"id": "a"}] * 33), "32"),
    ("Nodes, edges", NEW_FLOW, lambda: flow(nodes=[{"id": "a", "rooms": ["a"] * 257}]), "256"),
    ("Rooms and locks", "POST generate", lambda: grown(path=9, branches=50, branch_length=[1, 5]), "256"),
    ("Rooms and locks", "POST generate", lambda: grown(path=40, locks={"by_depth": [1, 33]}), "32"),
    ("The `corridor`", "POST generate", lambda: asking("mine", corridor=[3, 257]), "256"),
    ("The `corridor`", "POST generate", lambda: asking("mine", margin=33), "32"),
    ("Knobs of", "POST jobs", lambda: tuning(knobs=["usage"] * 33), "32"),
    ("Knobs of", "POST jobs", lambda: tuning(101), "100"),
    ("Knobs of", "POST jobs", lambda: tuning(seeds="1..66667"), "200000"),
    ("The name of a release", "POST releases", lambda: {"json": {"name": "a" * 65}}, "64"),
    ("Slices of", "POST import", lambda: {"json": {"files": [SHEET], "slice": "1x1"}}, "2000"),
    ("Nesting of pieces", "POST generate", lambda: strictly(DOLLS), "8"),
    ("Its rectangles", "POST generate", lambda: strictly({"encounters/new": HIVE}), "256"),
    ("Nesting of tables", "POST generate", lambda: strictly(TOWER), "32"),
    ("A request's body", "POST generate", lambda: {"content": b" " * (8 << 20) + b"{}"}, "8 MiB"),
    ("A request's body", "POST generate", lambda: {"content": (b" " * (1 << 20) for _ in range(9))}, "8 MiB"),
    ("A request's body", "POST import", lambda: {"content": b" " * (24 << 20) + b"{}"}, "24 MiB"),
    ("A library file", NEW, lambda: {"content": b"#" * (1 << 20) + b"\nformat = 1", "headers": TOML}, "1 MiB"),
    ("A prefab's grid", "POST generate", lambda: strictly({"encounters/new": ROOM | {"grid": "." * 257}}), "256"),
    (
        "A floor's",
        "PUT prefabs/floors/new",
        lambda: {"json": FLOOR | {"things": [{"thing": "rat", "at": [0, 0]}] * 4097}},
        "4096",
    ),
    (
        "A big thing",
        "PUT library",
        lambda: {"json": {"format": 1, "things": {"a": {"size": [17, 1]}}}, "headers": ANY_VERSION},
        "16",
    ),
    ("A plot's", "PUT prefabs/plots/new", lambda: {"json": PLOT | {"names": [f"n{n}" for n in range(201)]}}, "200"),
    ("Matches of", "POST jobs", lambda: {"json": SEARCH | {"where": "1", "limit": 10_001}}, "10000"),
    ("A recipe's depths", "POST run", lambda: {"json": {"recipe": "garrison", "set": ["depths=1001"]}}, "1000"),
    (
        "Its requirements",
        "POST generate",
        lambda: {"json": WORLD | {"options": {"require": [{"tag": "a"}] * 33}}},
        "32",
    ),
    ("Its requirements", "POST generate", lambda: {"json": WORLD | {"options": {"changes": [MANY]}}}, "500"),
    ("Things placed", "POST generate", lambda: crowded(thing=["rat"] * 101), "50000"),
    ("Characters of their", "POST generate", lambda: crowded(props={"text": "x" * 10_000}), "4000000"),
    ("Nesting of `props`", NEW, lambda: {"json": ROOM | {"legend": {"a": {"thing": "x", "props": nested(10)}}}}, "8"),
    ("A seed", "POST generate", lambda: {"json": WORLD | {"seed": "s" * 201}}, "200"),
    ("A query", "POST jobs", lambda: {"json": SEARCH | {"where": "1" * 2001}}, "2000"),
    ("A query", "POST jobs", lambda: {"json": SEARCH | {"where": "(" * 33 + "1" + ")" * 33}}, "32"),
    ("Seeds in `/levels`", "POST levels", lambda: {"json": WORLD | {"seeds": [1] * 65}}, "64"),
    ("Cells in", "POST levels", lambda: {"json": WORLD | {"seeds": [1] * 64, "set": ["span=[6,6]"]}}, "8000000"),
    ("Cells in", "POST run", lambda: {"json": {"recipe": "garrison", "set": ["depths=1000"]}}, "8000000"),
    ("Cells in", "POST run", lambda: {"json": {"recipe": "garrison", "set": ["depths=800"], "trace": True}}, "2000000"),
    ("Cells played", "POST play", lambda: {"json": PLAY | {"run": True, "set": ["depths=31"]}}, "300000"),
    ("Orders in", "POST play", lambda: {"json": PLAY | {"orders": [{"action": "rest"}] * 201}}, "200"),
    ("Personas in", "POST jobs", lambda: {"json": {"recipe": "garrison", "personas": ["diver"] * 9}}, "8"),
    ("Seeds × depths", "POST jobs", lambda: {"json": {"recipe": "garrison", "seeds": "1..1000001"}}, "10000000"),
    ("A dig site's", "POST generate", lambda: {"json": {"recipe": "dig", "set": ["width=257"]}}, "256"),
    ("An overworld's", "POST generate", lambda: {"json": WORLD | {"set": ["span=[33,1]"]}}, "32"),
    ("An overworld's", "POST generate", lambda: {"json": WORLD | {"set": ["span=[17,16]"]}}, "256"),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    create_library(folder := tmp_path_factory.mktemp("starter"))
    with client_of(folder) as started:
        yield started


@pytest.mark.parametrize(("row", "route", "request_of", "figure"), CASES)
def test_what_passes_a_limit_is_refused_as_the_manual_says(client, row, route, request_of, figure):
    assert_refused(client.request(*route.split(), **{"headers": JSON} | request_of()), row, figure)


def test_a_release_too_many_is_refused_and_the_last_can_still_be_mended(folder):
    with client_of(folder) as client:
        assert client.post("releases", json={"name": "last"}).status_code == 201
        for number in range(999):
            shutil.copy(folder / "releases/last.toml", folder / f"releases/{number}.toml")
        assert_refused(client.post("releases", json={"name": "more"}), "Releases of", "1000")
        assert client.post("releases", json={"name": "last"}).status_code == 200


def assert_refused(reply, row, figure):
    (line,) = (line for line in MANUAL.splitlines() if line.startswith(f"| {row}"))
    assert f"{reply.status_code} `{reply.json().get('code')}`" in line, reply.text[:300]
    assert figure in line.replace(",", "")
    assert figure in reply.json()["detail"].replace(",", "")


@pytest.mark.parametrize("levels", [300, 900, 100_000])
@pytest.mark.parametrize(
    ("route", "frame"),
    [
        ("POST generate", '{"recipe": "garrison", "options": {"usage": @}}'),
        ("POST generate", '{"recipe": "garrison", "strict": true, "drafts": {"tables/x": {"entries": @}}}'),
        ("POST generate", '{"recipe": "garrison", "force": {"prefab": @}}'),
        ("POST generate", '{"recipe": "garrison", "set": ["usage=@"]}'),
        ("POST generate", '{"recipe": @}'),
        (NEW, '{"format": 1, "grid": @}'),
    ],
)
def test_a_deeply_nested_body_is_a_wrong_call(client, route, frame, levels):
    reply = client.request(*route.split(), content=frame.replace("@", "[" * levels + "]" * levels), headers=JSON)
    assert reply.status_code in (400, 422)
