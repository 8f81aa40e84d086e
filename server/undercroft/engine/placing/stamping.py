"""Puts a rolled prefab into the level: tiles, things, locks and sealed pockets."""

from collections.abc import Sequence
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.level import SMALL, Placement, Species, numbered
from undercroft.core.space.geometry import Point, Pose, Rect
from undercroft.core.space.grid import Grid
from undercroft.core.trace import Decision
from undercroft.engine.build.level_build import Build
from undercroft.engine.build.loot import Path
from undercroft.engine.placing.doors import add_lock
from undercroft.engine.placing.floor_space import FloorSpace
from undercroft.engine.placing.pieces import assemble
from undercroft.engine.recipe.params import Params
from undercroft.library.drawings.prefab import Prefab, Roll
from undercroft.library.drawings.soundness import Verdict
from undercroft.library.drawings.vary import is_shared
from undercroft.library.kinds.pieces.assembly import PlacedPiece
from undercroft.library.models.schema import LegendEntry


class Stamped(NamedTuple):
    decisions: list[Decision]
    """The rolls that were made for it. The list is empty unless the level is being traced."""
    tiles: Grid
    """Its tiles and those of its pieces, turned as they lie in the level."""
    verdict: Verdict
    """The verdict on the roll together with its pieces."""


def stamp(build: Build[Params], name: str, prefab: Prefab, roll: Roll, pose: Pose, *, over: bool = False) -> Stamped:
    """Paints a prefab and its pieces as the placement `name`. With `over`, its earth is left unpainted."""
    canvas, bits, placement = build.canvas, prefab.drawing.bits, _placement(name, prefab, pose)
    verdict, tiles = roll.verdict, prefab.drawing.tiles(roll.glyphs)
    placed_pieces: list[PlacedPiece] = []
    drawn: list[Decision] = []
    if verdict.layers.slots:
        assembly, drawn = assemble(build, prefab, roll, pose)
        verdict, tiles, placed_pieces = assembly.verdict, assembly.tiles(), assembly.placed_pieces
    tiles = pose.array(tiles)
    if over:
        canvas.paint_where(pose.target, tiles != build.palette.earth, tiles)
    else:
        canvas.paint(pose.target, tiles)
    build.caps.add(prefab)
    if verdict.sealed:
        canvas.sealed += [pose.point(*cell) for cell in bits.cells(verdict.sealed)]
    for lock, cells in verdict.layers.locks.items():
        key = pose.point(*bits.cells(verdict.layers.keys[lock])[0])
        add_lock(canvas, f"{name}/{lock}", [pose.point(*cell) for cell in bits.cells(cells)], key)

    decisions = _furnish(build, placement, prefab, roll, pose) + drawn
    for placed in placed_pieces:
        landed, holder = placed.pose.then(pose), placed.slot.holder
        own = _placement(name + placed.slot.path, placed.piece, landed, name + (holder.slot.path if holder else ""))
        build.protection.outermost[own.id] = name
        decisions = [each for each in decisions if not _is_covered(each, own)]
        decisions += _furnish(build, own, placed.piece, placed.roll, landed)
    return Stamped(build.loot.shape_decisions() + decisions if build.tracing else [], tiles, verdict)


def _placement(name: str, prefab: Prefab, pose: Pose, parent: str | None = None) -> Placement:
    # A placement lists the turns that `Prefab.pose` takes, without those that it adds to mirror a drawing.
    turns = (pose.turns - prefab.TURNS_TO_MIRROR) % 4 if pose.mirrored else pose.turns
    return Placement(name, prefab.ref, pose.target, turns, pose.mirrored, prefab.box[:2], parent)


def _is_covered(decision: Decision, piece: Placement) -> bool:
    """Says whether a decision is a parent's roll for a cell that this piece has since covered."""
    return decision.question == "vary" and decision.at is not None and piece.rect.holds(decision.at)


def _furnish(build: Build[Params], placement: Placement, prefab: Prefab, roll: Roll, pose: Pose) -> list[Decision]:
    """Adds the placement and its things to the level, and returns its rolls if the level is being traced."""
    build.canvas.placements.append(placement)
    name = placement.id
    build.stamped[name] = prefab, roll
    log = _vary_decisions(prefab, roll, pose) if build.tracing else None
    meanings, place, legend_chance = prefab.drawing.meanings, build.canvas.place, roll.dice.chance
    rolled = [(cell, glyph) for cell, glyph in roll.glyphs.items() if meanings[glyph].places]
    has_rules = build.loot.has_rules_for(prefab)
    floor_space = FloorSpace(prefab, roll) if build.palette.has_big_things else None
    for cell, glyph in prefab.drawing.fixed_things + rolled:
        meaning = meanings[glyph]
        entry, things, is_rolled = meaning.entry, meaning.things, meaning.is_rolled
        x, y = cell
        path: Path = ()
        if is_rolled:
            if is_shared(entry.roll):
                chance = roll.dice.shared(entry.roll)
            else:
                chance = legend_chance.about(cell if entry.roll == "cell" else glyph)
            if entry.chance < 100 and chance.unit() * 100 >= entry.chance:
                things = ()
            elif entry.table and floor_space:
                things, path = floor_space.draw(build.loot, entry, chance, cell, name, is_turned=entry.turned)
            elif entry.table:
                things, path = build.loot.draw(entry, chance, name)
            if log is not None:
                log.append(_legend_decision(entry, glyph, chance, things, path, pose.point(x, y)))
        if has_rules:
            at, is_key = pose.point(x, y), bool(entry.opens)
            things = build.loot.keep((things, path), name, prefab.ref, at, is_key=is_key)
        for number, species in enumerate(things, 1):
            uid = f"{name}/{x},{y}" if number == 1 else numbered(f"{name}/{x},{y}", number)
            if species.turns_with_drawing:
                place(uid, *posed(species, cell, pose), name, cell)
            else:
                place(uid, species, pose.point(x, y), name, cell)
            if not is_rolled and cell not in roll.glyphs:
                build.outright.add(uid)
    return log or []


def posed(species: Species, cell: Point, pose: Pose) -> tuple[Species, Point]:
    """Returns a drawn thing turned with its prefab, and the cell of the level where its top left corner lands."""
    if "facing" in species.props:
        species = species.facing(pose.side(species.props["facing"]))
    if species.size == SMALL:
        return species, pose.point(*cell)
    return species.turned() if pose.turns % 2 else species, pose.rect(Rect(*cell, *species.size))[:2]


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
    notes = [f"table {table_id} at depth {depth}" for table_id, depth, *_ in path]
    if entry.chance < 100:
        notes.insert(0, f"rolled {int(chance.unit() * 1000) / 10}, needs under {entry.chance:g}")
    detail = f"legend '{glyph}'{_roll_note(entry.roll)}: {', then '.join(notes)}"
    return Decision("thing", " + ".join(thing.id for thing in things) or None, detail, (), at)
