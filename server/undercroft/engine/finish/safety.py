"""The key `safe_distance`, which keeps hostiles and traps away from the start."""

from collections.abc import Iterable, Sequence
from math import dist, inf, nextafter

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.level import Species
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.engine.build.cells import marked
from undercroft.engine.build.level_build import Build
from undercroft.engine.build.loot import may_give
from undercroft.engine.finish.keys import SharedKey
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.models.schema import Contents

_DANGEROUS_KINDS = ("hostile", "trap")
_ABOUT = "No change, budget, event or machine puts a danger nearer to the start."
SAFE_DISTANCE: SharedKey[int] = SharedKey(
    name="safe_distance",
    help="manual/population#a-safe-start",
    rank=60,
    model=(int, Field(default=5, ge=0, le=1000, description=_ABOUT)),
    sliders=lambda distance: [Slider("safe_distance", "Safe distance", distance, max(20, 3 * distance), scope="run")],
)
OFFER = Offer(SAFE_DISTANCE)


def safe_radius(build: Build[Params]) -> float:
    """The least distance from the start at which a danger may be put.

    On a depth that is handed off or in a branch, each recipe that sets `safe_distance` has a say, and the largest wins.
    In open country the distance is on another scale, so such a recipe's holds on its own depths and on no others.
    """
    own, leads = build.plan, build.run.outline.leads_of(build.level)
    setting = [
        plan
        for plan in (own, *leads)
        if plan.generator.is_enclosed and SAFE_DISTANCE.name in plan.params.model_fields_set
    ]
    if not (setting and own.generator.is_enclosed):
        setting.append(own)
    return max(map(_radius_of, setting))


def _radius_of(plan: Plan[Params]) -> float:
    distance = SAFE_DISTANCE.of(plan)
    return nextafter(distance, inf) if plan.params.SAFE_DISTANCE_IS_INCLUSIVE else distance


def is_dangerous(species: Iterable[Species]) -> bool:
    return any(each.kind in _DANGEROUS_KINDS for each in species)


def may_be_dangerous(build: Build[Params], contents: Contents) -> bool:
    return any(may_give(build.plan, contents, build.difficulty, kind) for kind in _DANGEROUS_KINDS)


def may_hold_danger(build: Build[Params], prefab: Prefab) -> bool:
    """Whether a prefab may place a danger. Any slot counts as one, so that editing a piece never moves its parent."""
    entries = (meaning.entry for meaning in prefab.drawing.meanings.values())
    return bool(prefab.drawing.slot_cells) or any(may_be_dangerous(build, entry) for entry in entries)


def unsafe_around(build: Build[Params], cells: Sequence[Point]) -> CellSet:
    """The cells that are less than the safe distance from any of these."""
    radius, canvas = safe_radius(build), build.canvas
    return canvas.bits.pack(marked(canvas.passable(), cells, radius - 1e-6)) if cells and radius else 0


def is_near_start(build: Build[Params], at: Point, size: Point, radius: float) -> bool:
    """Whether a thing of that size, with its top left cell `at`, has a cell nearer to the start than `radius`."""
    return any(dist(cell, build.canvas.start) < radius for cell in Rect(*at, *size).cells())
