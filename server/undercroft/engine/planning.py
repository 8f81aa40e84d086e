"""Turns a recipe's id and options into a plan, and finds the errors of recipes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from undercroft.core.extensions.blame import culprit, why_missing
from undercroft.core.memo import kept
from undercroft.core.problems import AbsentLevelError, ContentError, Problem, RequestError, did_you_mean, quoted
from undercroft.engine.finish.keys import shared_keys
from undercroft.engine.finish.steps import STEPS, known_steps
from undercroft.engine.generator import Generator, generators
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import LEVEL_OPTIONS, Options, checked_depth, overridden
from undercroft.engine.run.deal import deal
from undercroft.engine.run.run_map import Outline, RunLevel, RunMap, level_id
from undercroft.engine.shape.outlines import draw_outline, usual_outline
from undercroft.engine.shape.prospect import Prospect
from undercroft.engine.uniques.dealing import deal_uniques
from undercroft.library.kinds.encounters import EncounterFile
from undercroft.library.palette import Roles, role_faults
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.traits import Maker


def read_params(source: Source, data: dict[str, Any]) -> Params | list[Problem]:
    """The recipe's data under its generator's schema, or what is malformed in it."""
    name = data["generator"]
    if name not in generators():
        message = f"There is no generator '{name}'."
        return [source.error("unknown-generator", message, why_missing(Generator, name), key=("generator",))]
    generator: Generator[Params] = generators()[name]
    return source.validated(generator.recipe_model, data, generator)


@kept()
def all_errors(library: Snapshot) -> dict[str, list[Problem]]:
    """The errors of every file that has some, by ref."""
    errors = dict(library.errors)
    for recipe_id in library.recipes if library.manifest else ():
        source = library.folder("recipes")[recipe_id]
        if isinstance(found := _plan(library, source, {}), list):
            errors[source.ref] = found
    return dict(sorted(errors.items()))


def sound_plans(library: Snapshot) -> list[Plan[Params]]:
    """A plan for each recipe without errors."""
    errors = all_errors(library)
    sources = library.folder("recipes").values() if library.manifest else ()
    return [plan_for(library, source.id, {}) for source in sources if source.ref not in errors]


def plan_for(library: Snapshot, recipe_id: str, overrides: Mapping[str, Any]) -> Plan[Params]:
    library.require_manifest()
    recipes = library.folder("recipes")
    if not isinstance(recipe_id, str) or recipe_id not in recipes:
        hint = did_you_mean(str(recipe_id), recipes)
        raise RequestError("unknown-recipe", f"There is no recipe {quoted(recipe_id)}. {hint}")
    source = recipes[recipe_id]
    if problems := all_errors(library).get(source.ref):
        raise ContentError("broken-recipe", f"{problems[0]} {problems[0].fix}", problems)
    _refuse_odd_overrides(library, source, overrides)
    plan = _plan(library, source, overrides)
    if isinstance(plan, list):
        raise _bad_option(plan[0], source, overrides)
    return plan


@kept()
def prospect_of(lead: Plan[Params]) -> Prospect:
    """What a recipe's runs may hold. Options count only for the `lead` itself."""
    library = lead.library
    return Prospect(
        lead, lambda name: None if f"recipes/{name}" in all_errors(library) else plan_for(library, name, {})
    )


def outline_of(lead: Plan[Params]) -> Outline:
    """The main line of a recipe's runs, with each depth's likeliest maker, for when no seed is at hand."""
    return usual_outline(prospect_of(lead))


@kept(16)
def outline_for(lead: Plan[Params], seed: str) -> Outline:
    """The levels and links of one seed's run, with the branches that flags may yet call off."""
    return draw_outline(prospect_of(lead), seed)


def level_at(lead: Plan[Params], seed: str, depth: object, branch: object, flags: frozenset[str]) -> RunLevel:
    """The level that a request means, as the seed's outline has it."""
    outline = outline_for(lead, seed)
    if branch is None:
        return outline.levels[checked_depth(depth, lead.params.depths, lead.source.id)]
    planned = branch_named(lead, branch)
    depth = checked_depth(depth, planned.depths[1], planned.id)
    if planned.id not in outline.branches:
        raise AbsentLevelError("no-branch", f"The seed {quoted(seed)} has no branch '{planned.id}'.")
    if barred := next((each for each in planned.lineage if not each.spec.suits(flags)), None):
        raise AbsentLevelError("no-branch", f"The flags call off the branch '{barred.id}'.")
    if depth > (length := outline.length_of(planned.id)):
        message = f"There is no depth {depth}: with the seed {quoted(seed)}, '{planned.id}' has 1 to {length}."
        raise AbsentLevelError("bad-depth", message)
    return outline.levels[level_id(planned.id, depth)]


def branch_named(lead: Plan[Params], name: object) -> PlannedBranch:
    known = prospect_of(lead).branches
    if not isinstance(name, str) or name not in known:
        hint = did_you_mean(str(name), known)
        raise RequestError("no-branch", f"No run of '{lead.source.id}' has a branch {quoted(name)}. {hint}")
    return known[name]


def maker_of(lead: Plan[Params], level: RunLevel) -> Plan[Params]:
    """The plan that makes a level. It raises the errors of that level's recipe, if there are some."""
    return level.plan or plan_for(lead.library, level.recipe, {})


