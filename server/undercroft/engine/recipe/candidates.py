"""The encounters that could meet a requirement."""

from undercroft.core.memo import kept
from undercroft.core.trace import Rejection
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement
from undercroft.library.kinds.encounters import Encounter, EncounterFile


@kept(4096, key=lambda requirement, depth, flags: (requirement.label, depth, flags))
def candidates_for(
    plan: Plan[EncounterParams], requirement: Requirement, depth: int, flags: frozenset[str]
) -> tuple[list[Encounter], list[Rejection]]:
    """The encounters that can meet a requirement, and why others that it names cannot.

    Naming an encounter overrides its weight and the recipe's `tags`, but not its depths or flags.
    """
    candidates, excluded = [], []
    for source in plan.library.folder("encounters").values():
        spec = source.parsed.model
        tagged = isinstance(spec, EncounterFile) and requirement.tag in spec.tags
        if source.id != requirement.encounter and not tagged:
            continue
        if rejection := plan.exclusion(source, depth, flags, any_tags=not tagged):
            excluded.append(rejection)
        elif isinstance(prefab := plan.compiled(source), Encounter):
            candidates.append(prefab)
    return candidates, excluded
