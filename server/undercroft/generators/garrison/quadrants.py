"""Chooses the four quadrants and lays them around the centre."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from undercroft.core.problems import ContentError
from undercroft.core.trace import Decision, LazyStep, Overlay, Rejection, Step
from undercroft.engine.build.level_build import Build, forced_prefab
from undercroft.engine.placing.encounters.required import Need, forced_encounter
from undercroft.engine.placing.stamping import stamp
from undercroft.engine.recipe.placeholders import fit, rooms_holding
from undercroft.generators.garrison.freshness import times_dealt_before
from undercroft.generators.garrison.layout import CORNERS, Layout, lay_out
from undercroft.generators.garrison.params import GarrisonParams, forced_quadrant_ref
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection, redraw_decisions
from undercroft.library.kinds.quadrants import Quadrant


class PlacedQuadrant(NamedTuple):
    layout: Layout
    roll: Roll


def lay_quadrants(
    build: Build[GarrisonParams], needs: Sequence[Need], laid: list[PlacedQuadrant]
) -> Iterator[LazyStep]:
    """Choose and stamp a quadrant for each corner, and append each to `laid`."""
    pool = build.plan.quadrants(build.difficulty, build.flags)
    size = build.params.size
    runners = build.chance.about("quadrant").race(e for e in pool.entrants if e[2].size == size)
    if had := times_dealt_before(build.run, build.level):
        runners.sort(key=lambda each: had.get(each.ref, 0))
    excluded = _excluded(build) if build.tracing else []
    # A quadrant must not take the group of an encounter that has no stand-in.
    reserved = {need.candidates[0].spec.group: need.label for need in needs if need.by_name and need.candidates}
    for corner in CORNERS:
        rejected: list[Rejection] = []
        forced = _forced(build, runners) if corner == "sw" and build.force else []
        for quadrant in forced or _in_line(build, runners, reserved, rejected):
            roll, redrawn = quadrant.sound_roll(build.chance.about("roll", corner), build.progress)
            if roll:
                break
            rejected.append(bad_roll_rejection(quadrant.id, redrawn))
        else:
            raise _no_quadrant(build, rejected + _excluded(build))

        may_mirror = quadrant.spec.mirror and not forced
        mirrored = may_mirror and bool(build.chance.below(2, f"mirror {corner}"))
        layout = lay_out(quadrant, corner, mirrored)
        repeated = build.caps.placed[quadrant] > 0
        rolls = stamp(build, corner, quadrant, roll, layout.pose).decisions
        laid.append(PlacedQuadrant(layout, roll))
        why = "forced" if forced else "repeated: the candidates ran out" if repeated else "next in the race"
        decisions = [
            Decision("quadrant", quadrant.id, f"{why}; {len(runners)} in all", rejected + excluded),
            Decision("mirror", "yes" if mirrored else "no", "over its diagonal" if may_mirror else "kept as drawn"),
            *redraw_decisions(redrawn),
        ]
        excluded = []
        label = f"{quadrant.name} is laid in the {corner.upper()} corner{', mirrored' if mirrored else ''}"
        yield partial(Step, "quadrant", label, decisions + rolls, [Overlay("box", [layout.pose.target])], corner)
    build.canvas.sections["quadrants"] = [each.layout for each in laid]


def _in_line(
    build: Build[GarrisonParams],
    runners: Sequence[Quadrant],
    reserved: dict[str | None, str],
    rejected: list[Rejection],
) -> Iterator[Quadrant]:
    """The quadrants to try for a corner: unused ones in race order, and then those that the map already has."""
    caps = build.caps
    for quadrant in runners:
        group = quadrant.spec.group
        if quadrant in caps.placed:
            continue
        if caps.left(quadrant) <= 0:
            rejected.append(caps.refusal(quadrant))
        elif group and group in reserved:
            rejected.append(Rejection(quadrant.id, "group", f"'{group}' is kept for the required {reserved[group]}"))
        else:
            yield quadrant
    repeats = [q for q in caps.placed if isinstance(q, Quadrant) and caps.placed[q] < caps.run_share(q)]
    yield from sorted(repeats, key=lambda q: (bool(q.spec.group), caps.left(q) <= 0, caps.placed[q]))


def _forced(build: Build[GarrisonParams], runners: Sequence[Quadrant]) -> list[Quadrant]:
    """What the south-west corner must be: the forced quadrant, or one that holds the forced encounter."""
    force = build.force
    assert force is not None
    if ref := forced_quadrant_ref(force):
        quadrant = forced_prefab(build.plan, ref)
        assert isinstance(quadrant, Quadrant)
        if quadrant.size != build.params.size:
            message = f"The forced quadrant has size {quadrant.size}, and the options ask for {build.params.size}."
            raise build.failure("does-not-fit", message, "Drop the option `size`.")
        return [quadrant]
    encounter = forced_encounter(build)
    if encounter is None or "/" in (force.room or ""):
        return []
    holders = (
        quadrant
        for quadrant in runners
        if any(
            force.room in (None, room.id.removeprefix("sw/"))
            and any(force.link in (None, room.approaches[link.approach].id) for link in fit(encounter, room).links)
            for room in rooms_holding(encounter, lay_out(quadrant, "sw", False).rooms)
        )
    )
    return list(islice(holders, 3))  # Two spares, in case a quadrant's rolls all fail.


def _excluded(build: Build[GarrisonParams]) -> list[Rejection]:
    pool, size = build.plan.quadrants(build.difficulty, build.flags), build.params.size
    return pool.excluded + [
        Rejection(quadrant.id, "size", f"has size {quadrant.size}, and the recipe takes {size}")
        if quadrant.size != size
        else Rejection(quadrant.id, "weight", "has weight 0 here")
        for _, weight, quadrant in pool.entrants
        if quadrant.size != size or weight <= 0
    ]


def _no_quadrant(build: Build[GarrisonParams], rejected: Sequence[Rejection]) -> ContentError:
    reasons = "; ".join(f"'{each.id}': {each.detail.rstrip('.')}" for each in rejected[:3])
    message = f"No quadrant of size {build.params.size} can be used ({reasons or 'the library has none'})."
    return build.failure("no-quadrant", message, "Draw one, or correct those." if rejected else "Draw one.", ("size",))
