from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tests.support.dungeons import BARE, caves, dungeon_library, machine
from tests.support.explanations import why_not
from tests.support.libraries import rejections
from tests.support.rules import broken_rules, cells_where, on_or_beside, reachable
from tests.support.studies import finish
from undercroft.analysis.editing.trials import trial
from undercroft.analysis.explaining.explain import explain_cell
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey

ONE = BARE | {"machines": 1, "loops.distance": 60}


def built(document, count=12, **others):
    """Each level that has it, with its record."""
    library = dungeon_library({"machines/it": document} | {f"machines/{name}": each for name, each in others.items()})
    levels = [level for level in caves(library, count, 3, ONE, strict=True) if level["machines"]]
    assert len(levels) > count / 2
    assert [broken_rules(level) for level in levels] == [[]] * len(levels)
    return [(level, level["machines"][0]) for level in levels]


def passable(level):
    return cells_where(level, lambda tile: tile["passable"])


def behind(level, record):
    opened, (x, y) = passable(level), record["entrance"]
    opened[y, x] = False
    labels = ndimage.label(opened)[0]
    return opened & (labels != labels[level["start"][1], level["start"][0]])


def cells_of(record):
    return [feature["cells"] for feature in record["features"]]


def test_each_place_means_what_it_says():
    places = (["doorway"], ["near"], ["far"], ["wall"], ["outside"], ["open"])
    document = machine(
        *({"thing": "coin", "place": place} for place in places),
        {"thing": "gem", "count": 3, "apart": 3},
        size=[20, 90],
    )
    for level, record in built(document):
        (door,), (near,), (far,), (wall,), (outside,), (roomy,), spread = cells_of(record)
        room, entrance = behind(level, record), np.zeros((29, 79), bool)
        entrance[door[1], door[0]] = True
        assert (door, 20 <= room.sum() <= 90) == (record["entrance"], True)
        assert abs(near[0] - door[0]) + abs(near[1] - door[1]) == 1
        steps = next(
            n for n in range(1, 99) if ndimage.binary_dilation(entrance, iterations=n, mask=room)[far[1], far[0]]
        )
        assert (ndimage.binary_dilation(entrance, iterations=steps, mask=room) >= room).all()
        assert (level["rows"][wall[1]][wall[0]], on_or_beside(level, room, wall)) == ("#", True)
        assert (room[near[1], near[0]], room[outside[1], outside[0]]) == (True, False)
        assert passable(level)[roomy[1] - 1 : roomy[1] + 2, roomy[0] - 1 : roomy[0] + 2].all()
        assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) >= 3 for a, b in combinations(spread, 2))


def test_sight_hallways_and_tiles_limit_a_feature():
    features = [
        {"id": name, "share": 100, "minimum": 0, "place": [name], "tile": "moss"}
        for name in ("in-sight", "out-of-sight", "hallway")
    ]
    features.insert(1, {"thing": "gem", "on": "moss", "count": 2})
    seen = [0, 0]
    for level, record in built(machine(*features, size=[20, 120])):
        visible, gems, unseen, hallway = cells_of(record)
        opaque, door = cells_where(level, lambda tile: not tile["transparent"]), np.array(record["entrance"])

        def is_blocked(cell, opaque=opaque, door=door):
            line = np.floor(np.linspace(door, cell, abs(cell - door).max() + 1) + 0.5 + 1e-9).astype(int)
            return any(opaque[y, x] for x, y in line[1:-1])

        assert ([is_blocked(cell) for cell in visible + unseen], all(gem in visible for gem in gems)) == (
            [False] * len(visible) + [True] * len(unseen),
            True,
        )
        opened = passable(level)
        assert all(opened[y, x - 1] == opened[y, x + 1] != opened[y - 1, x] == opened[y + 1, x] for x, y in hallway)
        seen = [seen[0] + len(unseen), seen[1] + len(hallway)]
    assert min(seen) > 0


def test_a_machine_that_misses_its_minimum_leaves_nothing_and_says_why():
    greedy = machine(
        {"tile": "water", "count": 2}, {"thing": "gem"}, {"id": "crowd", "thing": "guard", "count": 90}, site="area"
    )
    library = dungeon_library({"machines/greedy": greedy})
    for without, level in zip(caves(dungeon_library(), 4), caves(library, 4, trace=True), strict=True):
        assert (level["digest"], level["machines"], level["placements"]) == (
            without["digest"],
            [],
            without["placements"],
        )
        (rejected,) = [each for question, each in rejections(level) if question == "machine"]
        assert (rejected["id"], rejected["reason"], "'crowd'" in rejected["detail"]) == ("greedy", "minimum", True)
    snapshot = library._snapshot
    assert why_not(library, "machines/greedy", "cave", level["seed"])["reasons"][0]["code"] == "minimum"
    assert trial(snapshot, "cave", "machines/greedy", 1, range(3)) == {
        "tried": 3,
        "built": 0,
        "failures": [{"reason": rejected["detail"], "count": 3}],
    }
    surveyed = finish(Survey(snapshot, Scope.of(snapshot, "cave", range(4), 1)))["machines"]["greedy"]
    assert (surveyed["total"], surveyed["rejections"]) == (0, {"minimum": 4})


