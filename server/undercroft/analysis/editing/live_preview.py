"""Chooses the recipe, the depth and the options with which the editor's live preview shows a draft."""

from typing import Any, NamedTuple

from undercroft.analysis.checks.reach import open_stages, reach_warnings
from undercroft.analysis.overview import first_recipe, makes_a_level, stages_of_content
from undercroft.engine.finish.plots import PLOTS
from undercroft.engine.forcing import ways_to
from undercroft.engine.generator import generator_of, generators
from undercroft.engine.planning import outline_for, outline_of, plan_for, prospect_of, sound_plans
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Force
from undercroft.engine.run.plots.fit import LEAST_DEPTHS
from undercroft.engine.run.run_map import level_id
from undercroft.engine.shape.handoffs import HANDOFF, makes_depth_itself
from undercroft.library.drawings.host import Host
from undercroft.library.ids import MANIFEST
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.manifest import kind_of
from undercroft.library.models.fields import FORMAT
from undercroft.library.models.schema import CandidateFile, PrefabFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

_BARE_RECIPE = "bare-preview"
_MOST_SEEDS_TRIED = 400
_USUAL_DEPTH_OF_A_PLAY = 2
"""A run's first depth is often a peaceful one."""


class Setup(NamedTuple):
    recipes: list[str]
    """The ids of the recipes that the draft can be previewed with."""
    recipe: str | None
    depths: list[str]
    """The label of each depth or tier that can be chosen."""
    depth: int
    """The number of the chosen one, from 1."""
    request: dict[str, Any] | None
    """The body that `/generate` takes, without the seed and the draft. It is None if the library has no recipe."""


def encounter_in_room(
    library: Snapshot, ref: str, encounter: str | None, room: int | None, link: int | None
) -> Force | None:
    """Forces an encounter into one of a host's placeholder rooms, if the host has that room. Both go by index."""
    host = library.readable_prefab(library.source(ref)) if encounter else None
    if not isinstance(host, Host) or room is None or not 0 <= room < len(host.rooms):
        return None
    links = dict(enumerate(each.id for each in host.rooms[room].links))
    return Force(f"encounters/{encounter}", host.rooms[room].id, None if link is None else links.get(link), ref)


def set_up(
    library: Snapshot, saved: Snapshot, ref: str, recipe: str | None, depth: int | None, tried: Force | None
) -> Setup:
    """`library` is `saved` with the draft in it. A `recipe` or a `depth` that does not suit the draft is replaced."""
    draft = library.source(ref)
    kind, is_recipe = kind_of(draft), draft.folder == "recipes"
    # A draft is often malformed for a few keystrokes, and the choices should not jump about meanwhile.
    file = draft if draft.parsed.model else saved.sources.get(ref, draft)
    plans = {plan.source.id: plan for plan in (*sound_plans(saved), *(sound_plans(library) if is_recipe else ()))}
    takers = [draft.id] if is_recipe else [name for name, plan in plans.items() if _takes(plan, library, file)]
    force = tried or (Force(ref) if kind and kind.is_candidate else None)
    request: dict[str, Any] = {"force": force and force.to_dict()}
    if not takers and kind and kind.is_whole_level:
        generator = next(name for name, each in generators().items() if kind.name in each.folders)
        bare = {f"recipes/{_BARE_RECIPE}": {"format": FORMAT, "generator": generator}}
        return Setup([], None, ["Depth 1"], 1, request | {"recipe": _BARE_RECIPE, "drafts": bare})

    recipes = takers or list(saved.folder("recipes"))
    if showcases := _showcases(draft):
        fitting = [name for name in takers if not _is_misfit(plans[name], file)]
        recipes = [*takers, *showcases]
        if recipe not in recipes:
            recipe = min(
                fitting, key=lambda name: _drawbacks(plans[name], library, file), default=next(iter(showcases))
            )
        if recipe in showcases:
            return Setup(recipes, recipe, ["Depth 1"], 1, request | showcases[recipe])
    if recipe not in recipes and (ref == MANIFEST or draft.folder == "personas"):
        recipe = first_recipe(saved)
    elif recipe not in recipes:
        sound = [plans[name] for name in recipes if name in plans]
        best = min(sound, key=lambda plan: _drawbacks(plan, library, file), default=None)
        recipe = best.source.id if best else next(iter(recipes), None)
    if recipe not in plans:
        return Setup(recipes, recipe, ["Depth 1"], 1, request | {"recipe": recipe} if recipe else None)

    params = plans[recipe].params
    is_local = bool(kind and kind.is_local)
    whole_levels: list[dict[str, Any]] = [
        {"label": f"Depth {each}", "depth": each, "options": {}} for each in range(1, params.depths + 1)
    ]
    whole_levels += _branch_stages(plans[recipe]) if is_recipe else []
    stages = stages_of_content(params) if is_local else whole_levels
    depth = min(depth or _first_depth(plans[recipe], file, is_local), len(stages))
    request |= {"recipe": recipe, "depth": stages[depth - 1]["depth"]}
    if branch := stages[depth - 1].get("branch"):
        request |= {"branch": branch, "options": stages[depth - 1]["options"]}
    if is_local or tried:
        request["options"] = params.alone() | stages[depth - 1]["options"]
    return Setup(recipes, recipe, [stage["label"] for stage in stages], depth, request)


