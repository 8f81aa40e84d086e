"""Prefabs inside prefabs."""

import random
from collections import Counter

import pytest

import undercroft
from tests.support.explanations import why_not
from tests.support.libraries import (
    codes,
    encounter,
    grid,
    hook,
    levels,
    make_library,
    manifest,
    placements_of,
    recipe,
    rejections,
    things_of,
)
from tests.support.plays import arena
from tests.support.random_libraries import LEGEND, RULES
from tests.support.rules import broken_rules, replay
from tests.support.runs import tile_at
from tests.support.studies import surveyed
from undercroft.analysis.explaining.explain import explain_cell

HALL = encounter("PP#PP\nPP#PP\n.....", legend={"P": {"piece": "alcove"}}, max_per_map=0)


def piece(drawing, tag="alcove", **keys):
    return {"grid": grid(drawing), "tags": [tag], **keys}


def files(hall=HALL, **pieces):
    return recipe(usage=100) | {"encounters/nook": hall} | {f"pieces/{name}": each for name, each in pieces.items()}


def library_of(hall=HALL, **pieces):
    return make_library(files(hall, **pieces))


def used(made):
    assert [broken_rules(level) for level in made] == [[]] * len(made)
    return Counter(
        each["prefab"].removeprefix("pieces/") for level in made for each in level["placements"] if "parent" in each
    )


def nested(depth):
    """Each piece holds the next, and the last a gem."""
    holders = {f"p{n}": piece("P", f"tag{n}", legend={"P": {"piece": f"tag{n + 1}"}}) for n in range(1, depth)}
    last = {f"p{depth}": piece("G", f"tag{depth}", legend={"G": {"thing": "gem"}})}
    return library_of(encounter("P\n.", legend={"P": {"piece": "tag1"}}), **holders, **last)


def test_a_rectangle_takes_a_piece_of_its_size_by_weight_and_depth():
    library = library_of(
        common=piece("g.\n..", weight=30), rare=piece("*.\n.."), deep=piece(",,\n,,", depth=[4, 5]), long=piece("...")
    )
    counts = used(levels(library, 40))
    assert set(counts) == {"common", "rare"}
    assert counts["common"] / counts.total() == pytest.approx(0.75, abs=0.06)
    assert "deep" in used(levels(library, 5, depth=4))


def test_it_is_a_placement_inside_its_parent_with_its_own_legend_and_rules():
    vary = [{"op": "subst", "glyphs": "?", "into": {"P": 1, ".": 1}}]
    library = library_of(shrine=piece("?,\n,,", legend={"P": {"thing": "gem"}}, vary=vary))
    held = set()
    for level in levels(library, 5, trace=True):
        assert replay(level) == (level["rows"], level["things"])
        parents = {each["id"]: each["rect"] for each in placements_of(level, "encounters/nook")}
        for each in placements_of(level, "pieces/shrine"):
            (x, y, *size), (left, top, width, height) = each["rect"], parents[each["parent"]]
            assert size == [2, 2] and left <= x <= left + width - 2 and top <= y <= top + height - 2
            assert sum(tile_at(level, (x + a, y + b)) == "moss" for a in (0, 1) for b in (0, 1)) == 3
            held.add(tuple(thing["id"] for thing in things_of(level, each["id"])))
    assert held == {(), ("gem",)}


def test_it_is_turned_to_fit_only_if_it_may_be():
    hall = encounter("P.\nP.\nP.", legend={"P": {"piece": "bench"}})
    assert set(used(levels(library_of(hall, bench=piece("g.*")), 5))) == {"bench"}
    fixed = library_of(hall, bench=piece("g.*", turn=False))
    assert (used(levels(fixed, 5)), "no-piece" in codes(fixed, "warning")) == ({}, True)


def test_its_way_in_faces_an_open_cell_of_its_parent():
    hall = encounter("PPP\nPPP\nPPP\n...", legend={"P": {"piece": "cell", "tile": "wall"}})
    made = levels(library_of(hall, cell=piece("#@#\n#g#\n###", legend={"@": {"way_in": True}})), 10)
    assert used(made)["cell"] == sum(len(placements_of(level, "encounters/nook")) for level in made) > 0