def test_a_key_is_handed_down_a_chain_and_each_lock_really_locks():
    vault = machine({"thing": "gem"}, size=[4, 90], lock={"tile": "door", "thing": "lever", "holders": "cage"})
    cage = machine(
        {"holds_key": True, "place": ["far"]}, size=[4, 90], tags="cage", lock={"thing": "coin", "holders": "camp"}
    )
    camp = machine({"holds_key": True}, site="area", tags="camp")
    for level, _ in built(vault, cage=cage, camp=camp):
        assert [each["id"] for each in level["machines"]] == ["it", "cage", "camp"]
        assert [each["holds_key_to"] for each in level["machines"]] == [None, *(lock["id"] for lock in level["locks"])]
        things = {thing["id"]: thing for thing in level["things"]}
        assert [(things[key]["at"], things[key]["props"]["opens"]) for key in ("lever", "coin")] == [
            (lock["key"], lock["id"]) for lock in level["locks"]
        ]
        lost = level | {"locks": [level["locks"][0], level["locks"][1] | {"key": [0, 0]}]}
        assert not on_or_beside(level, reachable(lost, passable(level)), things["gem"]["at"])


def test_without_a_holder_there_is_no_lock():
    library = dungeon_library({"machines/vault": machine({"thing": "gem"}, lock={})})
    assert [problem.code for problem in library.check()] == ["no-holder", "invisible-key"]
    assert [level["locks"] + level["machines"] for level in caves(library, 3)] == [[]] * 3


def test_a_wandering_path_leaves_one_way_and_its_trigger_names_both_ends():
    features = {"id": "goal", "thing": "gem", "place": ["far"]}, {"id": "gulf", "tile": "chasm", "wander": True}
    trigger = {"on": "reach", "source": "goal", "effect": "open", "target": "gulf", "into": "bridge"}
    document = machine(*features, size=[20, 90], triggers=[trigger])
    for level, record in built(document):
        (goal,), gulf = cells_of(record)
        assert {level["rows"][y][x] for x, y in gulf} == {":"}
        (made,) = level["triggers"]
        assert (made["source"]["things"], made["target"]["cells"]) == ([level["things"][0]["uid"]], gulf)
        ledge = behind(level, record)
        doors = cells_where(level, lambda tile: tile["id"] == "door")
        if not (doors & ledge).any():
            assert not (ledge[1:, 1:] & ledge[:-1, 1:] & ledge[1:, :-1] & ledge[:-1, :-1]).any()
    library = dungeon_library({"machines/it": document})
    traced = library.generate("cave", level["seed"], 3, ONE, trace=True).to_dict()
    assert "feature 'goal'" in explain_cell(library._snapshot, traced, tuple(goal))["reasons"][0]["text"]


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (machine({"thing": "gem", "place": ["near", "far"]}), "bad-value"),
        (machine({"tile": "mos"}), "unknown-tile"),
        (machine({"tile": "moss", "place": ["wall"]}), "bad-value"),
        (machine({"thing": "lever", "opens": True}, lock={}), "bad-feature"),
        (machine({"thing": "gem", "place": ["doorway"]}, site="area"), "bad-feature"),
        (
            machine({"id": "a"}, triggers=[{"on": "use", "source": "a", "effect": "x", "target": "b"}]),
            "unknown-feature",
        ),
    ],
)
def test_an_impossible_machine_is_an_error_and_is_left_out(document, code):
    library = dungeon_library({"machines/it": document})
    assert [problem.code for problem in library.check() if problem.severity == "error"] == [code]
    assert library.generate("cave", 1).skipped == ("machines/it.toml",)


FEATURES = st.fixed_dictionaries(
    {"minimum": st.just(0)},
    optional={
        "thing": st.just("gem"),
        "tile": st.sampled_from(["water", "wall", "moss", "hidden_door"]),
        "share": st.sampled_from([30, 100]),
        "count": st.just([1, 9]),
        "wander": st.just(True),
        "place": st.lists(
            st.sampled_from(["near", "far", "wall", "outside", "inside", "hallway", "doorway"]), max_size=2
        ),
    },
)
KEYS = st.sampled_from([[], [{"holds_key": True, "tile": "water"}], [{"opens": True, "place": ["outside", "wall"]}]])
MACHINES = st.builds(
    lambda features, keys, site, locked: machine(
        *keys, *features, site=site, size=[3, 120], max_per_map=0, lock={} if locked and site != "area" else None
    ),
    st.lists(FEATURES, min_size=1, max_size=4),
    KEYS,
    st.sampled_from(["room", "vestibule", "area"]),
    st.booleans(),
)


@settings(max_examples=150)
@given(st.lists(MACHINES, min_size=3, max_size=6), st.integers(0, 999))
def test_no_machine_can_break_a_rule(machines, seed):
    library = dungeon_library({f"machines/m{n}": each for n, each in enumerate(machines)}, machines=12, usage=100)
    level = library.generate("cave", seed, 5).to_dict()
    assert broken_rules(level) == []