@kept(16)
def run_map(lead: Plan[Params], seed: str, flags: frozenset[str], visit: int, forced_plot: Source | None) -> RunMap:
    dealt = partial(
        deal, outline_for(lead, seed), [key.dealers for key in shared_keys()], seed, forced_plot=forced_plot
    )
    return deal_uniques(dealt(flags, visit), dealt)


def place_of_level(library: Snapshot, level: Mapping[str, Any]) -> tuple[RunMap, RunLevel]:
    """The run that a level's JSON is from, and its place in that."""
    options, seed = Options.of(level["options"]), level["seed"]
    lead = plan_for(library, level["recipe"], options.overrides)
    place = level_at(lead, seed, level["depth"], level["branch"], options.flags)
    return run_map(lead, seed, options.flags, options.visit, None), place


def plan_of_level(library: Snapshot, level: Mapping[str, Any]) -> Plan[Params]:
    options = Options.of(level["options"])
    lead = plan_for(library, level["recipe"], options.overrides)
    return maker_of(lead, level_at(lead, level["seed"], level["depth"], level["branch"], options.flags))


@kept(16, key=lambda overrides: repr(sorted(overrides.items())))
def _params_of(source: Source, overrides: Mapping[str, Any]) -> Params | list[Problem]:
    """The recipe's keys with the overrides applied. They are cached on the file, which drafts of others share."""
    assert source.parsed.data is not None
    return read_params(source, overridden(source.parsed.data, overrides))


@kept(256, key=lambda source, overrides: (source.ref, repr(sorted(overrides.items()))))
def _plan(library: Snapshot, source: Source, overrides: Mapping[str, Any]) -> Plan[Params] | list[Problem]:
    params = _params_of(source, overrides)
    if isinstance(params, list):
        return params
    generator = generators()[params.generator]
    steps = [known_steps()[name] for name in STEPS.in_params(params) if name in known_steps()]
    problems = [
        *_role_errors(library, source, params, [generator, *steps]),
        *params.reference_errors(source, library),
    ]
    palette = library.palette(Roles.of(params.roles))
    if problems or palette is None:
        return problems
    original = _plan(library.original, source, overrides) if library.original else None
    plan = Plan(library, source, generator, steps, params, palette, original if isinstance(original, Plan) else None)
    return [
        *generator.errors(plan),
        *(problem for step in dict.fromkeys(steps) for problem in step.errors(plan)),
    ] or plan


def _role_errors(library: Snapshot, source: Source, params: Params, makers: Sequence[Maker]) -> Iterator[Problem]:
    manifest = library.require_manifest()
    for role, message, fix in role_faults(manifest, Roles.of(params.roles)):
        yield source.error("bad-role", message, fix, key=("roles", role))
    needed = {role: maker for maker in makers for role in maker.tiles}
    known = [*Roles._fields, "start", *params.ROLES, *needed]
    for role, tile in params.roles.items():
        key = ("roles", role)
        if role not in (*known, "door", "water", *manifest.tiles):
            yield source.error("unknown-key", f"Unknown role `{role}`.", did_you_mean(role, known), key=key)
        elif role not in Roles._fields and tile not in manifest.tiles:
            message = f"There is no tile '{tile}' for the role {role}."
            yield source.error("bad-role", message, did_you_mean(tile, manifest.tiles), key=key)
    for role, maker in needed.items():
        if role not in params.roles and role not in manifest.tiles:
            message = f"The {culprit(maker)} needs a tile '{role}'."
            fix = f'Add it to library.toml, or name another with `roles = {{ {role} = "..." }}`.'
            yield source.error("missing-role", message, fix, key=("steps" if maker.SORT == "step" else "generator",))


@kept(256, key=lambda source, overrides: (source.ref, *overrides))
def _refuse_odd_overrides(library: Snapshot, source: Source, overrides: Mapping[str, Any]) -> None:
    """Refuse overrides that the schema would allow, but that no caller can have meant."""
    recipe = source.parsed.data or {}
    for path in overrides:
        head, _, rest = path.partition(".")
        if head in ("generator", "format"):
            raise RequestError("bad-option", f"The option '{head}' cannot be overridden. Use another recipe.")
        if head == "mix" and rest:
            models = (each.parsed.model for each in library.folder("encounters").values())
            known = {*recipe.get("mix", ()), *(m.category for m in models if isinstance(m, EncounterFile))}
            if (category := rest.partition(".")[0]) not in known:
                message = f"The option {quoted(path)} names no category. {did_you_mean(category, known)}"
                raise RequestError("bad-option", message)


def _bad_option(problem: Problem, source: Source, overrides: Mapping[str, Any]) -> RequestError:
    head = str(problem.key[0]) if problem.key else ""
    named = (path for path in overrides if path.partition(".")[0] == head or f"`{path}`" in problem.message)
    path = next(named, next(iter(overrides)))
    hint = "" if problem.code == "bad-value" else f" {problem.fix}"
    if problem.code == "unknown-key" and len(problem.key) == 1:
        assert source.parsed.data is not None
        keys = generators()[source.parsed.data["generator"]].recipe_model.model_fields
        hint = f" {did_you_mean(head, {*keys, *LEVEL_OPTIONS} - {'format', 'generator'})}"
    return RequestError("bad-option", f"Bad option {quoted(path)}: {problem.message}{hint}")