def test_one_that_would_break_a_rule_yields_and_the_parent_keeps_its_roll():
    vary = [{"op": "subst", "glyphs": "?", "into": {"g": 1, "*": 1, ".": 1}}]
    hall = encounter("???\nPPP\n...", legend={"P": {"piece": "alcove"}}, vary=vary, max_per_map=0)
    bare, blocked = (
        levels(library_of(hall, **more), 10, trace=True)
        for more in ({}, {"gate": piece("#+#"), "dam": piece("###", weight=999)})
    )
    assert set(used(blocked)) == {"gate"}
    assert ("piece", "dam") in {(question, each["id"]) for question, each in rejections(blocked[0])}
    assert [level["things"] for level in bare] == [level["things"] for level in blocked]


def test_with_no_piece_left_the_rectangle_stays_its_tile():
    hall = encounter("...\nPPP\n...", legend={"P": {"piece": "dam", "tile": "moss"}})
    library = library_of(hall, dam=piece("###"))
    (level,) = levels(library, 1)
    assert (used([level]), "".join(level["rows"]).count(",")) == ({}, 3)
    assert codes(library, "warning").count("no-piece") == 1


def test_no_way_in_or_link_relies_on_a_piece():
    legend = {"P": {"piece": "alcove"}}
    assert codes(library_of(encounter("...\nPPP", legend=legend))) == ["no-way-in"]
    assert codes(make_library({"quadrants/hook": hook({(9, 4): "P"}, legend=legend)})) != []
    assert codes(make_library({"quadrants/hook": hook({(10, 9): "P"}, legend=legend)})) == []


def test_each_placing_of_a_piece_has_its_own_lock():
    hall = encounter("PPP#PPP\nPPP#PPP\n.......", legend={"P": {"piece": "safe", "tile": "wall"}})
    made = levels(library_of(hall, safe=piece("*##\nD#K", legend=LEGEND)), 5)
    assert used(made)["safe"] == sum(len({lock["id"] for lock in level["locks"]}) for level in made) == 10


def test_a_cap_counts_over_the_map():
    library = library_of(relic=piece("*.\n..", max_per_map=1, weight=999), bare=piece("..\n.."))
    assert [used([level])["relic"] for level in levels(library, 5)] == [1] * 5


def test_pieces_nest_eight_deep_and_no_deeper():
    (level,) = levels(nested(8), 1)
    assert (codes(nested(8)), used([level])) == ([], {f"p{n}": 1 for n in range(1, 9)})
    assert [thing["id"] for thing in things_of(level, placements_of(level, "pieces/p8")[0]["id"])] == ["gem"]
    assert codes(nested(9)) == ["too-deep"]


def test_a_circle_is_an_error():
    first, second = (piece("PP\nPP", legend={"P": {"piece": other}}) for other in ("second", "first"))
    problems = [each for each in library_of(first=first, second=second).check() if each.code == "piece-cycle"]
    assert ["first > second > first" in each.message for each in problems] == [True, False]


def test_a_name_that_no_piece_has_is_a_warning_with_advice():
    (problem,) = [each for each in library_of(one=piece("..\n..", "alcoves")).check() if each.code == "unknown-piece"]
    assert (problem.severity, "alcoves" in problem.fix, len(problem.cells)) == ("warning", True, 4)


def test_why_here_leads_to_the_piece_and_then_to_its_parent():
    library = library_of(shrine=piece("g.\n.."))
    level = library.generate("keep", 1, trace=True).to_dict()
    guard = next(thing for thing in level["things"] if thing["id"] == "guard")
    refs = [each.get("ref") for each in explain_cell(library._snapshot, level, tuple(guard["at"]))["reasons"]]
    assert refs.index("pieces/shrine") < refs.index("encounters/nook")


