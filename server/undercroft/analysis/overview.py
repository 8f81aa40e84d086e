"""Summaries of a library, for those who browse and edit it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from undercroft.analysis.check import check_library
from undercroft.core.problems import Problem
from undercroft.engine.params import Params
from undercroft.engine.recipes import all_errors, plan_for, sound_plans
from undercroft.library.event_schema import EventFile
from undercroft.library.ids import FOLDERS
from undercroft.library.machine_schema import MachineFile
from undercroft.library.palette import Roles
from undercroft.library.quest_schema import QuestFile
from undercroft.library.schema import CandidateFile, EncounterFile, LegendEntry, PrefabFile, QuadrantFile, TableFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def describe_entry(entry: LegendEntry) -> str:
    """
    >>> describe_entry(LegendEntry(table="loot", depth_bonus=3, chance=50, tile="moss", sealed=True))
    'table loot +3 (50%) on moss, sealed'
    """
    what = f"table {entry.table}" if entry.table else " + ".join(entry.thing)
    what += f" {entry.depth_bonus:+}" if entry.depth_bonus else ""
    what += f" ({entry.chance:g}%)" if entry.chance < 100 else ""
    parts = [f"{what} on {entry.tile}" if what and entry.tile else what or entry.tile or "floor"]
    parts += [name for name, marked in (("sealed", entry.sealed), ("way in", entry.way_in)) if marked]
    parts += [f"{name} '{lock}'" for name, lock in (("lock", entry.lock), ("opens", entry.opens)) if lock]
    return ", ".join(parts)


def file_summaries(library: Snapshot, more_problems: Sequence[Problem]) -> list[dict[str, Any]]:
    counts = Counter((problem.file, problem.severity) for problem in [*check_library(library), *more_problems])
    return [
        {
            "ref": source.ref,
            "folder": source.folder,
            "id": source.id,
            "etag": f'"{source.revision}"',
            "errors": counts[source.path, "error"],
            "warnings": counts[source.path, "warning"],
            **_details(library, source),
        }
        for source in library.sources.values()
    ]


def _details(library: Snapshot, source: Source) -> dict[str, Any]:
    spec = source.parsed.model
    details: dict[str, Any] = {"name": spec.name if spec else "", "notes": spec.notes if spec else ""}
    details |= {"enabled": getattr(spec, "enabled", True), "tags": getattr(spec, "tags", [])}
    prefab = library.readable_prefab(source)
    if isinstance(spec, QuadrantFile):
        details |= {"set": spec.set, "rooms": len(spec.rooms)}
    if isinstance(spec, EncounterFile):
        details["category"] = spec.category
    if isinstance(spec, TableFile):
        details["entries"] = len(spec.entries)
    if isinstance(spec, EventFile):
        details["changes"] = len(spec.changes)
    if isinstance(spec, MachineFile):
        details |= {"site": spec.site, "features": len(spec.features)}
    if isinstance(spec, QuestFile):
        details["site"] = f"gated {spec.gate}"
    if prefab:
        details["size"] = list(prefab.box[2:])
    return details


def recipe_summaries(library: Snapshot) -> list[dict[str, Any]]:
    errors = all_errors(library)
    summaries = []
    for recipe_id, source in library.folder("recipes").items():
        summary: dict[str, Any] = {
            "id": recipe_id,
            "name": recipe_id,
            "depths": 1,
            "size": None,
            "generator": None,
            "folders": [],
            "sliders": [],
            "categories": [],
            "stages": [],
            "all_stages": {"label": "every depth", "options": {}},
        }
        if library.manifest and source.ref not in errors:
            plan = plan_for(library, recipe_id, {})
            params = plan.params
            sliders = [slider._asdict() for slider in params.sliders()]
            summary |= {
                "name": params.name or recipe_id,
                "depths": params.depths,
                "size": getattr(params, "size", None),
                "generator": params.generator,
                "folders": list(plan.generator.folders),
                "sliders": sliders,
                "categories": list(params.mix or ()),
                "stages": [_stage(params, number) for number in range(1, params.content_depths + 1)],
                "all_stages": dict(zip(("label", "options"), params.all_stages(), strict=True)),
            }
        summaries.append(summary | {"broken": source.ref in errors})
    return summaries


def _stage(params: Params, number: int) -> dict[str, Any]:
    """What to ask for to see contents of that depth."""
    depth, options = params.stage(number)
    return {"label": f"{params.DEPTH_WORD.title()} {number}", "depth": depth, "options": options}


def vocabulary(library: Snapshot) -> dict[str, Any]:
    models = [source.parsed.model for source in library.sources.values()]
    prefabs = [model for model in models if isinstance(model, CandidateFile)]
    recipes = [plan.params for plan in sound_plans(library)]
    manifest = library.manifest
    mixed = {name for params in recipes for name in params.mix or ()}
    guarded = [*prefabs, *(requirement for params in recipes for requirement in params.require)]
    return {
        "name": manifest.name if manifest else "",
        "tiles": {name: tile.model_dump() for name, tile in manifest.tiles.items()} if manifest else {},
        "things": {name: thing.model_dump() for name, thing in manifest.things.items()} if manifest else {},
        "legend": (library.source("library").json_data or {}).get("legend", {}) if manifest else {},
        "roles": list(dict.fromkeys([*Roles._fields, *(role for params in recipes for role in params.ROLES)])),
        "files": {folder: list(library.folder(folder)) for folder in FOLDERS},
        "categories": sorted(mixed | {spec.category for spec in prefabs if isinstance(spec, EncounterFile)}),
        "sets": sorted({spec.set for spec in prefabs if isinstance(spec, QuadrantFile)} - {""}),
        "tags": sorted({tag for spec in prefabs for tag in spec.tags}),
        "groups": sorted({spec.group for spec in prefabs if isinstance(spec, PrefabFile) and spec.group}),
        "flags": sorted({flag for spec in guarded for flag in spec.when + spec.unless}),
    }
