"""Groups a level's things by the named rolls that they share, so that a budget takes each group away as one."""

from collections.abc import Iterator

from undercroft.core.level import Thing
from undercroft.core.space.geometry import Point
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.library.drawings.vary import is_shared

_RollName = tuple[str, str]
"""A placement, and the name of a roll in it."""
_Changes = dict[tuple[Point, int], str]
"""The glyph that a cell became, by the cell and the number of the rule."""


def roll_groups(build: Build[Params]) -> list[list[Thing]]:
    """The level's things in groups. Things that share a roll, directly or through others, are one group."""
    changes = {
        placement: {(cell, rule): after for cell, rule, _, after in roll.changes}
        for placement, (_, roll) in build.stamped.items()
    }
    leaders: dict[_RollName, _RollName] = {}

    def leader_of(name: _RollName) -> _RollName:
        while leaders.setdefault(name, name) != name:
            name = leaders[name]
        return name

    alone, sharing = [], []
    for thing in build.canvas.things:
        names = [(thing.placement, name) for name in _shared_rolls(build, thing, changes.get(thing.placement, {}))]
        for name in names:
            leaders[leader_of(name)] = leader_of(names[0])
        if names:
            sharing.append((names[0], thing))
        else:
            alone.append([thing])
    groups: dict[_RollName, list[Thing]] = {}
    for name, thing in sharing:
        groups.setdefault(leader_of(name), []).append(thing)
    return [*alone, *groups.values()]


def _shared_rolls(build: Build[Params], thing: Thing, changes: _Changes) -> Iterator[str]:
    """The named rolls that had a say in a thing: that of its legend entry, and those of the rules for its cell."""
    if thing.placement not in build.stamped or not thing.uid.startswith(f"{thing.placement}/"):
        return
    prefab, roll = build.stamped[thing.placement]
    if not prefab.box.holds(thing.cell):
        return
    glyph = prefab.drawing.rows[thing.cell[1]][thing.cell[0]]
    names = [prefab.drawing.meanings[roll.glyphs.get(thing.cell, glyph)].entry.roll]
    for index, rule in enumerate(prefab.spec.vary):
        names += [rule.roll] if glyph in rule.glyphs else []
        glyph = changes.get((thing.cell, index), glyph)
    yield from filter(is_shared, names)
