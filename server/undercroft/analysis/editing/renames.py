"""What a rename asks of each file, and whether it changes levels."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from undercroft.analysis.editing.breakage import names_in
from undercroft.core.problems import Problem, RequestError, counted, did_you_mean, quoted
from undercroft.engine.finish.steps import known_steps
from undercroft.engine.finish.targets import TARGETS
from undercroft.engine.generator import generators
from undercroft.engine.planning import all_errors
from undercroft.library.ids import MANIFEST
from undercroft.library.kind import kinds
from undercroft.library.kinds.floors.schema import USES_OF_MARKS
from undercroft.library.kinds.machines.schema import MachineFile
from undercroft.library.manifest import kind_of
from undercroft.library.models.places import ANY, names_at
from undercroft.library.models.schema import double_id
from undercroft.library.palette import Roles
from undercroft.library.references import Renames, branch_ids, places_of, renamed, with_keys, without_blocked
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

EntrySort = Literal["tiles", "things", "legend", "glyphs", "branches"]
"""The names that are no file's: a tile's, a thing's or a branch's id, a shared glyph, or the glyph of a tile."""
_MARKS = [("legend", ANY, "marks"), *USES_OF_MARKS]
_NOUNS = {"tiles": "tile", "things": "thing", "legend": "shared glyph", "glyphs": "tile with the glyph"}


def entry_renames(library: Snapshot, sort: EntrySort, old: str, new: str) -> Renames:
    """The renames that all files must follow when such a name changes. A taken name is refused."""
    if sort == "branches":
        return _branch_renames(library, old, new)
    manifest = library.require_manifest()
    tile_glyphs = [tile.glyph for tile in manifest.tiles.values()]
    names = tile_glyphs if sort == "glyphs" else getattr(manifest, sort)
    if old not in names:
        message = f"There is no {_NOUNS[sort]} {quoted(old)}. {did_you_mean(old, names, ' ')}"
        raise RequestError("unknown-name", message.strip())
    if sort in ("legend", "glyphs"):
        if new in manifest.legend or new in tile_glyphs:
            raise RequestError("exists", f"The glyph {quoted(new)} is taken.")
        if len(new) != 1 or new.isspace() or old.isspace():
            raise RequestError("bad-glyph", "A glyph is one character, and in a drawing a space is always earth.")
        if sort == "glyphs" and old in manifest.legend:
            raise RequestError("bad-glyph", f"In drawings, {quoted(old)} is the shared legend's. Rename that first.")
        return {"glyphs": {old: new}}
    if new in names:
        raise RequestError("exists", f"There is a {_NOUNS[sort]} {quoted(new)} already.")
    return {"tiles": {old: new}} if sort == "tiles" else _thing_renames(library, old, new)


def _branch_renames(library: Snapshot, old: str, new: str) -> Renames:
    """Rules name a branch by its id alone, so it is renamed in every recipe that has a branch of that id."""
    if old not in (known := branch_ids(library)):
        raise RequestError("unknown-name", f"There is no branch {quoted(old)}. {did_you_mean(old, known, ' ')}".strip())
    if new in known:
        raise RequestError("exists", f"There is a branch {quoted(new)} already.")
    for floor in library.folder("floors").values():
        if any(mark == new for _, mark in names_at(floor.parsed.data, _MARKS)):
            raise RequestError("exists", f"{floor.ref} has a mark {quoted(new)}, which would become its stairs.")
    return {"branches": {old: new}}


def _thing_renames(library: Snapshot, old: str, new: str) -> Renames:
    """The renames for a thing's id. Changes select things by id or by kind, and must keep selecting the same ones."""
    things = library.require_manifest().things
    thing_kinds, own_kind = {thing.kind for thing in things.values()}, things[old].kind
    for name in thing_kinds.intersection((old, new)):
        if own_kind != old and (source := next(_naming(library, "selectors", old), None)):
            message = f"{quoted(name)} is also a kind, so {source.ref} would select other things than it does now."
            raise RequestError("name-is-a-kind", message)
    ids = {old: new}
    if things[old].max_per_run and double_id(old) not in things:
        ids[double_id(old)] = double_id(new)
    return {"things": ids} if old in thing_kinds else {"things": ids, "selectors": ids}


def following(source: Source, renames: Renames) -> dict[str, Any] | None:
    """Returns a file's data with the renames applied, or None if it has none of the old names."""
    data, kind = _data_to_rewrite(source), kind_of(source)
    if data is None:
        return None
    if source.ref == MANIFEST:
        result = _manifest_following(source, data, renames)
    elif kind and kind.is_drawn:
        result = renamed(data, places_of(source), renames)
    else:
        # The glyphs of any other grid, such as a pattern's, are not the library's.
        result = renamed(data, places_of(source), {**renames, "glyphs": {}})
    if source.folder == "floors" and "branches" in renames:
        result = renamed(result, {"branches": _MARKS}, {"branches": renames["branches"]})
    if source.folder == "recipes":
        _keep_roles(result, renames.get("tiles", {}))
        for noun in ("encounter", "machine", "room"):
            _keep_order(result, data, noun, renames.get(f"{noun}s", {}))
    return None if repr(result) == repr(data) else result


