"""The key `budgets`. It brings the sum of a prop over a level's things within a band, and never retries a level."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from math import inf
from operator import gt
from typing import Self

from pydantic import Field, model_validator

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance, key_of
from undercroft.core.extensions.registry import Offer
from undercroft.core.level import Reckoning, Species, Thing, size_of
from undercroft.core.problems import Problem
from undercroft.core.space.geometry import Point
from undercroft.core.trace import Decision, LazyStep, Rejection, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.build.loot import Drawn
from undercroft.engine.build.protection import NEEDED
from undercroft.engine.build.worth import total_worth, worth
from undercroft.engine.finish.changes.spots import Spots
from undercroft.engine.finish.changes.things import put
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.finish.shared_rolls import roll_groups
from undercroft.engine.finish.ways_down import protect_keyholder
from undercroft.engine.recipe.params import Params, Slider
from undercroft.library.changes import Conditions, Whereabouts
from undercroft.library.kind import Shelf
from undercroft.library.models.fields import MAX_COUNT, ByDepth, Name, Progress, Weight, slide, span_text, within
from undercroft.library.models.places import ANY
from undercroft.library.models.schema import Contents
from undercroft.library.names import unknown_table, unknown_tiles
from undercroft.library.source import Source

SHORTFALL_REMEDY = "Lower its `at_least` or the `safe_distance`, or give it things that fit and suit that depth."
_DRAWS_IN_VAIN = 60
"""How many draws in a row may fail before a table is taken to have nothing that fits the band."""


class Budget(Whereabouts, Conditions):
    """Keeps the sum of a prop over a level's things within a band."""

    LEADING = ("prop", "least", "most", "table", "depth")

    prop: Name = Field(description="Such as threat or reward.")
    least: Weight = Field(default=(0, 0), description="Below this it is topped up.")
    most: Weight | None = Field(default=None, description="Above this it is thinned.")
    table: Name | None = Field(default=None, description="What tops it up.")

    @model_validator(mode="after")
    def _is_a_band(self) -> Self:
        if self.most is None and "least" not in self.model_fields_set:
            raise ValueError("needs a `least` or a `most`")
        if isinstance(self.least, tuple) and isinstance(self.most, tuple) and any(map(gt, self.least, self.most)):
            raise ValueError("has a `least` above its `most`")
        return self

    @property
    def label(self) -> str:
        """Its prop, with the conditions that tell it from another budget for that prop."""
        conditions = [f"depth {span_text(self.depth)}"] if self.depth else []
        conditions += [*self.branch, *self.when, *(f"not {flag}" for flag in self.unless)]
        return f"{self.prop} ({', '.join(conditions)})" if conditions else self.prop

    @cached_property
    def top_up(self) -> Contents:
        return Contents(table=self.table)

    def band(self, progress: Progress) -> Reckoning:
        most = round(slide(self.most, progress), 2) if self.most else None
        return Reckoning(self.prop, round(slide(self.least, progress), 2), most, 0)


def _errors(source: Source, budgets: Sequence[Budget], params: Params, shelf: Shelf) -> Iterator[Problem]:
    tables = shelf.folder("tables")
    for index, budget in enumerate(budgets):
        key = ("budgets", index)
        yield from unknown_tiles(source, shelf.require_manifest(), budget.on, (*key, "on"))
        if budget.table and budget.table not in tables:
            yield unknown_table(source, budget.table, tables, (*key, "table"))
        # A branch has difficulties above `depths`, and a list by depth goes on there.
        lengths = (len(each.by_depth) for each in (budget.least, budget.most) if isinstance(each, ByDepth))
        depths = (depth for depth in range(1, max([params.depths, *lengths]) + 1) if within(budget.depth, depth))
        bands = {depth: budget.band(Progress(depth, params.depths)) for depth in depths}
        if depth := next((depth for depth, band in bands.items() if not band.allows(band.least)), None):
            message = f"The budget for '{budget.prop}' has a `least` above its `most` at depth {depth}."
            yield source.error("bad-value", message, "Lower the one, or raise the other.", key=(*key, "least"))
        if any(other.prop == budget.prop and other.overlaps(budget) for other in budgets[:index]):
            message = f"Two budgets are for '{budget.prop}', and both can apply to one level."
            fix = "Keep one of them, or part them with `depth`, with `branch`, or with `when` and `unless`."
            yield source.error("duplicate-id", message, fix, key=(*key, "prop"))


