"""Poor fits between a dungeon recipe and the rest of its library."""

from collections.abc import Iterator

from undercroft.core.problems import Problem
from undercroft.generators.dungeon.params import LAKES, DungeonParams
from undercroft.generators.encounters.checks import mix_warnings, requirement_warnings, role_warnings
from undercroft.generators.plan import Plan


def dungeon_warnings(plan: Plan[DungeonParams]) -> Iterator[Problem]:
    params = plan.params
    lakes = [kind for kind in LAKES if params.lakes.count and any(getattr(params.lakes, kind))]
    roles = ["door"] * (params.accretion.doors > 0) + ["hidden_door"] * any(params.loops.hidden)
    roles += [*lakes, *(LAKES[kind] for kind in lakes if plan.tile_for(kind))] + ["bridge"] * bool({*lakes} - {"lava"})
    yield from role_warnings(plan, roles)
    yield from requirement_warnings(plan, (params.width - 6, params.height - 6))
    yield from mix_warnings(plan)
