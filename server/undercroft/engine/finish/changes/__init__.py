"""The key `changes`, and the changes to a finished level that recipes, events and plots make."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pydantic import Field

from undercroft.core.chance import Chance
from undercroft.core.extensions.registry import Offer
from undercroft.core.level import Scattering
from undercroft.core.trace import Decision, LazyStep, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.changes.once import recipe_obstacle
from undercroft.engine.finish.changes.things import add_things, change_things, is_rare
from undercroft.engine.finish.changes.tiles import retile
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.finish.ways_down import protect_keyholder
from undercroft.engine.recipe.params import Params
from undercroft.library.changes import IN_CHANGES, Change, Changes, change_errors
from undercroft.library.models.fields import Progress
from undercroft.library.models.places import KeyPath
from undercroft.library.source import Source


class Origin(NamedTuple):
    """Whose a change is."""

    source: Source
    key: KeyPath
    """Where that file has the change."""
    tag: str
    """What the uid of each thing that it adds starts with."""
    who: str
    """What the label of its step starts with."""


def make_change(
    build: Build[Params],
    change: Change,
    chance: Chance,
    progress: Progress,
    origin: Origin,
    dealt_elsewhere: str | None = None,
) -> LazyStep:
    """Make one change, if it applies here. `dealt_elsewhere` says why a `once` change is not for this level."""
    tag, who = origin.tag, origin.who
    if obstacle := change.obstacle(build.difficulty, build.level.branch_id, build.flags) or dealt_elsewhere:
        return partial(Step, "change", f"{who} is left out", [Decision("applies", None, f"it {obstacle}")])
    protect_keyholder(build)
    if change.op == "retile":
        outcome, decisions = retile(build, change, chance, progress)
    elif change.op == "add":
        outcome, decisions, found_a_cell = add_things(build, change, chance, progress, tag)
        if found_a_cell is not None:
            build.scatterings.append(Scattering(origin.source.ref, origin.key, found_a_cell))
    else:
        outcome, decisions = change_things(build, change, chance, tag)
    if change.once:
        who += ", which comes once a run"
    if is_rare(build, change):
        _protect_rarities(build, change, tag)
    return partial(Step, "change", f"{who}: {outcome}", decisions)


def _protect_rarities(build: Build[Params], change: Change, tag: str) -> None:
    """Put what a `once` change put in, and the uniques that any other added, on the list of what the level needs."""
    own = (thing for thing in build.canvas.things if thing.uid.startswith(f"{tag}/"))
    build.protection.things.update(each.uid for each in own if change.once or each.species.id in build.uniques.caps)


def populate(build: Build[Params]) -> Iterator[LazyStep]:
    """Make the changes of the recipe that makes this level, and then those of the recipe that was asked for."""
    for rank, (plan, progress) in enumerate([] if build.is_as_drawn else build.own_and_leads()):
        for number, change in enumerate(changes := CHANGES.of(plan), 1):
            chance, tag = build.chance.about("change", rank, number), f"change/{plan.source.id}/{number}"
            once = recipe_obstacle(build, plan, changes, number - 1) if change.once else None
            origin = Origin(plan.source, ("changes", number - 1), tag, f"Change {number} of {plan.source.id}")
            yield make_change(build, change, chance, progress, origin, once)


CHANGES: SharedKey[list[Change]] = SharedKey(
    name="changes",
    help="manual/population#changes",
    rank=80,
    model=(
        Changes,
        Field(default=[], description="Things to add, remove or swap, and tiles to change."),
    ),
    references=IN_CHANGES,
    is_section=True,
    errors=lambda source, changes, params, library: change_errors(source, changes, library),
    when_alone=[],
    steps={Stage.CHANGES: populate},
)
OFFER = Offer(CHANGES)