def _sliders(budgets: Sequence[Budget]) -> Iterator[Slider]:
    for index, budget in enumerate(budgets):
        reach = 2 * max(*budget.least, *(budget.most or ()))
        yield Slider(f"budgets.{index}.least", f"Least {budget.label}", budget.least, reach, scope="run")
        if budget.most:
            yield Slider(f"budgets.{index}.most", f"Most {budget.label}", budget.most, reach, scope="run")


def keep_budgets(build: Build[Params]) -> Iterator[LazyStep]:
    """Apply the budgets of the recipe that makes this level, and then those of the recipe that was asked for."""
    for rank, (plan, progress) in enumerate([] if build.is_as_drawn else build.own_and_leads()):
        for budget in BUDGETS.of(plan):
            if obstacle := budget.obstacle(build.difficulty, build.level.branch_id, build.flags):
                label = f"A budget of {plan.source.id} for {budget.prop} is left out"
                yield partial(Step, "budget", label, [Decision("applies", None, f"it {obstacle}")])
                continue
            protect_keyholder(build)
            band = budget.band(progress)
            chance, tag = build.chance.about("budget", rank, budget.prop), f"budget/{plan.source.id}/{budget.prop}"
            yield from _Balancer(build, budget, band, chance, tag).steps()
            build.budgets.append(band)
    build.budgets[:] = [band._replace(total=total_worth(build.canvas.things, band.prop)) for band in build.budgets]


def require_budgets(build: Build[Params]) -> None:
    """Raise an error if the level missed a budget, or has less than a change's `at_least`. Strict builds call it."""
    for missed in (each for each in build.budgets if not each.is_met):
        message = f"Its {missed.prop} is {missed.total:g}, and the budget is {missed.band}."
        raise build.failure("missed-budget", message, remedy_for(missed), ("budgets",))
    for short in build.shortfalls:
        message = f"It has {short.total:g} of {short.prop}, and a change asks for at least {short.least:g}."
        raise build.failure("missed-budget", message, SHORTFALL_REMEDY, ("changes",))


def remedy_for(missed: Reckoning) -> str:
    if missed.total < missed.least:
        return "Give the budget a `table` with small enough things and cells for them, or lower its `least`."
    return "Raise its `most`, or protect less."


