"""Dig sites, judged from their levels' JSON."""

from collections import Counter
from itertools import pairwise
from statistics import correlation

import numpy as np
import pytest

import undercroft
from tests.support.libraries import with_moves
from tests.support.rules import broken_rules, replay
from undercroft.engine.build.loot import shaped_weights

BARE = {"usage": 0, "pips": {}}


def site(library, seed, **options):
    return library.run("dig", seed, options).to_dict()["levels"]


def ranks_of(level):
    """From 0, with -1 for whatever is no element."""
    elements = list(level["planet"]["elements"])
    by_glyph = {glyph: elements.index(t["id"]) if t["id"] in elements else -1 for glyph, t in level["tiles"].items()}
    return np.array([[by_glyph[glyph] for glyph in row] for row in level["rows"]])


def lone_share(ranks):
    around = np.pad(ranks, 1, constant_values=-2)
    sides = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    return ((ranks >= 0) & ~np.any([side == ranks for side in sides], axis=0)).sum() / (ranks >= 0).sum()


def pips_of(levels, variety):
    return [
        (level, thing)
        for level in levels
        for thing in level["things"]
        if thing["source"]["placement"] == "pips" and thing["props"]["variety"] == variety
    ]


def problems_of(library, drafts):
    return {(each.file, each.code) for each in library.with_drafts(drafts).check(sample=False)}


@pytest.fixture(scope="module")
def sites(starter):
    return [site(starter, seed) for seed in range(30)]


def test_every_level_keeps_the_rules_and_its_ends_line_up(sites):
    for levels in sites:
        assert [broken_rules(level) for level in levels] == [[]] * 10
        assert {(level["width"], level["height"]) for level in levels} == {(24, 40)}
        for above, below in pairwise(levels):
            assert (above["exits"], below["start"][1]) == ([[below["start"][0], 39]], 0)
        (x, y), first = levels[0]["start"], levels[0]
        assert [first["tiles"][first["rows"][row][x]]["id"] == "sky" for row in (0, y, y + 1)] == [True, True, False]


def test_a_planet_is_shared_by_its_sites_and_depths_and_is_the_mix_of_its_elements(starter, sites):
    planets = [levels[0]["planet"] for levels in sites]
    assert len({planet["shape"] for planet in planets}) == 4
    assert {planet["kind"] for planet in planets} == {"moon", "planet", "heavy world"}
    for levels, planet in zip(sites, planets, strict=True):
        assert all(level["planet"] == planet for level in levels)
        weights = shaped_weights(planet["shape"], 7)
        assert list(planet["elements"].values()) == [weight / sum(weights) for weight in weights]
        colors = {tile["id"]: bytes.fromhex(tile["color"][1:]) for tile in levels[0]["tiles"].values()}
        mix = sum(share * np.array(list(colors[name])) for name, share in planet["elements"].items())
        assert list(bytes.fromhex(planet["color"][1:])) == pytest.approx(mix, abs=0.51)
    other = starter.generate("dig", 0, 3, {"site": 7}).to_dict()
    assert other["planet"] == planets[0]
    assert (ranks_of(other) == ranks_of(sites[0][2])).mean() < 0.6
    assert len({tuple(t["at"]) for t in other["things"]} & {tuple(t["at"]) for t in sites[0][2]["things"]}) < 5


@pytest.mark.parametrize(
    "options",
    [{}, {"chaos": 0, "cover": 100}, {"chaos": 100, "cover": 100}, {"cover": 0}, {"width": 8}, {"depths": 1}],
    ids=str,
)
def test_few_cells_are_alone_and_a_site_keeps_its_shares(starter, options):
    for seed in range(8):
        levels = site(starter, seed, **options)
        ranks = [ranks_of(level) for level in levels]
        assert max(map(lone_share, ranks)) < 0.05
        counts = np.bincount(np.concatenate([each[each >= 0] for each in ranks]), minlength=7)
        assert counts / counts.sum() == pytest.approx(list(levels[0]["planet"]["elements"].values()), abs=0.05)


def test_a_seam_is_like_any_other_pair_of_rows_and_patterns_cross_it(starter):
    across, within, crossing = [], [], 0
    for seed in range(20):
        for above, below in pairwise(site(starter, seed, **BARE)):
            upper, lower = ranks_of(above), ranks_of(below)
            across.append((upper[-1] == lower[0]).mean())
            within += [(upper[-2] == upper[-3]).mean(), (lower[1] == lower[2]).mean()]
            for pattern in (each for each in above["patterns"] if each["rect"][1] + each["rect"][3] > 40):
                x, y, width, height = pattern["rect"]
                assert pattern | {"rect": [x, y - 40, width, height]} in below["patterns"]
                crossing += y < 40
    assert np.mean(across) == pytest.approx(np.mean(within), abs=0.03)
    assert crossing > 60


