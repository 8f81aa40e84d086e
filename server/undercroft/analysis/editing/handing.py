"""Rewrites a recipe's handoffs so that one depth is a floor."""

from collections.abc import Iterator
from typing import Any

from undercroft.engine.planning import branch_named, plan_for
from undercroft.engine.recipe.request import checked_depth
from undercroft.engine.shape.handoffs import Handoff
from undercroft.library.kind import Data
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def handed_to_floor(library: Snapshot, recipe: str, depth: int, branch: str | None, floor: str) -> tuple[Source, Data]:
    """The recipe that makes a line of the run, and its data once that depth of the line is the floor's alone."""
    lead = plan_for(library, recipe, {})
    library.source(f"floors/{floor}")
    if branch is None:
        source, depth = lead.source, checked_depth(depth, lead.params.depths, recipe)
    else:
        planned = branch_named(lead, branch)
        source = plan_for(library, planned.spec.recipe, {}).source
        depth = checked_depth(depth, planned.depths[1], branch)
    data, own = source.json_data or {}, {"depth": depth, "floor": floor}
    if own in (before := data.get("handoff", [])):
        return source, data
    return source, data | {"handoff": [*(part for each in before for part in _around(each, depth)), own]}


def _around(handoff: dict[str, Any], depth: int) -> Iterator[dict[str, Any]]:
    """What is left of a handoff without one depth.

    >>> list(_around({"recipe": "caves", "depth": [2, 5]}, 3))
    [{'recipe': 'caves', 'depth': 2}, {'recipe': 'caves', 'depth': [4, 5]}]
    """
    first, last = Handoff.model_validate(handoff).depth
    if not first <= depth <= last:
        yield handoff
        return
    for low, high in ((first, depth - 1), (depth + 1, last)):
        if low <= high:
            yield handoff | {"depth": low if low == high else [low, high]}
