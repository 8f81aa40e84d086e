"""Puts a rolled prefab into the level: tiles, things, locks and sealed pockets."""

from typing import Any

from undercroft.core.chance import Chance
from undercroft.core.geometry import Point, Pose
from undercroft.core.level import Lock, Placement, Props, Thing
from undercroft.core.trace import Decision
from undercroft.generators.build import Build
from undercroft.generators.loot import Draw
from undercroft.library.prefab import Prefab, Roll
from undercroft.library.schema import LegendEntry
from undercroft.library.vary import cell_key, is_shared


def stamp(build: Build[Any], placement: Placement, prefab: Prefab, roll: Roll, pose: Pose) -> list[Decision]:
    """Returns the rolls that were made, if the level is being traced."""
    canvas, drawing, bits = build.canvas, prefab.drawing, prefab.drawing.bits
    canvas.paint(pose.target, pose.array(drawing.tiles(roll.glyphs)))
    canvas.placements.append(placement)
    build.caps.add(prefab)
    layers = roll.verdict.layers
    if roll.verdict.sealed:
        canvas.sealed += [pose.point(*cell) for cell in bits.cells(roll.verdict.sealed)]
    for name, cells in layers.locks.items():
        key = pose.point(*bits.cells(layers.keys[name])[0])
        canvas.locks.append(Lock(f"{placement.id}/{name}", [pose.point(*c) for c in bits.cells(cells)], key))

    decisions = _vary_decisions(prefab, roll, pose) if build.tracing else []
    legend_chance = roll.dice.chance.about("legend")
    meanings = drawing.meanings
    rolled = [(cell, glyph) for cell, glyph in roll.glyphs.items() if meanings[glyph].places]
    for cell, glyph in drawing.fixed_things + rolled:
        entry = meanings[glyph].entry
        at = pose.point(*cell)
        things, props = entry.thing, entry.props
        if entry.table or entry.chance < 100:
            chance = _chance_for(entry, glyph, cell, roll, legend_chance)
            draw = _draw(build, entry, chance)
            things, props = list(draw.things), {**draw.props, **props} if draw.props else props
            if build.tracing:
                decisions.append(_legend_decision(entry, glyph, chance, draw, at))
        for number, thing_id in enumerate(things, 1):
            uid = f"{placement.id}/{cell[0]},{cell[1]}{f'#{number}' if number > 1 else ''}"
            spec = build.palette.thing(thing_id)
            turned = _turned({**spec.props, **props} if props else spec.props, pose)
            canvas.things.append(
                Thing(uid, thing_id, spec.kind, spec.glyph, spec.color, at, turned, placement.id, cell)
            )
    return build.loot.shape_decisions() + decisions if build.tracing else decisions


def _chance_for(entry: LegendEntry, glyph: str, cell: Point, roll: Roll, legend: Chance) -> Chance:
    if is_shared(entry.roll):
        return roll.dice.shared(entry.roll)
    return legend.about(cell_key(cell) if entry.roll == "cell" else glyph)


def _draw(build: Build[Any], entry: LegendEntry, chance: Chance) -> Draw:
    if chance.unit() * 100 >= entry.chance:
        return Draw((), {}, ())
    if entry.table:
        return build.loot.draw(entry.table, entry.depth_bonus, chance)
    return Draw(entry.thing, {}, ())


def _turned(props: Props, pose: Pose) -> Props:
    return {**props, "facing": pose.side(props["facing"])} if "facing" in props else props


def _roll_note(roll: str) -> str:
    return f" (shared roll '{roll}')" if is_shared(roll) else ""


def _vary_decisions(prefab: Prefab, roll: Roll, pose: Pose) -> list[Decision]:
    rules = [f"rule {n}, {rule.op}{_roll_note(rule.roll)}" for n, rule in enumerate(prefab.spec.vary, 1)]
    return [
        Decision("vary", after, f"{rules[rule]}: '{before}' became '{after}'", (), pose.point(*cell))
        for cell, rule, before, after in roll.changes
    ]


def _legend_decision(entry: LegendEntry, glyph: str, chance: Chance, draw: Draw, at: Point) -> Decision:
    notes = [f"table {table_id} at depth {depth}" for table_id, depth in draw.path]
    if entry.chance < 100:
        notes.insert(0, f"rolled {int(chance.unit() * 1000) / 10}, needs under {entry.chance:g}")
    detail = f"legend '{glyph}'{_roll_note(entry.roll)}: {', then '.join(notes)}"
    return Decision("thing", " + ".join(draw.things) or None, detail, (), at)
