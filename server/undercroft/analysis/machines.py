"""How a machine fares: what `check` can tell from the files, and what building it in many dungeons shows."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from undercroft.core.problems import ContentError, Problem, did_you_mean
from undercroft.engine import runner
from undercroft.engine.build import GivenUpError
from undercroft.engine.recipes import plan_for
from undercroft.engine.request import Force, Options, checked_depth
from undercroft.library.machine_schema import MachineFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def machine_warnings(library: Snapshot, source: Source, spec: MachineFile) -> Iterator[Problem]:
    models = (each.parsed.model for each in library.folder("machines").values())
    others = [model for model in models if isinstance(model, MachineFile) and model.enabled]
    if not spec.features and not spec.lock:
        yield source.warning(
            "empty-machine", "It has no features, so it builds nothing.", "Add one.", key=("features",)
        )
    if spec.hands_key_over and not any(spec.can_hand_to(other) for other in others):
        fix = "Give a machine a feature with `holds_key`, or give this one a feature that `opens` it."
        yield source.warning("no-holder", "No machine can hold its key, so it is never built.", fix, key=("lock",))
    if spec.is_holder and not any(other.can_hand_to(spec) for other in others):
        message = "No machine hands it a key, so it is never built."
        yield source.warning("never-drawn", message, "Give another machine a `[lock]`.", key=("features",))
    yield from _key_warnings(source, spec)
    yield from _trigger_warnings(library, source, spec)
    things = library.require_manifest().things
    if spec.lock and spec.lock.thing and spec.lock.thing not in things:
        fix = did_you_mean(spec.lock.thing, things, "Declare it in library.toml.")
        yield source.warning(
            "undeclared-thing", f"The thing '{spec.lock.thing}' is not declared.", fix, key=("lock", "thing")
        )


def _key_warnings(source: Source, spec: MachineFile) -> Iterator[Problem]:
    if spec.lock and spec.hands_key_over and not spec.lock.thing:
        message = "Its lock names no `thing` for a key, so a player finds nothing that opens it."
        yield source.warning("invisible-key", message, "Give the lock a `thing`.", key=("lock", "thing"))
    for index, feature in enumerate(spec.features):
        if feature.opens and not (feature.thing or feature.table or feature.tile):
            message = f"The feature '{feature.label}' opens the lock, and there is nothing of it to see."
            yield source.warning("invisible-key", message, "Give it a `thing` or a `tile`.", key=("features", index))


def _trigger_warnings(library: Snapshot, source: Source, spec: MachineFile) -> Iterator[Problem]:
    features, tiles = {each.id: each for each in spec.features}, library.require_manifest().tiles
    for index, trigger in enumerate(spec.triggers):
        origin, target = features.get(trigger.source), features.get(trigger.target)
        if origin is None or target is None:
            continue
        tile = tiles.get(origin.tile or "")
        if empty := next((each for each in (origin, target) if each.share == 0 and not each.least), None):
            why, fix = f"the feature '{empty.label}' gets no cell", "Raise its `share` or its `minimum`."
        elif trigger.on != "reach" and not (origin.thing or origin.table or origin.holds_key):
            why, fix = f"'{origin.label}' has no thing to {trigger.on}", 'Give it one, or use `on = "reach"`.'
        elif trigger.on == "reach" and ("wall" in origin.place or (tile and not tile.passable)):
            why, fix = f"nobody can step on '{origin.label}'", 'Put it on open ground, or use `on = "use"`.'
        else:
            continue
        yield source.warning("idle-trigger", f"This trigger can never fire: {why}.", fix, key=("triggers", index))


def trial(library: Snapshot, recipe: str, ref: str, depth: int, seeds: range) -> dict[str, Any]:
    """Forces a machine or a quest into each seed's level, ahead of any other. For a quest, `depth` is a tier."""
    params = plan_for(library, recipe, {}).params
    depth, stage = params.stage(checked_depth(depth, params.content_depths, recipe))
    options, forced = Options.of({"usage": 0, "events_per_run": [], **stage}), Force(ref)
    failures: Counter[str] = Counter()
    for seed in seeds:
        try:
            runner.make(library, recipe, str(seed), depth, options, forced)
        except ContentError as error:
            if error.code != "does-not-fit":
                raise
            failures[error.rejection.detail if isinstance(error, GivenUpError) else error.problems[0].message] += 1
    listed = [{"reason": reason, "count": count} for reason, count in failures.most_common()]
    return {"tried": len(seeds), "built": len(seeds) - failures.total(), "failures": listed}
