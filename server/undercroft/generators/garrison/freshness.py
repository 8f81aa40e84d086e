"""Which quadrants a run's depths are dealt, told without making them: for `fresh_quadrants`, and for `once`."""

from collections import Counter
from itertools import cycle
from typing import cast

from undercroft.core.space.geometry import Point
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.sites import Site
from undercroft.engine.run.run_map import RunSchedule
from undercroft.generators.garrison.layout import CORNERS, lay_out
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.library.kinds.quadrants import Quadrant


def wants_fresh(schedule: RunSchedule) -> bool:
    lead = schedule.lead.params
    return isinstance(lead, GarrisonParams) and lead.fresh_quadrants


def freshest_first(build: Build[GarrisonParams], runners: list[Quadrant]) -> list[Quadrant]:
    """The level's own race, with those that earlier depths were dealt moved back."""
    dealt = _dealt_above(build.schedule, build.depth, build.flags, build.visit)
    return sorted(runners, key=lambda each: dealt[each.ref])


def rooms_dealt(schedule: RunSchedule, plan: Plan[GarrisonParams], depth: int) -> tuple[list[Site], Point]:
    """The rooms and the start of a depth's first visit, unless a flag or a bad roll changes its quadrants."""
    flags: frozenset[str] = frozenset()
    dealt = _dealt_above(schedule, depth, flags, 0) if wants_fresh(schedule) else Counter[str]()
    hand, chance = _hand(schedule, plan, depth, flags, 0, dealt), schedule.level_chance(depth)
    layouts = [
        lay_out(quadrant, corner, quadrant.spec.mirror and bool(chance.below(2, f"mirror {corner}")))
        for corner, quadrant in zip(CORNERS, cycle(hand), strict=False)
    ]
    if not layouts:
        return [], (0, 0)
    first = layouts[chance.below(len(layouts), "start")]
    drawing = first.quadrant.drawing
    start = first.pose.point(*drawing.bits.point(drawing.maybe(lambda meaning: meaning.exit)))
    return [site for layout in layouts for site in layout.sites], start


def _dealt_above(schedule: RunSchedule, depth: int, flags: frozenset[str], visit: int) -> Counter[str]:
    """The earlier depths are dealt again here, not generated, so a level depends on no other having been made."""
    dealt = Counter[str]()
    for above in range(1, depth):
        plan = schedule.plans.get(above)
        if plan and isinstance(plan.params, GarrisonParams):
            hand = _hand(schedule, cast("Plan[GarrisonParams]", plan), above, flags, visit, dealt)
            dealt.update(quadrant.ref for quadrant in hand)
    return dealt


def _hand(
    schedule: RunSchedule,
    plan: Plan[GarrisonParams],
    depth: int,
    flags: frozenset[str],
    visit: int,
    dealt: Counter[str],
) -> list[Quadrant]:
    """Up to four different quadrants for a depth, those that were `dealt` least first."""
    entrants = (each for each in plan.quadrants(depth, flags).entrants if each[2].size == plan.params.size)
    race = schedule.level_chance(depth, visit).about("quadrant").race(entrants)
    groups: set[str | None] = set()
    hand: list[Quadrant] = []
    for quadrant in sorted(race, key=lambda each: dealt[each.ref]):
        spec = quadrant.spec
        if spec.group not in groups and (not spec.max_per_run or depth in schedule.depths_of(quadrant)):
            hand.append(quadrant)
            groups |= {spec.group} - {None}
        if len(hand) == len(CORNERS):
            break
    return hand
