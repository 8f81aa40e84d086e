"""`fresh_quadrants`: no quadrant comes twice in a run until every one has come once."""

from collections import Counter

from undercroft.engine.build import Build
from undercroft.generators.garrison.layout import CORNERS
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.library.kinds.quadrants import Quadrant


def freshest_first(build: Build[GarrisonParams], runners: list[Quadrant]) -> list[Quadrant]:
    """The level's own race, with those that earlier depths were dealt moved back.

    The earlier depths are dealt again here, not generated, so a level depends on no other having been made.
    """
    schedule, dealt = build.schedule, Counter[str]()
    for depth in range(1, build.depth):
        plan = schedule.plans.get(depth)
        if plan is None or not isinstance(plan.params, GarrisonParams):
            continue
        entrants = (each for each in plan.quadrants(depth, build.flags).entrants if each[2].size == plan.params.size)
        race = schedule.level_chance(depth, build.visit).about("quadrant").race(entrants)
        groups: set[str | None] = set()
        hand: list[str] = []
        for quadrant in sorted(race, key=lambda each: dealt[each.ref]):
            spec = quadrant.spec
            if spec.group not in groups and (not spec.max_per_run or depth in schedule.depths_of(quadrant)):
                hand.append(quadrant.ref)
                groups |= {spec.group} - {None}
            if len(hand) == len(CORNERS):
                break
        dealt.update(hand)
    return sorted(runners, key=lambda each: dealt[each.ref])