class _Balancer:
    """Brings one level within one budget, without upsetting an earlier budget for another prop."""

    def __init__(self, build: Build[Params], budget: Budget, band: Reckoning, chance: Chance, tag: str) -> None:
        self._build, self._budget, self._band, self._chance, self._tag = build, budget, band, chance, tag
        self._earlier = [each for each in build.budgets if each.prop != band.prop]
        self._totals = {each.prop: total_worth(build.canvas.things, each.prop) for each in (band, *self._earlier)}

    @property
    def _total(self) -> float:
        return round(self._totals[self._band.prop], 2)

    def steps(self) -> Iterator[LazyStep]:
        """Remove or add things if the total is outside the band, and yield the trace steps that say what was done."""
        band = self._band
        if band.allows(self._total):
            yield self._tell(self._total, "is left as it is", [])
        if band.most is not None and self._total > band.most:
            yield self._thin(band.most)
        if self._total < band.least:
            yield self._top_up()

    def _thin(self, most: float) -> LazyStep:
        build, before, prop = self._build, self._total, self._band.prop
        is_needed = build.protection.is_needed(build.canvas)
        groups = [group for group in roll_groups(build) if total_worth(group, prop) > 0]
        kept = [group for group in groups if any(map(is_needed, group))]
        spare = [group for group in groups if not any(map(is_needed, group))]
        keyed = ((key_of(f"{group[0].at} {group[0].species.id}"), group) for group in spare)
        waiting = sorted(self._chance.about("thin").shuffled(keyed), key=self._turn_to_go)
        struck: list[list[Thing]] = []
        # First remove only what leaves the total at `least` or more. Then remove anything, if a table can top it up.
        for least in (self._band.least, -inf) if self._budget.table else (self._band.least,):
            spared: list[list[Thing]] = []
            for group in waiting:
                leaves_enough = round(self._total - total_worth(group, prop), 2) >= least
                goes = self._total > most and leaves_enough and self._shift([thing.species for thing in group], -1)
                (struck if goes else spared).append(group)
            waiting = spared
        build.canvas.remove_things([thing for group in struck for thing in group])
        refusals = [Rejection(group[0].uid, "protected", NEEDED) for group in kept]
        decisions = [Decision("thin", str(sum(map(len, struck))), f"of {len(spare)} that may go", refusals)]
        for group in struck:
            why = f"to keep {prop} within {self._band.band}"
            why += ", with the rest of its shared roll" if len(group) > 1 else ""
            decisions += [
                Decision("thing", None, f"the {each.species.id} was taken away {why}", (), each.at) for each in group
            ]
        return self._tell(before, f"is thinned to {self._total:g}", decisions)

    def _turn_to_go(self, group: list[Thing]) -> int:
        """A group's rank in thinning: 0 if a change added it, 1 if rolled, 2 if always drawn, and 3 if unique."""
        if any(each.species.id in self._build.uniques.caps for each in group):
            return 3
        uid = group[0].uid
        return 0 if uid in self._build.added else 2 if uid in self._build.outright else 1

    def _top_up(self) -> LazyStep:
        build, budget, before, chance = self._build, self._budget, self._total, self._chance.about("top up")
        if budget.table is None:
            return self._tell(before, "has no table to top it up", [])
        spots, table = Spots(build, budget, chance), budget.top_up
        decisions: list[Decision] = []
        while self._total < self._band.least and len(decisions) < MAX_COUNT and (cells := spots.offer()):
            (cell,) = cells
            fitting = (each for each in self._draws(table, chance, cell) if self._fits(each[0]))
            if (first := next(fitting, None)) is None:
                decisions.append(Decision("table", None, f"{budget.table} gave nothing that fits the band"))
                break
            roomy = (each for each in chain([first], fitting) if spots.has_room(cell, size_of(each[0])))
            species, path = next(roomy, ((), ()))
            if not spots.allows(species, cells):
                continue
            spots.take(cells)
            if species and (at := spots.occupy(cell, size_of(species))) and self._shift(species, 1):
                species = build.loot.keep((species, path), self._tag, self._tag, at)
                placed = put(build, species, f"{self._tag}/{at[0]},{at[1]}", at, self._tag, at)
                why = f"drawn from {budget.table} to bring {budget.prop} up to {self._band.least:g}"
                decisions.append(Decision("thing", placed, why, (), at))
        return self._tell(before, f"is topped up to {self._total:g}", build.loot.shape_decisions() + decisions)

    def _draws(self, table: Contents, chance: Chance, cell: Point) -> Iterator[Drawn]:
        """The draws to try for a cell. In the later half a `distinct` table may repeat, since nothing new fitted."""
        for attempt in range(_DRAWS_IN_VAIN):
            placement = self._tag if attempt < _DRAWS_IN_VAIN / 2 else ""
            yield self._build.loot.draw(table, chance.about(cell, attempt), placement)

    def _fits(self, species: Sequence[Species]) -> bool:
        """Whether adding these things would raise the total without passing `most` or upsetting an earlier budget."""
        gain, most = add_up(worth(each, self._band.prop) for each in species), self._band.most
        return (
            gain > 0 and (most is None or round(self._total + gain, 2) <= most) and self._after(species, 1) is not None
        )

    def _after(self, species: Sequence[Species], sign: int) -> dict[str, float] | None:
        """The totals with these things added or taken away; None if that would upset an earlier budget."""
        totals = {
            prop: total + sign * add_up(worth(each, prop) for each in species) for prop, total in self._totals.items()
        }
        upsets = any(
            each.allows(self._totals[each.prop]) and not each.allows(totals[each.prop]) for each in self._earlier
        )
        return None if upsets else totals

    def _shift(self, species: Sequence[Species], sign: int) -> bool:
        """Add these things to the totals (`sign` 1) or subtract them (-1). Return False if `_after` refuses that."""
        totals = self._after(species, sign)
        self._totals = totals or self._totals
        return totals is not None

    def _tell(self, before: float, outcome: str, decisions: list[Decision]) -> LazyStep:
        """Make the trace step that gives the total before, what was done, and whether it is now within the band."""
        band = self._band
        verdict = "within" if band.allows(self._total) else "outside"
        return partial(Step, "budget", f"A {band.prop} of {before:g} {outcome}, {verdict} {band.band}", decisions)


BUDGETS: SharedKey[list[Budget]] = SharedKey(
    name="budgets",
    help="manual/population#budgets",
    rank=90,
    model=(list[Budget], Field(default=[], max_length=32, description="Bands for the sums of things' props.")),
    references={
        "tiles": [("budgets", ANY, "on")],
        "tables": [("budgets", ANY, "table")],
        "branches": [("budgets", ANY, "branch")],
    },
    is_section=True,
    errors=_errors,
    sliders=_sliders,
    when_alone=[],
    steps={Stage.BUDGETS: keep_budgets},
)
OFFER = Offer(BUDGETS)
