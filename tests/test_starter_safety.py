"""Nothing that the starter draws underground can put a hostile or a trap close to a level's start, for any seed."""

import tomllib
from math import dist

import pytest

from undercroft.bundled import STARTER_LIBRARY
from undercroft.engine.build.loot import ids_given
from undercroft.library.models.schema import Contents
from undercroft.library.palette import Roles

SAFE_DISTANCE = 5


@pytest.fixture
def library(starter):
    return starter._snapshot


def prefabs(library, folder):
    return [library.prefab(source, library.palette(Roles())) for source in library.folder(folder).values()]


def dangers(library, contents):
    """The hostiles and traps that an entry may place at any depth, through any nested table."""
    things = (library.manifest.things[name] for name in ids_given(library, contents))
    return [thing for thing in things if thing.kind in ("hostile", "trap")]


def covered(corners, things):
    """The cells that those things may cover. A big thing is taken as a square, since it may be turned."""
    side = max((max(thing.size) for thing in things), default=0)
    return {(x + across, y + down) for x, y in corners for across in range(side) for down in range(side)}


def dangerous_cells(library, prefab):
    """The cells that hold a hostile or a trap in some roll. Every cell of a slot counts if one of its pieces may."""
    cells = set()
    for glyph, meaning in prefab.drawing.meanings.items():
        if things := dangers(library, meaning.entry):
            cells |= covered(prefab.drawing.cells_that_may_be(glyph), things)
        elif slot := meaning.entry.piece:
            pieces = [each for each in prefabs(library, "pieces") if each.is_called(slot)]
            if any(dangerous_cells(library, each) for each in pieces):
                cells.update(prefab.drawing.cells_that_may_be(glyph))
    return cells


def cells_where(prefab, test):
    return prefab.drawing.bits.cells(prefab.drawing.maybe(test))


def too_close(cells, starts):
    assert starts
    return sorted(cell for cell in cells if any(dist(cell, start) < SAFE_DISTANCE for start in starts))


def test_no_quadrant_has_a_danger_close_to_its_exit(library):
    """Any exit may become the start."""
    found = {}
    for quadrant in prefabs(library, "quadrants"):
        exits = cells_where(quadrant, lambda meaning: meaning.exit)
        # The row above a quadrant and the column to its right belong to its neighbours, which may draw anything.
        beyond = [cell for along in range(quadrant.size) for cell in ((along, -1), (quadrant.size, along))]
        if cells := too_close([*dangerous_cells(library, quadrant), *beyond], exits):
            found[quadrant.id] = cells
    assert found == {}


def test_no_floor_has_a_danger_close_to_its_start(library):
    found = {}
    for floor in prefabs(library, "floors"):
        cells = dangerous_cells(library, floor)
        for loose in floor.spec.things:
            corners = [loose.at] if loose.at else cells_where(floor, lambda each, on=loose.on: on in each.entry.marks)
            cells |= covered(corners, dangers(library, loose))
        if cells := too_close(cells, cells_where(floor, lambda meaning: meaning.entry.start)):
            found[floor.id] = cells
    assert found == {}


def test_dangerous_encounters_keep_away_from_the_start(library):
    """The overworld keeps its sites away by a longer distance of its own."""
    underground = [each for each in prefabs(library, "encounters") if set(each.spec.use) != {"overworld"}]
    dangerous = [each for each in underground if dangerous_cells(library, each)]
    assert dangerous
    assert [each.id for each in dangerous if each.spec.min_from_start < SAFE_DISTANCE] == []


def parts_with_a_distance(part):
    """Each change or budget, however deep in a file, that states its own `min_from_start`."""
    if isinstance(part, dict):
        if "min_from_start" in part:
            yield part
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from parts_with_a_distance(each)


@pytest.mark.parametrize("folder", ["recipes", "events", "plots"])
def test_no_change_or_budget_lets_a_danger_come_closer(library, folder):
    """A `min_from_start` of their own overrules the recipe's `safe_distance`."""
    distances = [
        (path.stem, part["min_from_start"])
        for path in (STARTER_LIBRARY / folder).glob("*.toml")
        for part in parts_with_a_distance(tomllib.loads(path.read_text(encoding="utf-8")))
        if dangers(library, Contents(thing=part.get("thing", []), table=part.get("table")))
    ]
    assert distances
    assert [name for name, distance in distances if distance < SAFE_DISTANCE] == []
