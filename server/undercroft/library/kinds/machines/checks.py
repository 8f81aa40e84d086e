"""A machine's errors and warnings: what no level could give it, and names that the library lacks."""

from collections.abc import Iterator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.kind import Shelf
from undercroft.library.kinds.machines.schema import Feature, MachineFile
from undercroft.library.models.schema import LibraryFile
from undercroft.library.names import missing_tables, tile_errors, undeclared_thing, unknown_tiles
from undercroft.library.source import Source


def machine_errors(source: Source, spec: MachineFile, shelf: Shelf) -> Iterator[Problem]:
    manifest, tables = shelf.require_manifest(), shelf.folder("tables")
    ids: list[str] = []
    for index, feature in enumerate(spec.features):
        key = ("features", index)
        yield from missing_tables(source, {key: feature}, tables)
        passable = False if "wall" in feature.place else True if "doorway" in feature.place else None
        # A wandering feature with things needs an open tile, or those in its middle would be out of reach.
        passable = True if feature.wander and (feature.thing or feature.table) else passable
        yield from tile_errors(source, manifest, feature.tile, (*key, "tile"), passable=passable)
        yield from unknown_tiles(source, manifest, feature.on, (*key, "on"))
        if feature.id in ids:
            yield source.error("duplicate-id", f"Two features are called '{feature.id}'.", "Rename one.", key=key)
        ids += [feature.id] if feature.id else []
        if fault := _misplaced(spec, feature) or _too_big(manifest, feature):
            yield source.error("bad-feature", f"The feature '{feature.label}' {fault[0]}.", fault[1], key=key)
    for flag in ("opens", "holds_key"):
        if sum(getattr(feature, flag) for feature in spec.features) > 1:
            yield source.error("several-keys", f"Several features have `{flag}`.", "Keep one.", key=("features",))
    if spec.lock:
        yield from tile_errors(source, manifest, spec.lock.tile, ("lock", "tile"), passable=True)
        if manifest.is_big(spec.lock.thing):
            message = f"The key, '{spec.lock.thing}', is more than one cell."
            yield source.error("thing-too-big", message, "Use a small thing.", key=("lock", "thing"))
        if spec.site == "area":
            yield source.error("bad-lock", "An area has no doorway to lock.", "Use a room.", key=("lock",))
    for index, trigger in enumerate(spec.triggers):
        yield from tile_errors(source, manifest, trigger.into, ("triggers", index, "into"), passable=True)
        for end, name in (("source", trigger.source), ("target", trigger.target)):
            if name not in ids:
                fix = did_you_mean(name, ids, "Give a feature that `id`.")
                yield source.error(
                    "unknown-feature", f"There is no feature '{name}'.", fix, key=("triggers", index, end)
                )


def _misplaced(spec: MachineFile, feature: Feature) -> tuple[str, str] | None:
    if spec.site == "area" and (odd := {"doorway", "inside", "outside"} & {*feature.place}):
        return f"is to be {min(odd)}, but an area has no door", "Use a room or a vestibule."
    if feature.opens and spec.lock is None:
        return "opens a lock, but the machine has none", "Add `[lock]`."
    is_inside = "inside" in feature.place or (spec.site == "room" and "outside" not in feature.place)
    if feature.opens and is_inside and "doorway" not in feature.place:
        return "would lie behind the lock that it opens", "Place it `outside`."
    return None


def _too_big(manifest: LibraryFile, feature: Feature) -> tuple[str, str] | None:
    tile = manifest.tiles.get(feature.tile or "")
    is_cramped = (
        feature.wander or {"wall", "doorway"} & {*feature.place} or (tile and (tile.hidden or not tile.passable))
    )
    if is_cramped and (big := next(filter(manifest.is_big, feature.thing), None)):
        return (
            f"has the big thing '{big}', which needs open ground",
            "Drop its `wander`, solid `tile`, wall or doorway.",
        )
    return None


def machine_warnings(source: Source, spec: MachineFile, shelf: Shelf) -> Iterator[Problem]:
    models = (each.parsed.model for each in shelf.folder("machines").values())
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
    yield from _trigger_warnings(source, spec, shelf)
    yield from undeclared_thing(
        source, shelf.require_manifest(), spec.lock.thing if spec.lock else None, ("lock", "thing")
    )


def _key_warnings(source: Source, spec: MachineFile) -> Iterator[Problem]:
    if spec.lock and spec.hands_key_over and not spec.lock.thing:
        message = "Its lock names no `thing` for a key, so a player finds nothing that opens it."
        yield source.warning("invisible-key", message, "Give the lock a `thing`.", key=("lock", "thing"))
    for index, feature in enumerate(spec.features):
        if feature.opens and not (feature.thing or feature.table or feature.tile):
            message = f"The feature '{feature.label}' opens the lock, and there is nothing of it to see."
            yield source.warning("invisible-key", message, "Give it a `thing` or a `tile`.", key=("features", index))


def _trigger_warnings(source: Source, spec: MachineFile, shelf: Shelf) -> Iterator[Problem]:
    features, tiles = {each.id: each for each in spec.features}, shelf.require_manifest().tiles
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