def test_a_drawing_is_laid_as_drawn_across_a_seam_in_any_order(starter):
    grid = "2222\n22  \n22 33\n22 33\n22\n22\n2222\n2222"
    drafts = {"patterns/sign": {"format": 1, "form": "drawing", "grid": grid, "mirror": False, "weight": 10**6}}
    drawn = np.array([[int(glyph.strip() or 0) for glyph in row.ljust(5)] for row in grid.split("\n")])
    crossed = 0
    for seed in range(12):
        below, above = (starter.with_drafts(drafts).generate("dig", seed, depth, BARE).to_dict() for depth in (3, 2))
        column = np.vstack([ranks_of(above), ranks_of(below)])
        for x, y, width, height in (each["rect"] for each in above["patterns"] if each["id"] == "sign"):
            if 32 < y < 40:
                laid = column[y : y + height, x : x + width]
                kinds = [set(laid[drawn == rank].tolist()) - {-1} for rank in (2, 3)]
                assert [len(each) for each in kinds] == [1, 1]
                assert kinds[0] != kinds[1]
                crossed += 1
    assert crossed >= 4


def test_chaos_breaks_up_level_beds(starter):
    def changes_along_rows(chaos):
        ranks = [
            ranks_of(starter.generate("dig", seed, 2, {"chaos": chaos, "cover": 0}).to_dict()) for seed in range(8)
        ]
        return np.mean([(each[:, 1:] != each[:, :-1]).mean() for each in ranks])

    order, middle, chaos = map(changes_along_rows, (0, 50, 100))
    assert 1.3 * order < middle < chaos / 1.3


def test_hardness_goes_by_row_and_density_alone(starter, sites):
    for levels in sites:
        column = np.vstack([level["layers"]["hardness"] for level in levels])
        assert (np.diff(column, axis=0) >= 0).all()
        assert (column[10:] == column[10:, :1]).all()
        assert column[-1, 0] == pytest.approx(1 + 2 * levels[0]["planet"]["density"] * 394 / 40, abs=1.1)
    far = starter.generate("dig", 1, 1000, {"depths": 1000, "density": [1, 1]}).to_dict()
    assert (far["layers"]["hardness"][5][0], broken_rules(far)) == (1999, [])
    softer = starter.generate("dig", 0, 5, {"hardening": 1})
    assert (softer.digest, softer.fingerprint != sites[0][4]["fingerprint"]) == (sites[0][4]["digest"], True)


def test_metal_pips_grow_richer_with_depth_and_density_in_any_element(sites):
    def reward(levels):
        return sum(pip["props"]["reward"] for _, pip in pips_of(levels, "metal"))

    by_depth = [reward([levels[depth] for levels in sites]) for depth in (0, 3, 6, 9)]
    assert by_depth == sorted(by_depth)
    assert correlation([levels[0]["planet"]["density"] for levels in sites], list(map(reward, sites))) > 0.9
    levels = [level for each in sites for level in each]
    grids = {id(level): ranks_of(level) for level in levels}
    under = Counter(grids[id(level)][pip["at"][1], pip["at"][0]] for level, pip in pips_of(levels, "metal"))
    cells = np.bincount(np.concatenate([grid[grid >= 0] for grid in grids.values()]))
    assert [under[rank] / under.total() for rank in range(7)] == pytest.approx(cells / cells.sum(), abs=0.02)


def test_a_special_pip_is_rare_and_its_own_tile_has_three_times_the_weight(starter, sites):
    assert 0.15 < len(pips_of([level for each in sites for level in each], "special")) / (300 * 9.6) < 0.35
    levels = [starter.generate("dig", seed, 2, {"pips.rarity": 60}).to_dict() for seed in range(10)]
    own = [
        pip["props"]["element"] == level["tiles"][level["rows"][pip["at"][1]][pip["at"][0]]]["id"]
        for level, pip in pips_of(levels, "special")
    ]
    assert np.mean(own) == pytest.approx(3 / 9, abs=0.025)


def test_every_find_and_pattern_appears_within_its_depths_and_none_is_turned(starter, sites):
    placed = [(level["depth"], each) for levels in sites for level in levels for each in level["placements"]]
    assert {each["turns"] for _, each in placed} == {0}
    files = starter._snapshot.sources
    wanted = {ref for ref in files if ref.startswith(("patterns/", "encounters/buried-"))}
    assert {each["prefab"] for _, each in placed} == wanted
    assert all(depth >= (files[each["prefab"]].parsed.model.depth or [1])[0] for depth, each in placed)


