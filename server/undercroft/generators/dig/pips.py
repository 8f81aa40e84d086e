"""Pips: what digging a cell yields beside its element."""

from functools import partial

import numpy as np

from undercroft.core.chance import key_of
from undercroft.core.level import Props, Species, numbered
from undercroft.core.memo import kept
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Point
from undercroft.core.trace import Decision, LazyStep, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.build.loot import deeper
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.dig.params import ROWS, DigParams
from undercroft.generators.dig.planet import Planet
from undercroft.library.models.fields import slide
from undercroft.library.models.schema import Contents

_OWN_WEIGHT = 3
_DEPTHS_A_DENSITY = 4
"""The metals' table is rolled this much deeper for each unit of density over 1."""
_SIDES = 2**16


def scatter_pips(build: Build[DigParams], planet: Planet) -> LazyStep:
    """Put pips in the ground. A cell's one roll gives a special if high and a metal if low."""
    keys, canvas, chance = build.params.pips, build.canvas, build.chance.about("pips")
    tiles = canvas.tiles()
    free = build.palette.diggable.take(tiles)
    for x, y in canvas.covered():
        free[y, x] = False
    rolls = np.frombuffer(chance.noise(2 * tiles.size), dtype="<u2").astype(np.int64).reshape(ROWS, -1)
    percent = min(slide(keys.metal, build.progress) * planet.density, 100) if keys.metals else 0
    is_special = free & (rolls >= _SIDES * (1 - keys.rarity / 100)) & bool(keys.special)
    is_metal = free & (rolls < _SIDES * percent / 100) & ~is_special
    decisions: list[Decision] = []

    def place(number: int, species: Species, cell: Point, why: str) -> None:
        canvas.place(numbered(f"pips/{cell[0]},{cell[1]}", number), species, cell, "pips", cell)
        if build.tracing:
            decisions.append(Decision("thing", species.id, why, (), cell))

    before, recipe = len(canvas.things), build.plan.source.ref
    metals = _metals(build.plan, round((planet.density - 1) * _DEPTHS_A_DENSITY))
    table_depth = deeper(build.plan, build.difficulty, metals.depth_bonus)
    why = f"{percent:.3g}% of cells have a metal pip, here from the table {keys.metals} at depth {table_depth}"
    for y, x in np.argwhere(is_metal).tolist():
        things = build.loot.keep(build.loot.draw(metals, chance.about((x, y)), "pips"), "pips", recipe, (x, y))
        for number, species in enumerate(things, 1):
            place(number, _as_pip(build.plan, species, {"variety": "metal"}), (x, y), why)
    metal_count = len(canvas.things) - before
    for y, x in np.argwhere(is_special).tolist():
        element = chance.about("element", (x, y)).winner(
            (key_of(tile.id), _OWN_WEIGHT if ord(tile.glyph) == tiles[y, x] else 1, tile) for tile in planet.elements
        )
        props = {"variety": "special", "element": element.id}
        why = f"a special pip of {element.id}; its own tile's element has {_OWN_WEIGHT} times the weight of each other"
        for species in build.uniques.admit([build.palette.species(str(keys.special))], recipe):
            place(1, _as_pip(build.plan, species, props), (x, y), why)
    specials = len(canvas.things) - before - metal_count
    label = f"The ground gets {counted(metal_count, 'metal pip')} and {specials} special"
    return partial(Step, "pips", label, [*build.loot.shape_decisions(), *decisions])


@kept(64)
def _metals(plan: Plan[DigParams], depth_bonus: int) -> Contents:
    return Contents(table=plan.params.pips.metals, depth_bonus=depth_bonus)


@kept(1024, key=lambda species, props: (species.canonical, *species.props, props.get("element")))
def _as_pip(plan: Plan[DigParams], species: Species, props: Props) -> Species:
    """The species as a pip of one cell, whatever its kind and size. A special pip has its element's colour."""
    color = plan.palette.tiles[props["element"]].color if "element" in props else species.color
    return Species(species.id, "pip", species.glyph, color, {**species.props, **props})