def followers(library: Snapshot, renames: Renames) -> Iterator[tuple[Source, dict[str, Any]]]:
    """Yields each file that has an old name, with its data after the renames."""
    for source in library.sources.values() if renames else ():
        if (data := following(source, renames)) is not None:
            yield source, data


def left_behind(library: Snapshot, old_name: str) -> Iterator[Problem]:
    """Warns of each file that seems to contain the old name but cannot be rewritten."""
    for source in library.sources.values():
        if _data_to_rewrite(source) is None and old_name in source.text:
            message = f"It cannot be read, so '{old_name}' is not renamed in it."
            yield source.warning("lost-name", message, "Correct it first.")


def _data_to_rewrite(source: Source) -> dict[str, Any] | None:
    is_too_new = any(problem.code == "newer-format" for problem in source.parsed.problems)
    return None if is_too_new else source.parsed.data


def _manifest_following(source: Source, data: dict[str, Any], renames: Renames) -> dict[str, Any]:
    """Applies renames to `library.toml`, its own entries included. If it has the new name already, both stay."""
    tables = {key: data[key] for key in ("tiles", "things", "legend") if isinstance(data.get(key), dict)}
    tile_glyphs = dict(names_at(data, [("tiles", ANY, "glyph")]))
    legend = tables.get("legend", {})
    present = {**tables, "glyphs": [*legend, *tile_glyphs.values()]}
    free = {sort: without_blocked(names, present.get(sort, ())) for sort, names in renames.items()}
    result, glyphs = renamed(data, places_of(source), free), free.get("glyphs", {})
    for key, glyph in tile_glyphs.items():
        if glyph in glyphs and glyph not in legend:
            result["tiles"][key[1]]["glyph"] = glyphs[glyph]
    for table in tables:
        result[table] = with_keys(result[table], glyphs if table == "legend" else free.get(table, {}))
    return result


def _keep_roles(recipe: dict[str, Any], tiles: Mapping[str, str]) -> None:
    """Adds a renamed tile to a recipe's `roles`, since by default a role is played by the tile of the same name."""
    generator, roles = generators().get(str(recipe.get("generator"))), recipe.get("roles", {})
    if generator is None or not isinstance(roles, dict):
        return
    named = [name for _, name in names_at(recipe, [("steps",)])]
    makers = [generator, *(known_steps()[name] for name in named if name in known_steps())]
    played = [*Roles._fields, *generator.params.ROLES, *(role for maker in makers for role in maker.tiles)]
    roles = {role: tiles[role] for role in played if role in tiles} | roles
    roles = {role: tile for role, tile in roles.items() if role != tile or tile not in tiles.values()}
    if roles != recipe.get("roles", {}):
        recipe["roles"] = roles
        if not roles:
            del recipe["roles"]


def _keep_order(recipe: dict[str, Any], original: Mapping[str, Any], noun: str, ids: Mapping[str, str]) -> None:
    """Renames a requirement's `after` where it names a file of that sort, and leaves it where it names a tag."""
    required = {name for _, name in names_at(original, [("require", ANY, noun)])}
    for key, name in names_at(original, [("require", ANY, "after")]):
        if name in required and name in ids:
            recipe["require"][key[1]]["after"] = ids[name]


def _naming(library: Snapshot, sort: str, name: str) -> Iterator[Source]:
    return (each for each in library.sources.values() if any(found[:2] == (sort, name) for found in names_in(each)))


def _has_prop(source: Source, persona: str) -> bool:
    """Whether a file gives some thing that persona. A target names one too, but is in no level."""
    return any((sort, name) == ("personas", persona) and key[0] != TARGETS.name for sort, name, key in names_in(source))


def why_an_entry_changes_levels(sort: EntrySort) -> str:
    if sort == "branches":
        return "A branch's id keys its draws, so its levels change, and so may the depths of its stairs and its key."
    if sort == "things":
        return "A thing's id is in every level that has it, and keys its draws, so those levels change."
    if sort == "tiles":
        return "A tile's id is in every level that has it, and may give it a role, so those levels change."
    return "Draws are keyed by a cell's glyph, so the levels that have it may change."


def why_a_file_changes_levels(before: Snapshot, after: Snapshot, old_ref: str, new_ref: str) -> str | None:
    """Says why renaming a file may change levels, or returns None if every level keeps its fingerprint."""
    (folder, _, old_id), new_id = old_ref.partition("/"), new_ref.partition("/")[2]
    if folder == "personas" and (users := [each for each in before.sources.values() if _has_prop(each, old_id)]):
        where = counted(len(users), "file")
        return (
            f"Things carry its id as their `persona` in {where}, so the levels that have them get another fingerprint."
        )
    spec = before.sources[old_ref].parsed.model
    if isinstance(spec, MachineFile) and spec.lock and spec.lock.thing:
        return "Its key carries its id in the prop `opens`, so the levels that have it get another fingerprint."
    is_a_tag = folder == "pieces" and new_id in getattr(spec, "tags", ())
    if not is_a_tag and (source := next(_naming(before, folder, new_id), None)):
        return f"{source.ref} names '{new_id}' already, and would get this file, so levels may change."
    if {new_ref if ref == old_ref else ref for ref in all_errors(before)} != all_errors(after).keys():
        return "Other files than before would have errors, so levels may change."
    if plugin := kinds()[folder].plugin:
        return f"The plug-in '{plugin.name}' is given its id, so levels may change."
    return None