def _showcases(draft: Source) -> dict[str, dict[str, Any]]:
    """The requests that show a draft without any of the library's recipes, by a label that is no recipe's id."""
    requests = {}
    for name, generator in generators().items():
        if files := {ref: {"format": FORMAT, **keys} for ref, keys in generator.showcase(draft).items()}:
            recipe = files.setdefault(f"recipes/{_BARE_RECIPE}", {"format": FORMAT})
            recipe["generator"] = name
            requests[f"any {name}"] = {"recipe": _BARE_RECIPE, "drafts": files}
    return requests


def _is_misfit(plan: Plan[Params], file: Source) -> bool:
    prefab = plan.library.prefab(file, plan.palette) if file.parsed.model else None
    return bool(prefab and not prefab.problems and generator_of(plan).misfit(plan, prefab))


def _branch_stages(lead: Plan[Params]) -> list[dict[str, Any]]:
    """Each level that a branch may have, with the flags that the branch needs."""
    return [
        {"label": f"{branch.id} {depth}", "depth": depth, "branch": branch.id, "options": options}
        for branch in prospect_of(lead).branches.values()
        for options in [{"flags": sorted({flag for each in branch.lineage for flag in each.spec.when})}]
        for depth in range(1, branch.depths[1] + 1)
    ]


def seed_with_level(library: Snapshot, recipe: str, seed: str, depth: int, branch: str) -> str:
    """The seed if its run has that level of a branch, or else the first of `SEED-1`, `SEED-2` and so on that has."""
    lead = plan_for(library, recipe, {})
    seeds = (f"{seed}-{number}" if number else seed for number in range(_MOST_SEEDS_TRIED))
    return next((each for each in seeds if level_id(branch, depth) in outline_for(lead, each).levels), seed)


def _takes(plan: Plan[Params], library: Snapshot, file: Source) -> bool:
    spec = file.parsed.model
    if file.folder == "plots":
        # A plot belongs to the whole run, so the depths that other recipes make count too.
        return sum("plots" in maker.folders for _, maker in outline_of(plan).makeable) >= LEAST_DEPTHS
    if not isinstance(spec, CandidateFile):
        return file.folder in plan.folders
    if not open_stages(file, spec, [plan]):
        return False
    piece = library.prefab(file, plan.palette) if file.folder == "pieces" else None
    return not isinstance(piece, Piece) or any(ways_to(plan, piece))


def _drawbacks(plan: Plan[Params], library: Snapshot, file: Source) -> tuple[int, ...]:
    """Ranks a recipe as the first choice for a file. The worst drawback comes first."""
    name, kind, names, spec = plan.source.id, kind_of(file), list(generators()), file.parsed.model
    # A recipe that makes no level yet may be waiting for this very quadrant or floor.
    may_mend_it = bool(kind and kind.has_rooms)
    return (
        not (may_mend_it or makes_a_level(plan.library, name)),
        file.folder == "plots" and not PLOTS.of(plan),
        bool(plan.params.overrides_for(Force(file.ref), library)),
        isinstance(spec, PrefabFile) and any(reach_warnings(file, spec, [plan])),
        names.index(name) if name in names else len(names),
        bool(HANDOFF.of(plan)),
    )


def _first_depth(plan: Plan[Params], file: Source, is_local: bool) -> int:
    """The first depth at which the file may appear and is worth seeing."""
    if file.folder == "personas":
        return _USUAL_DEPTH_OF_A_PLAY
    if not isinstance(spec := file.parsed.model, CandidateFile):
        return 1
    first, last = spec.depth or (1, plan.params.content_depths)
    depth = max(first, min(plan.params.first_useful_stage(), last) if is_local else 1)
    # Another recipe makes a depth that is handed off, and may have no use for the file.
    while depth < plan.params.depths and not makes_depth_itself(plan, depth):
        depth += 1
    return depth
