"""Which floor a level is, and which way round."""

from functools import partial
from typing import NamedTuple

from undercroft.core.chance import Chance, odds_text
from undercroft.core.memo import kept
from undercroft.core.space.geometry import Point
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.caps import Caps
from undercroft.engine.build.level_build import Build, forced_prefab
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.engine.recipe.plan import Plan, Pool
from undercroft.engine.run.as_drawn import has_additions
from undercroft.engine.run.run_map import RunLevel, RunMap
from undercroft.engine.shape.dealt import has_something_once
from undercroft.generators.drawn.params import PLACEMENT, DrawnParams
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection, redraw_decisions
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.models.fields import slide

_WEIGHT_IF_NAMED = 10
"""The weight that a floor of weight 0 gets if the recipe names it."""
AS_DRAWN = "the floor has `as_drawn`, so no change, budget, event, plot or encounter touches it"


class Chosen(NamedTuple):
    floor: Floor
    roll: Roll
    mirrored: bool
    decisions: list[Decision]


@kept(4096)
def floors_at(plan: Plan[DrawnParams], depth: int, flags: frozenset[str]) -> Pool[Floor]:
    named, pool = plan.params.floors, Pool[Floor]([], [])
    for source in plan.library.folder("floors").values():
        if named and source.id not in named:
            pool.excluded.append(Rejection(source.id, "floors", "is not among the recipe's `floors`"))
        elif rejection := plan.exclusion(source, depth, flags, any_tags=bool(named)):
            pool.excluded.append(rejection)
        elif isinstance(floor := plan.compiled(source), Floor):
            if weight := slide(floor.spec.weight, plan.progress(depth)) or (_WEIGHT_IF_NAMED if named else 0):
                pool.entrants.append((floor.race_key, weight, floor))
            else:
                pool.excluded.append(Rejection(source.id, "weight", "has weight 0 here"))
    return pool


def choose_floor(build: Build[DrawnParams]) -> Chosen:
    pool, inquiry = floors_at(build.plan, build.difficulty, build.flags), build.inquiry("floors")
    inquiry.enter(pool)
    if subject := next((floor for _, _, floor in pool.entrants if floor.source is inquiry.subject), None):
        inquiry.try_as_leader(partial(_attempt, build, subject))
    forced = _forced(build)
    rejected: list[Rejection] = []
    seats = _seats(build.level, build.plan, build.flags)
    in_line = _in_line(
        pool, seats, build.chance, has_additions=bool(build.events) or _has_additions(build.run, build.level)
    )
    for floor in [forced] if forced else in_line:
        outcome = _attempt(build, floor, is_forced=bool(forced))
        if isinstance(outcome, Rejection):
            rejected.append(outcome)
            inquiry.turned_down(floor.source, outcome)
            continue
        why = "forced" if forced else "the seat of a plot's agent" if floor in seats else ""
        why = why or odds_text(pool.entrants, floor)
        inquiry.chosen(floor.source, why)
        inquiry.conclude([floor.id], lambda: ("outrun", "Another was drawn."))
        mirrored = not forced and _is_mirrored(floor, build.chance)
        decisions = [
            Decision("floor", floor.id, why, rejected + pool.excluded),
            Decision("mirror", "yes" if mirrored else "no", "from left to right" if mirrored else "kept as drawn"),
            *redraw_decisions(outcome[1]),
        ]
        if floor.spec.as_drawn:
            decisions.append(Decision("as drawn", "yes", AS_DRAWN))
        return Chosen(floor, outcome[0], mirrored, decisions)
    obstacles = rejected + pool.excluded
    obstacles = [each for each in obstacles if each.reason != "floors"] or obstacles
    reasons = "; ".join(f"'{each.id}': {each.detail.rstrip('.')}" for each in obstacles[:3]) or "the library has none"
    fix = "Draw one, or correct those." if obstacles else "Draw one."
    raise build.failure("no-floor", f"No floor can be used ({reasons}).", fix, ("floors",))


def floor_dealt(run: RunMap, level: RunLevel, plan: Plan[DrawnParams]) -> Floor | None:
    """The floor that a level will be, unless a bad roll changes that."""
    pool, caps = floors_at(plan, level.difficulty, run.flags), Caps(run, level)
    in_line = _in_line(
        pool, _seats(level, plan, run.flags), run.level_chance(level), has_additions=_has_additions(run, level)
    )
    return next((floor for floor in in_line if caps.left(floor) > 0), None)


def rooms_dealt(run: RunMap, level: RunLevel, plan: Plan[DrawnParams]) -> tuple[list[Placeholder], Point] | None:
    """The rooms and the start of a level, unless a bad roll changes its floor."""
    floor = floor_dealt(run, level, plan)
    if plan.params.find_rooms and not (floor and floor.spec.as_drawn):
        return None
    if floor is None or floor.spec.as_drawn:
        return [], (0, 0)
    mirrored = _is_mirrored(floor, run.level_chance(level))
    return placeholders_of(floor, mirrored), floor.laid(mirrored).point(*floor.drawing.bits.point(floor.entry))


def is_always_as_drawn(plan: Plan[DrawnParams], difficulty: int) -> bool:
    return {floor.spec.as_drawn for _, _, floor in floors_at(plan, difficulty, frozenset()).entrants} == {True}


def _has_additions(run: RunMap, level: RunLevel) -> bool:
    """What comes once is dealt by the floor that a level has with no flags, and flags may give it another."""
    return has_additions(run, level) or bool(run.flags and has_something_once(run, level))


def _in_line(pool: Pool[Floor], seats: list[Floor], level: Chance, *, has_additions: bool) -> list[Floor]:
    """The floors in the order in which they are tried. Those with `as_drawn` come last if the level `has_additions`."""
    floors = dict.fromkeys([*seats, *level.about("floor").race(pool.entrants)])
    return sorted(floors, key=lambda floor: has_additions and floor.spec.as_drawn)


@kept(2)
def placeholders_of(floor: Floor, mirrored: bool) -> list[Placeholder]:
    return [Placeholder(f"{PLACEMENT}/{room.id}", room, floor.laid(mirrored)) for room in floor.rooms]


def _seats(level: RunLevel, plan: Plan[DrawnParams], flags: frozenset[str]) -> list[Floor]:
    """The floors that the run's plots ask this depth to be."""
    sources = [plan.library.sources[f"floors/{each.floor}"] for each in level.agents if each.floor]
    allowed = (
        plan.compiled(source)
        for source in sources
        if not plan.exclusion(source, level.difficulty, flags, any_tags=True)
    )
    return [floor for floor in allowed if isinstance(floor, Floor)]


def _is_mirrored(floor: Floor, level: Chance) -> bool:
    return floor.spec.mirror and not floor.spec.as_drawn and level.about("floor", floor.key).comes_up(50, "mirror")


def _forced(build: Build[DrawnParams]) -> Floor | None:
    """The floor that is forced, either by itself or as the host of a forced encounter."""
    refs = [build.force.prefab, build.force.quadrant or ""] if build.force else []
    ref = next((ref for ref in refs if ref.startswith("floors/")), None)
    floor = forced_prefab(build.plan, ref) if ref else None
    return floor if isinstance(floor, Floor) else None


def _attempt(
    build: Build[DrawnParams], floor: Floor, *, is_forced: bool = False
) -> tuple[Roll, list[Rejection]] | Rejection:
    if not is_forced and build.caps.left(floor) <= 0:
        return build.caps.refusal(floor)
    roll, redrawn = floor.sound_roll(build.chance.about("roll", PLACEMENT), build.progress)
    return (roll, redrawn) if roll else bad_roll_rejection(floor.id, redrawn)