@pytest.mark.parametrize("moves", [4, 8])
def test_encounters_drawn_for_walls_of_earth_keep_the_rules_when_buried(starter, moves):
    sources = starter._snapshot.folder("encounters").values()
    drafts = {
        each.ref: each.parsed.data | {"use": ["garrison", "dig"]} for each in sources if "use" not in each.parsed.data
    }
    library, locked = with_moves(starter, moves).with_drafts(drafts), 0
    for seed in range(60):
        level = library.generate("dig", seed, seed % 10 + 1, {"usage": 100}, trace=True).to_dict()
        assert broken_rules(level) == []
        assert replay(level) == (level["rows"], level["things"])
        locked += bool(level["locks"] or level["sealed"])
    assert locked


def test_an_edit_to_a_pattern_changes_only_levels_that_list_it(starter, sites):
    edited = starter.with_drafts({"patterns/chevrons": {"format": 1, "form": "zigzag", "ranks": [3, 2]}})
    changed = 0
    for levels in sites[:10]:
        for before, after in zip(levels, site(edited, levels[0]["seed"]), strict=True):
            is_listed = "chevrons" in {each["id"] for each in before["patterns"] + after["patterns"]}
            assert is_listed or before["fingerprint"] == after["fingerprint"]
            changed += before["fingerprint"] != after["fingerprint"]
    assert 0 < changed < 60


def test_diggable_shows_and_counts_only_in_a_dug_level(starter, sites):
    assert {tile["id"] for tile in sites[0][0]["tiles"].values() if tile["diggable"]} == {
        *sites[0][0]["planet"]["elements"]
    }
    manifest = starter._snapshot.source("library").parsed.data
    tiles = manifest["tiles"] | {"wall": manifest["tiles"]["wall"] | {"diggable": True}}
    before, after = (
        each.generate("garrison", 1).to_dict()
        for each in (starter, starter.with_drafts({"library": manifest | {"tiles": tiles}}))
    )
    assert (before["tiles"], before["fingerprint"]) == (after["tiles"], after["fingerprint"])
    assert not any("diggable" in tile for tile in after["tiles"].values())


def test_a_required_find_is_there_and_changes_and_stairs_work(starter):
    options = {
        "require": [{"encounter": "buried-shrine", "depth": 4}, {"encounter": "buried-grotto", "once": True}],
        "stairs": {"last": False},
        "changes": [{"op": "retile", "tiles": "floor", "into": "ochre", "count": 3}],
    }
    for seed in range(6):
        levels = site(starter, seed, **options)
        assert broken_rules(levels[3], ["buried-shrine"]) == []
        assert (
            sum(each["prefab"] == "encounters/buried-grotto" for level in levels for each in level["placements"]) == 1
        )
        assert levels[-1]["exits"] == []


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        ({"form": "drawing", "grid": "22\n2#"}, "unknown-glyph"),
        ({"form": "drawing"}, "empty-grid"),
        ({"form": "drawing", "grid": "22\n" * 25}, "too-large"),
        ({"form": "drawing", "grid": "22 3"}, "lone-cells"),
        ({"form": "strata", "rows": 30}, "too-large"),
        ({"form": "strata", "ranks": [0]}, "empty-pattern"),
        ({"form": "storm", "count": 5}, "idle-key"),
        ({"form": "veins", "depth": [11, 12]}, "never-drawn"),
    ],
)
def test_check_tells_what_is_wrong_with_a_pattern(starter, pattern, code):
    assert ("patterns/odd.toml", code) in problems_of(starter, {"patterns/odd": {"format": 1} | pattern})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"elements": ["wall"]}, "cannot be dug"),
        ({"elements": ["ocher"]}, "Did you mean 'ochre'"),
        ({"density": [2, 1]}, "least, most"),
        ({"pips.metals": "metal"}, "Did you mean 'metals'"),
        ({"site": -1}, "site"),
    ],
)
def test_a_bad_option_is_refused_by_name(starter, options, words):
    with pytest.raises(undercroft.RequestError, match=words):
        starter.generate("dig", 1, options=options)


def test_any_pattern_that_check_admits_makes_sound_levels(starter):
    chance = np.random.default_rng(1)
    for number in range(120):
        low = int(chance.integers(1, 25))
        pattern = {
            "format": 1,
            "form": ("strata", "zigzag", "veins", "storm")[number % 4],
            "ranks": [int(chance.integers(1, 10)), *chance.integers(0, 10, number % 5).tolist()],
            "rows": [low, int(chance.integers(low, 25))],
            "thickness": int(chance.choice([1, 2, 5, 500])),
            "count": int(chance.choice([1, 3, 40, 500])),
            "slope": float(chance.choice([0, -4, 0.3, 4])),
            "weight": 10**6,
        }
        elements = ["ochre", "chalk", "cobalt"][: number % 4]
        options = {"width": int(chance.choice([8, 24, 61])), "chaos": number % 3 * 50, "elements": elements}
        level = (
            starter.with_drafts({"patterns/odd": pattern}).generate("dig", number, number % 10 + 1, options).to_dict()
        )
        assert (broken_rules(level), lone_share(ranks_of(level)) < 0.05) == ([], True), pattern
