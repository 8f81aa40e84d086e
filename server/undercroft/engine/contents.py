"""Puts a rolled prefab into the level: tiles, things, locks and sealed pockets."""

from collections.abc import Sequence

from undercroft.core.chance import Chance
from undercroft.core.geometry import Point, Pose
from undercroft.core.level import Lock, Placement, Species, numbered
from undercroft.core.trace import Decision
from undercroft.engine.build import Build
from undercroft.engine.loot import Path
from undercroft.engine.params import Params
from undercroft.library.drawings.prefab import Prefab, Roll
from undercroft.library.drawings.vary import is_shared
from undercroft.library.schema import LegendEntry


def stamp(
    build: Build[Params], placement: Placement, prefab: Prefab, roll: Roll, pose: Pose, *, over: bool = False
) -> list[Decision]:
    """Paint a prefab, and return its rolls if the level is being traced. With `over`, its earth is left unpainted."""
    canvas, drawing, bits = build.canvas, prefab.drawing, prefab.drawing.bits
    tiles = pose.array(drawing.tiles(roll.glyphs))
    if over:
        canvas.paint_where(pose.target, tiles != build.palette.earth, tiles)
    else:
        canvas.paint(pose.target, tiles)
    canvas.placements.append(placement)
    build.caps.add(prefab)
    build.stamped[placement.id] = prefab, roll
    layers = roll.verdict.layers
    if roll.verdict.sealed:
        canvas.sealed += [pose.point(*cell) for cell in bits.cells(roll.verdict.sealed)]
    for name, cells in layers.locks.items():
        key = pose.point(*bits.cells(layers.keys[name])[0])
        canvas.locks.append(Lock(f"{placement.id}/{name}", [pose.point(*c) for c in bits.cells(cells)], key))

    if not build.tracing:
        _place_things(build, placement.id, prefab, roll, pose, None)
        return []
    decisions = _vary_decisions(prefab, roll, pose)
    _place_things(build, placement.id, prefab, roll, pose, decisions)
    return build.loot.shape_decisions() + decisions


def _place_things(
    build: Build[Params], placement_id: str, prefab: Prefab, roll: Roll, pose: Pose, log: list[Decision] | None
) -> None:
    meanings, place, legend_chance = prefab.drawing.meanings, build.canvas.place, roll.dice.chance
    rolled = [(cell, glyph) for cell, glyph in roll.glyphs.items() if meanings[glyph].places]
    for cell, glyph in prefab.drawing.fixed_things + rolled:
        meaning = meanings[glyph]
        entry, things = meaning.entry, meaning.things
        x, y = cell
        if entry.table or entry.chance < 100:
            if is_shared(entry.roll):
                chance = roll.dice.shared(entry.roll)
            else:
                chance = legend_chance.about(cell if entry.roll == "cell" else glyph)
            path: Path = ()
            if entry.chance < 100 and chance.unit() * 100 >= entry.chance:
                things = ()
            elif entry.table:
                things, path = build.loot.draw(entry, chance)
            if log is not None:
                log.append(_legend_decision(entry, glyph, chance, things, path, pose.point(x, y)))
        for number, species in enumerate(things, 1):
            if "facing" in species.props:
                species = species.facing(pose.side(species.props["facing"]))
            place(numbered(f"{placement_id}/{x},{y}", number), species, pose.point(x, y), placement_id, cell)


def _roll_note(roll: str) -> str:
    return f" (shared roll '{roll}')" if is_shared(roll) else ""


def _vary_decisions(prefab: Prefab, roll: Roll, pose: Pose) -> list[Decision]:
    rules = [f"rule {n}, {rule.op}{_roll_note(rule.roll)}" for n, rule in enumerate(prefab.spec.vary, 1)]
    return [
        Decision("vary", after, f"{rules[rule]}: '{before}' became '{after}'", (), pose.point(*cell))
        for cell, rule, before, after in roll.changes
    ]


def _legend_decision(
    entry: LegendEntry, glyph: str, chance: Chance, things: Sequence[Species], path: Path, at: Point
) -> Decision:
    notes = [f"table {table_id} at depth {depth}" for table_id, depth in path]
    if entry.chance < 100:
        notes.insert(0, f"rolled {int(chance.unit() * 1000) / 10}, needs under {entry.chance:g}")
    detail = f"legend '{glyph}'{_roll_note(entry.roll)}: {', then '.join(notes)}"
    return Decision("thing", " + ".join(thing.id for thing in things) or None, detail, (), at)
