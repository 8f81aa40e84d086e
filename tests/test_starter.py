"""The starter library, and the seed catalogue."""

from collections import Counter
from itertools import combinations
from math import dist

import numpy as np
import pytest

from tests.support import catalogue
from tests.support.branching import levels_by_place
from tests.support.campaigns import broken_promises, is_within, uniques_of
from tests.support.flows import can_be_stranded, joined_areas
from tests.support.libraries import placed
from tests.support.rules import broken_rules, cells_where, replay
from undercroft.library.palette import Roles


def prefabs(starter, folder):
    snapshot = starter._snapshot
    return [snapshot.prefab(source, snapshot.palette(Roles())) for source in snapshot.folder(folder).values()]


def test_check_is_silent(starter):
    assert starter.check() == []


def test_the_quadrants_come_in_sets_and_have_rooms_loops_and_secrets(starter):
    quadrants = prefabs(starter, "quadrants")
    assert (len(quadrants), len({each.spec.set for each in quadrants})) == (56, 8)
    assert len({each.name for each in quadrants}) == 56
    for each in quadrants:
        drawing = each.drawing
        assert each.size == 50
        assert each.spec.notes.lower().startswith(f"{each.spec.set} set:"), each.id
        assert 4 <= len(each.rooms) <= 8
        assert 2 * sum(len(room.links) > 1 for room in each.rooms) >= len(each.rooms)
        assert drawing.maybe(lambda meaning: meaning.hidden), each.id
        assert drawing.varying, each.id
        # A loop goes around something: here, solid ground of more than a pillar's size that the edge does not reach.
        bits = drawing.bits
        inner = bits.rect(each.box.grown(-1))
        islands = [part for part in bits.regions(bits.everything & ~drawing.maybe_open) if not part & ~inner]
        assert max(part.bit_count() for part in islands) >= 12, each.id


def test_no_two_quadrants_are_much_alike(starter):
    masks = {}
    for each in prefabs(starter, "quadrants"):
        masks[each.id] = np.zeros((50, 50), dtype=bool)
        masks[each.id][tuple(np.array(each.drawing.bits.cells(each.drawing.maybe_open)).T[::-1])] = True
    overlaps = [(a & c).sum() / (a | c).sum() for a, b in combinations(masks.values(), 2) for c in (b, b[::-1, ::-1].T)]
    assert max(overlaps) <= 0.7


@pytest.mark.slow
def test_ten_thousand_levels_break_no_rule_and_hold_every_encounter_in_about_the_mix(starter):
    encounters = {each.id: each.spec for each in prefabs(starter, "encounters") if "garrison" in each.spec.use}
    seen, mix, events, holding = Counter(), Counter(), Counter(), Counter()
    for seed in range(1000):
        in_run = Counter()
        for level in starter.run("garrison", seed, strict=True).to_dict()["levels"]:
            assert broken_rules(level, ["installer"]) == [], (seed, level["depth"])
            in_run.update(each["id"] for each in placed(level))
            mix.update(each["category"] for each in placed(level) if not each["required"])
            events.update(event["id"] for event in level["events"])
            things = Counter(thing["id"] for thing in level["things"])
            holding.update([*things, f"{things['installer']} installers"])
        assert all(count <= (encounters[name].max_per_run or count) for name, count in in_run.items())
        seen += in_run
    assert (len(encounters), set(seen), len(events)) == (60, set(encounters), 6)
    wanted = {"fluff": 3, "reward": 40, "risk-reward": 55, "danger": 3}
    assert {name: 100 * count / mix.total() for name, count in mix.items()} == pytest.approx(wanted, abs=5)
    assert (holding["0 installers"], holding["access-terminal"]) == (0, 10_000)
    assert 1000 < holding["2 installers"] < 3000
    assert 8000 < holding["phase-generator"] < 9500
    assert all(
        holding[each] > 200 for each in ("registry-terminal", "loop-hatch", "patrol-terminal", "deserter", "lever")
    )


@pytest.mark.slow
@pytest.mark.parametrize("event", ["cave-in", "evacuation", "infestation", "lockdown", "mutiny", "phase-collapse"])
def test_each_event_does_something_and_keeps_the_rules(starter, event):
    for seed in range(30):
        level = starter.generate("garrison", seed, 5, trace=True, force={"prefab": f"events/{event}"}).to_dict()
        assert broken_rules(level, ["installer"]) == []
        assert replay(level) == (level["rows"], level["things"])
        assert any(
            step["things"] or step["removed"] or step["patches"] for step in level["trace"] if step["step"] == "change"
        )


@pytest.mark.slow
def test_campaigns_keep_their_promises_and_need_their_budgets(starter):
    """`python -m scripts.proof campaign` judges 1,000."""
    whole = [starter.run("campaign", seed, strict=True).to_dict() for seed in range(100)]
    assert [broken_promises(run, uniques_of(starter)) for run in whole] == [[]] * 100
    met = Counter(each["id"] for run in whole for level in levels_by_place(run).values() for each in level["things"])
    assert [met[thing] for thing in uniques_of(starter)] == [100] * 3
    runs = [run["levels"] for run in whole]
    floors = {each["prefab"] for levels in runs for level in levels for each in level["placements"][:1]}
    assert sum(ref.startswith("floors/") for ref in floors) == 6
    outside = [
        not is_within(bare, level["budgets"])
        for seed, levels in enumerate(runs[:10])
        for bare, level in zip(starter.run("campaign", seed, {"budgets": []}).to_dict()["levels"], levels, strict=True)
    ]
    assert sum(outside) >= len(outside) / 5


def test_dungeons_are_inhabited_and_overgrown(starter):
    for seed in range(26):
        level = starter.generate("dungeon", seed, seed + 1).to_dict()
        hostiles = [thing["at"] for thing in level["things"] if thing["kind"] == "hostile"]
        assert sum(any(at in area["cells"] for at in hostiles) for area in level["areas"]) >= 3
        assert cells_where(level, lambda tile: tile["id"] in ("moss", "ferns", "dry_moss", "glowcaps")).sum() > 30


@pytest.mark.parametrize(("name", "locks"), [("priory", 1), ("mine", 1), ("vault", 2), ("waterworks", 1)])
def test_the_flows_keep_the_rules_start_safely_and_are_true_to_their_graphs(starter, name, locks):
    flow = starter._snapshot.source(f"flows/{name}").json_data
    drawn = {frozenset((edge["from"], edge["to"])) for edge in flow.get("edges", ())}
    optional = {node["id"] for node in flow.get("nodes", ()) if "chance" in node}
    for seed in range(4):
        level = starter.generate(name, seed, 3 * seed + 1, strict=True).to_dict()
        assert broken_rules(level, exits=1) == []
        node_of, joined = {area["id"]: area["node"] for area in level["areas"]}, joined_areas(level)
        assert len(joined) == len(node_of), "each has one loop"
        if drawn:
            between_nodes = {ends for pair in joined if len(ends := frozenset(map(node_of.get, pair))) == 2}
            assert between_nodes == {edge for edge in drawn if edge.isdisjoint(optional - {*node_of.values()})}
        own_locks = [lock for lock in level["locks"] if lock["id"].startswith("flow/")]
        assert len(own_locks) == locks and not can_be_stranded(level | {"locks": own_locks})
        dangers = [thing["at"] for thing in level["things"] if thing["kind"] in ("hostile", "trap")]
        assert min(dist(at, level["start"]) for at in dangers) > 5


def test_no_seed_has_changed_unnoticed():
    """Only a corrected fault may change a level. Then raise the generator's engine number, and run scripts/refresh."""
    assert catalogue.current() == catalogue.committed()
