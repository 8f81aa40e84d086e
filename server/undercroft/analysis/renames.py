"""What an edit of `library.toml` renames, and what that asks of the other files."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from undercroft.engine.generator import generators
from undercroft.engine.steps import known_steps
from undercroft.library.ids import MANIFEST
from undercroft.library.palette import Roles
from undercroft.library.places import names_at
from undercroft.library.references import Renames, places_of, renamed, without_blocked
from undercroft.library.schema import LibraryFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

_TELLING_KEYS = {"glyph", "color", "sprite", "props"}


def manifest_renames(before: Source | None, after: Source | None) -> Renames:
    """The tiles, things and glyphs that have another name `after`."""
    old, new = (source.parsed.model if source else None for source in (before, after))
    if not (isinstance(old, LibraryFile) and isinstance(new, LibraryFile)):
        return {}
    tiles, things = _matched(old.tiles, new.tiles, _is_akin), _matched(old.things, new.things, _is_akin)
    glyphs = _matched(old.legend, new.legend, _is_same)
    for name, tile in old.tiles.items():
        later = new.tiles.get(tiles.get(name, name))
        if later and tile.glyph != later.glyph and tile.glyph not in (" ", *old.legend):
            is_drawable = later.glyph not in (" ", *new.legend)
            glyphs |= {tile.glyph: later.glyph} if is_drawable else {}
    kinds = {thing.kind for thing in old.things.values()}
    selectors = {name: other for name, other in things.items() if name not in kinds}
    found = {"tiles": tiles, "things": things, "selectors": selectors, "glyphs": glyphs}
    return {sort: names for sort, names in found.items() if names}


def following(source: Source, renames: Renames) -> dict[str, Any] | None:
    """The file's data with the new names; None if it has none of the old ones."""
    data = source.parsed.data
    if data is None or any(problem.code == "newer-format" for problem in source.parsed.problems):
        return None
    result = renamed(data, places_of(source), renames)
    if source.folder == "recipes":
        _keep_roles(result, renames.get("tiles", {}))
    return None if repr(result) == repr(data) else result


def followers(library: Snapshot, renames: Renames) -> Iterator[tuple[Source, dict[str, Any]]]:
    """Each file that has an old name, and its data with the new ones."""
    for source in library.sources.values() if renames else ():
        if (data := following(source, renames)) is not None:
            yield source, data


def as_if_saved(saved: Snapshot, drafted: Snapshot) -> Snapshot:
    """`drafted`, with the references that would follow if its `library.toml` were saved."""
    before, after = saved.sources.get(MANIFEST), drafted.sources.get(MANIFEST)
    if before is after:
        return drafted
    return drafted.with_drafts({each.ref: data for each, data in followers(drafted, manifest_renames(before, after))})


def _matched(
    old: Mapping[str, BaseModel], new: Mapping[str, BaseModel], is_akin: Callable[[BaseModel, BaseModel], bool]
) -> dict[str, str]:
    """The new names of entries that are back under another: unchanged, or in their place and akin.

    A name may pass from one entry to another, as when two are swapped.
    """
    in_place = dict(zip(old, new, strict=False))
    matches = {
        name: other
        for name, other in in_place.items()
        if name != other and is_akin(old[name], new[other]) and _is_nearer(old[name], new[other], new.get(name))
    }
    # An entry that moved aside, unchanged, is a surer match than a kindred one in its place.
    newcomers = [name for name in new if name not in old]
    for name in (name for name in old if name not in new):
        if name not in matches or not _is_same(old[name], new[matches[name]]):
            taken = {other for each, other in matches.items() if _is_same(old[each], new[other])}
            twins = [other for other in newcomers if other not in taken and _is_same(old[name], new[other])]
            if twins:
                matches = {each: other for each, other in matches.items() if other != twins[0]} | {name: twins[0]}
    return without_blocked(matches, old)


def _changed_keys(old: BaseModel, new: BaseModel) -> set[str]:
    return {key for key, value in old if value != getattr(new, key)}


def _is_same(old: BaseModel, new: BaseModel) -> bool:
    return not _changed_keys(old, new)


def _is_akin(old: BaseModel, new: BaseModel) -> bool:
    """Whether at most one key differs, or one that was set and tells entries apart is still the same."""
    changed = _changed_keys(old, new)
    return len(changed) <= 1 or bool((_TELLING_KEYS & old.model_fields_set) - changed)


def _is_nearer(old: BaseModel, candidate: BaseModel, namesake: BaseModel | None) -> bool:
    return namesake is None or len(_changed_keys(old, candidate)) < len(_changed_keys(old, namesake))


def _keep_roles(recipe: dict[str, Any], tiles: Mapping[str, str]) -> None:
    """A tile plays the role of its own name, so once it is renamed the recipe must say so."""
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
