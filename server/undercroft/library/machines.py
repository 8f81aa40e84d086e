"""What a machine asks for that no dungeon could give, or names and the library lacks."""

from collections.abc import Collection, Iterator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.machine_schema import Feature, MachineFile
from undercroft.library.schema import LibraryFile
from undercroft.library.source import Source
from undercroft.library.tables import unknown_table
from undercroft.library.toml.lines import KeyPath


def tile_errors(
    source: Source, manifest: LibraryFile, name: str | None, key: KeyPath, *, passable: bool | None = None
) -> Iterator[Problem]:
    """For a tile that is to be laid."""
    if name is None:
        return
    if name not in manifest.tiles:
        yield source.error("unknown-tile", f"There is no tile '{name}'.", did_you_mean(name, manifest.tiles), key=key)
    elif name in ("earth", "exit"):
        yield source.error("bad-value", f"It cannot lay {name}.", "Use wall or floor.", key=key)
    elif passable not in (None, manifest.tiles[name].passable):
        wanted = "passable" if passable else "impassable"
        yield source.error(
            "bad-value", f"The tile here must be {wanted}, and '{name}' is not.", "Use another.", key=key
        )


def machine_errors(
    source: Source, spec: MachineFile, manifest: LibraryFile, tables: Collection[str]
) -> Iterator[Problem]:
    ids: list[str] = []
    for index, feature in enumerate(spec.features):
        key = ("features", index)
        if feature.table and feature.table not in tables:
            yield unknown_table(source, feature.table, tables, (*key, "table"))
        passable = False if "wall" in feature.place else True if "doorway" in feature.place else None
        # Things amid a solid gulf would be out of reach.
        passable = True if feature.wander and (feature.thing or feature.table) else passable
        yield from tile_errors(source, manifest, feature.tile, (*key, "tile"), passable=passable)
        for name in (name for name in feature.on if name not in manifest.tiles):
            yield from tile_errors(source, manifest, name, (*key, "on"))
        if feature.id in ids:
            yield source.error("duplicate-id", f"Two features are called '{feature.id}'.", "Rename one.", key=key)
        ids += [feature.id] if feature.id else []
        if fault := _misplaced(spec, feature):
            yield source.error("bad-feature", f"The feature '{feature.label}' {fault[0]}.", fault[1], key=key)
    for flag in ("opens", "holds_key"):
        if sum(getattr(feature, flag) for feature in spec.features) > 1:
            yield source.error("several-keys", f"Several features have `{flag}`.", "Keep one.", key=("features",))
    if spec.lock:
        yield from tile_errors(source, manifest, spec.lock.tile, ("lock", "tile"), passable=True)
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
