"""The five rules, checked on whatever a plug-in has made. The built-in generators keep them by construction."""

from collections.abc import Iterator, Sequence

from undercroft.core.extensions.blame import MEND_THE_PLUGIN, culprit
from undercroft.core.problems import ContentError, counted
from undercroft.core.space.bitgrid import CellSet, lowest
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.library.models.places import KeyPath
from undercroft.library.traits import Maker

_RULES = {
    1: "every open cell can be reached",
    2: "every exit can be reached without a hidden tile",
    3: "every thing is within reach",
    4: "no open cell touches earth or the border",
    5: "what the recipe requires is there",
}


def require_rules(build: Build[Params], makers: Sequence[Maker], key: KeyPath) -> None:
    """Raise an error that blames `makers` for the first broken rule. Also unseal pockets that they have opened."""
    if fault := next(_faults(build), None):
        raise rule_failure(build, makers, key, *fault)


def rule_failure(build: Build[Params], makers: Sequence[Maker], key: KeyPath, rule: int, detail: str) -> ContentError:
    message = f"The {' or the '.join(map(culprit, makers))} broke rule {rule}, that {_RULES[rule]}: {detail}."
    return build.failure("broken-rule", message, MEND_THE_PLUGIN, key)


def _faults(build: Build[Params]) -> Iterator[tuple[int, str]]:
    canvas, palette = build.canvas, build.palette
    bits, tiles = canvas.bits, canvas.tiles()

    def some(cells: CellSet, noun: str) -> str:
        return f"{counted(cells.bit_count(), noun)}, the first at {list(bits.point(lowest(cells)))},"

    passable, start = bits.pack(canvas.passable()), bits.bit(*canvas.start)
    diggable = canvas.diggable_cells()
    reached = canvas.explore(start, passable | diggable)
    sealed = bits.of(canvas.sealed) & passable & ~reached
    canvas.sealed = [cell for cell in canvas.sealed if bits.bit(*cell) & sealed]
    if stranded := passable & ~reached & ~sealed:
        yield 1, f"{some(stranded, 'open cell')} cannot"

    exits = bits.of(canvas.exits)
    if secret := exits & ~canvas.explore(start, canvas.plain_cells() | diggable):
        yield 2, f"{some(secret, 'exit')} cannot"

    if buried := bits.of(thing.at for thing in canvas.things) & ~bits.near(passable | diggable):
        yield 3, f"the things on {some(buried, 'cell')} have no open cell beside them"
    for thing in canvas.things if palette.has_big_things else ():
        if (cells := bits.of(thing.cells)) & passable not in (0, cells):
            yield 3, f"the {thing.species.id} at {list(thing.at)} overlaps a wall"

    if build.plan.generator.is_enclosed:
        border = bits.everything & ~bits.rect(canvas.bounds.grown(-1))
        if exposed := passable & (border | bits.around(bits.pack(tiles == palette.earth))):
            yield 4, f"{some(exposed, 'open cell')} would"

    for placement in canvas.placements:
        if placement.id in build.protection.placements and not bits.rect(placement.rect) & (passable | diggable):
            yield 5, f"{placement.prefab} is filled in"
