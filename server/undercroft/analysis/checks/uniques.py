"""Runs whose files force more copies of a unique thing than it has, and uniques that an endless world never gets."""

from collections.abc import Iterator, Sequence
from functools import partial

from undercroft.core.load import OverfullError
from undercroft.core.problems import Problem, counted
from undercroft.engine.checks.uses import is_only_handed_depths
from undercroft.engine.planning import run_map
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.run_map import RunMap
from undercroft.engine.uniques.bids import Bid, Rank
from undercroft.engine.uniques.dealing import MAX_BIDS, bids_by_thing
from undercroft.engine.uniques.givers import givers_at, sure_of

_SEEDS = 24
_MOST_NAMED = 4


def unique_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    if plan.palette.manifest.uniques:
        yield from () if is_only_handed_depths(plan) else _forced_too_often(plan)
        yield from _in_an_endless_world(plan)


def _forced_too_often(plan: Plan[Params]) -> Iterator[Problem]:
    """Plots, floors and chances differ between seeds, so it deals a few runs. It makes no level."""
    caps, found = plan.palette.manifest.uniques, set[str]()
    # The more uniques and levels, the longer a deal takes, so a very large run is dealt fewer times.
    seeds = min(_SEEDS, 1 + MAX_BIDS // (len(caps) * plan.params.depths))
    for seed in map(str, range(1, seeds + 1)):
        redeal = partial(_first_visit, plan, seed)
        try:
            asked = bids_by_thing(redeal(frozenset()), redeal)
        except OverfullError as error:
            yield plan.source.warning("seeds-fail", f"With seed {seed}, every level fails. {error.excess}", error.fix)
            return
        for thing, bids in asked.items():
            forced = [each for each in bids if each.rank <= Rank.NEEDED]
            if thing not in found and (count := sum(each.copies for each in forced)) > caps[thing]:
                found.add(thing)
                named = "; ".join(f"{each.who} on {each.level.name}" for each in forced[:_MOST_NAMED])
                message = (
                    f"With seed {seed}, the files ask for {count} of '{thing}', which comes at most "
                    f"{counted(caps[thing], 'time')} a run: {named}{'; …' if forced[_MOST_NAMED:] else ''}. "
                    f"{_outcome(forced[caps[thing] :])}"
                )
                fix = "Raise its `max_per_run`, or ask for it in fewer places, as with `once` or `depth`."
                yield plan.source.warning("unique-twice", message, fix)


def _outcome(surplus: Sequence[Bid]) -> str:
    if surplus and all(each.rank is Rank.KEY for each in surplus):
        return "Each branch gets its key all the same."
    return "Some of them go without."


def _first_visit(plan: Plan[Params], seed: str, flags: frozenset[str]) -> RunMap:
    return run_map(plan, seed, flags, 0, None)


def _in_an_endless_world(plan: Plan[Params]) -> Iterator[Problem]:
    if not plan.generator.works_in_parts:
        return
    givers = (each for depth in range(1, plan.params.content_depths + 1) for each in givers_at(plan, depth))
    if giver := next((each for each in givers if each.is_likely and sure_of(plan, each.source)), None):
        thing = sure_of(plan, giver.source)[0]
        message = (
            f"{giver.source.ref} has the unique '{thing}', and an endless world gets none, so it is never drawn here."
        )
        yield plan.source.warning(
            "never-drawn", message, "Drop the thing's `max_per_run`, or take it out of that file."
        )