def test_why_not_and_forcing():
    library = library_of(usual=piece("..\n.."), deep=piece("g.\n..", depth=[5, 5]), odd=piece("..."))
    usual, deep, odd = (why_not(library, f"pieces/{name}", "keep", 1) for name in ("usual", "deep", "odd"))
    assert usual["title"].startswith("It is here")
    assert [answer["reasons"][0]["code"] for answer in (deep, odd)] == ["depth", "no-slot"]
    assert used([library.generate("keep", 1, force={"prefab": "pieces/deep"}).to_dict()])["deep"] == 1
    with pytest.raises(undercroft.ContentError, match="rectangle of 3×1"):
        library.generate("keep", 1, force={"prefab": "pieces/odd"})


def test_a_survey_counts_pieces():
    library = library_of(one=piece("g.\n.."), other=piece("*.\n.."))
    counts = used(levels(library, 7)[1:])
    assert {name: each["total"] for name, each in surveyed(library, 6, 1)["pieces"].items()} == counts


def random_piece(rng):
    rows = ["".join(rng.choice("......##g*?+=TSN") for _ in range(3)) for _ in range(2)]
    legend = LEGEND | {"N": {"piece": "crumb"}}
    return piece("\n".join(rows), legend=legend, vary=rng.choice(RULES), max_per_map=rng.choice([0, 0, 1]))


@pytest.mark.slow
@pytest.mark.parametrize("moves", [4, 8])
def test_random_pieces_keep_the_rules_and_an_edit_changes_only_the_levels_that_hold_it(moves):
    seen = Counter()
    for rng in map(random.Random, range(30)):
        legend = {"P": {"piece": "alcove"}, "Q": {"piece": "alcove", "tile": "wall"}}
        hall = encounter("g.QQQ\n.#QQQ\nPPP..\nPPP#.\n.....", legend=legend)
        every = files(hall, **{f"p{n}": random_piece(rng) for n in range(8)}) | manifest(moves=moves)
        every |= {"pieces/post": piece("#", "crumb"), "pieces/coin": piece("*", "crumb")}
        edited = every | {"pieces/p0": rng.choice([None, random_piece(rng)])}
        for before, after in zip(levels(make_library(every), 8), levels(make_library(edited), 8), strict=True):
            seen.update(held := used([before, after]))
            if "p0" not in held:
                assert before | {"library": ""} == after | {"library": ""}
                seen["same"] += 1
    assert min(seen[key] for key in ("p0", "post", "coin", "same")) > 10, seen


def test_the_starter_uses_pieces_in_ten_prefabs_or_more(starter):
    made = [
        starter.generate(name, seed, seed % 10 + 1).to_dict() for name in ("garrison", "dungeon") for seed in range(60)
    ]
    holders = {
        each["prefab"]
        for level in made
        for each in level["placements"]
        if any(other.get("parent") == each["id"] for other in level["placements"])
    }
    assert len({ref for ref in holders if not ref.startswith("pieces/")}) >= 10


def dolls_floor(rectangles):
    """Each rectangle takes a chain of eight pieces, with a coin in the innermost."""
    row = "P." * (rectangles // 3)
    dolls = {f"pieces/p{n}": {"grid": "P", "legend": {"P": {"piece": f"p{n + 1}"}}} for n in range(7)}
    dolls["pieces/p7"] = {"grid": "$", "legend": {"$": {"thing": "coin"}}}
    rows = ["@" + "." * len(row), *[f".{row}", "." * (len(row) + 1)] * 3, "0" + "." * len(row)]
    return arena("\n".join(rows), {"P": {"piece": "p0"}}, dolls)


def test_a_placement_with_too_many_pieces_is_refused_and_never_cut():
    with pytest.raises(undercroft.ContentError, match="floors/arena takes more than the 1,024 pieces") as caught:
        dolls_floor(129).generate("keep", 1)
    assert caught.value.code == "too-many-pieces"


def test_check_names_the_limit_on_pieces_and_blames_no_rule(monkeypatch):
    monkeypatch.setattr("undercroft.library.kinds.pieces.assembly.MAX_PIECES", 24)
    assert len(dolls_floor(3).generate("keep", 1).to_dict()["things"]) == 3
    found = [each for each in dolls_floor(6).check() if each.code in ("seeds-fail", "never-placed")]
    assert [each.code for each in found] == ["seeds-fail"]
    assert "pieces that one placement may hold" in found[0].message
    assert found[0].message.startswith("3 of 3 sample levels fail.")
