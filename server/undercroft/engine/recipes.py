"""From a recipe's id and options to a plan, and the errors of recipes."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from undercroft.core.memo import kept
from undercroft.core.problems import ContentError, Problem, RequestError, did_you_mean, quoted
from undercroft.engine.params import Params
from undercroft.engine.plan import Plan
from undercroft.engine.registry import generators
from undercroft.engine.request import LEVEL_OPTIONS, Options, overridden
from undercroft.engine.run_schedule import RunSchedule
from undercroft.library.palette import Roles, role_faults
from undercroft.library.schema import EncounterFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.validation import shape_faults


def read_params(source: Source, data: Mapping[str, Any]) -> Params | list[Problem]:
    """The recipe's data under its generator's schema, or what is malformed in it."""
    name = data["generator"]
    if name not in generators():
        message = f"There is no generator '{name}'."
        return [source.error("unknown-generator", message, did_you_mean(name, generators()), key=("generator",))]
    model: type[Params] = generators()[name].params
    try:
        return model.model_validate(data)
    except ValidationError as error:
        return [source.error(f.code, f.message, f.fix, key=f.key) for f in shape_faults(model, data, error)]


@kept()
def all_errors(library: Snapshot) -> dict[str, list[Problem]]:
    """The errors of every file that has some, by ref."""
    errors = dict(library.errors)
    for recipe_id in library.recipes if library.manifest else ():
        source = library.folder("recipes")[recipe_id]
        if isinstance(found := _plan(library, source, {}), list):
            errors[source.ref] = found
    return dict(sorted(errors.items()))


def sound_plans(library: Snapshot) -> list[Plan[Any]]:
    """A plan for each recipe without errors."""
    errors = all_errors(library)
    sources = library.folder("recipes").values() if library.manifest else ()
    return [plan_for(library, source.id, {}) for source in sources if source.ref not in errors]


def plan_for(library: Snapshot, recipe_id: str, overrides: Mapping[str, Any]) -> Plan[Any]:
    library.require_manifest()
    recipes = library.folder("recipes")
    if not isinstance(recipe_id, str) or recipe_id not in recipes:
        hint = did_you_mean(str(recipe_id), recipes)
        raise RequestError("unknown-recipe", f"There is no recipe {quoted(recipe_id)}. {hint}")
    source = recipes[recipe_id]
    if problems := all_errors(library).get(source.ref):
        raise ContentError("broken-recipe", f"{problems[0]} {problems[0].fix}", problems)
    plan = _plan(library, source, overrides)
    if isinstance(plan, list):
        raise _bad_option(plan[0], source, overrides)
    return plan


def plan_at(lead: Plan[Any], depth: int) -> Plan[Any]:
    """The plan that makes one depth of a run. Options are the lead's alone, and so are handoffs."""
    handed = lead.params.maker_of(depth)
    return lead if handed in (None, lead.source.id) else plan_for(lead.library, handed, {})


def schedule_of(lead: Plan[Any], seed: str) -> RunSchedule:
    return RunSchedule(lead, _plans_by_depth(lead), seed)


@kept()
def _plans_by_depth(lead: Plan[Any]) -> dict[int, Plan[Any]]:
    """The plan that makes each depth of a run. A depth that is handed to a broken recipe has none."""
    broken = all_errors(lead.library)
    depths = range(1, lead.params.depths + 1)
    return {depth: plan_at(lead, depth) for depth in depths if f"recipes/{lead.params.maker_of(depth)}" not in broken}


def plan_of_level(library: Snapshot, level: Mapping[str, Any]) -> Plan[Any]:
    return plan_at(plan_for(library, level["recipe"], Options.of(level["options"]).overrides), level["depth"])


@kept(256, key=lambda source, overrides: (source.ref, repr(sorted(overrides.items()))))
def _plan(library: Snapshot, source: Source, overrides: Mapping[str, Any]) -> Plan[Any] | list[Problem]:
    assert source.parsed.data is not None
    _refuse_odd_overrides(library, source.parsed.data, overrides)
    params = read_params(source, overridden(source.parsed.data, overrides))
    if isinstance(params, list):
        return params
    problems = [*_role_errors(library, source, params), *params.reference_errors(source, library)]
    palette = library.palette(Roles.of(params.roles))
    if problems or palette is None:
        return problems
    return Plan(library, source, generators()[params.generator], params, palette)


def _role_errors(library: Snapshot, source: Source, params: Params) -> list[Problem]:
    manifest = library.require_manifest()
    problems = [
        source.error("bad-role", message, fix, key=("roles", role))
        for role, message, fix in role_faults(manifest, Roles.of(params.roles))
    ]
    for role, tile in params.roles.items():
        key = ("roles", role)
        if role not in (*Roles._fields, "door", "water", *params.ROLES, *manifest.tiles):
            problems.append(
                source.error(
                    "unknown-key",
                    f"Unknown role `{role}`.",
                    did_you_mean(role, [*Roles._fields, *params.ROLES]),
                    key=key,
                )
            )
        elif role not in Roles._fields and tile not in manifest.tiles:
            message = f"There is no tile '{tile}' for the role {role}."
            problems.append(source.error("bad-role", message, did_you_mean(tile, manifest.tiles), key=key))
    return problems


def _refuse_odd_overrides(library: Snapshot, recipe: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
    """What the schema would let through, but no caller can have meant."""
    for path in overrides:
        head, _, rest = path.partition(".")
        if head in ("generator", "format"):
            raise RequestError("bad-option", f"The option '{head}' cannot be overridden. Use another recipe.")
        if head == "mix" and rest:
            models = (source.parsed.model for source in library.folder("encounters").values())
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
        keys = generators()[source.parsed.data["generator"]].params.model_fields
        hint = f" {did_you_mean(head, {*keys, *LEVEL_OPTIONS} - {'format', 'generator'})}"
    return RequestError("bad-option", f"Bad option {quoted(path)}: {problem.message}{hint}")
