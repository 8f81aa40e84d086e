"""What an edit of `library.toml` renames, and what that asks of the other files."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from undercroft.generators.registry import GENERATORS
from undercroft.library.ids import MANIFEST
from undercroft.library.palette import Roles
from undercroft.library.references import Renames, renamed
from undercroft.library.schema import LibraryFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def manifest_renames(before: Source | None, after: Source | None) -> Renames:
    """The tiles, things and glyphs that have another name `after`."""
    old, new = (source.parsed.model if source else None for source in (before, after))
    if not (isinstance(old, LibraryFile) and isinstance(new, LibraryFile)):
        return {}
    tiles, things = _matched(old.tiles, new.tiles, 1), _matched(old.things, new.things, 1)
    glyphs = _matched(old.legend, new.legend, 0)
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
    result = renamed(data, renames)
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


def _matched(old: Mapping[str, BaseModel], new: Mapping[str, BaseModel], leeway: int) -> dict[str, str]:
    """An entry is renamed if it is back under a new name: unchanged, or in its place with `leeway` keys changed."""
    gone, come = [name for name in old if name not in new], [name for name in new if name not in old]
    places = {name: index for entries in (old, new) for index, name in enumerate(entries)}
    matches: dict[str, str] = {}
    for most, in_place in ((0, True), (0, False), (leeway, True)):
        for name in (name for name in gone if name not in matches):
            for other in (other for other in come if other not in matches.values()):
                changed = sum(value != getattr(new[other], key) for key, value in old[name])
                if changed <= most and (places[name] == places[other] or not in_place):
                    matches[name] = other
                    break
    return matches


def _keep_roles(recipe: dict[str, Any], tiles: Mapping[str, str]) -> None:
    """A tile plays the role of its own name, so once it is renamed the recipe must say so."""
    generator, roles = GENERATORS.get(str(recipe.get("generator"))), recipe.get("roles", {})
    if generator is None or not isinstance(roles, dict):
        return
    roles = {role: tiles[role] for role in (*Roles._fields, *generator.params.ROLES) if role in tiles} | roles
    roles = {role: tile for role, tile in roles.items() if role != tile or tile not in tiles.values()}
    if roles != recipe.get("roles", {}):
        recipe["roles"] = roles
        if not roles:
            del recipe["roles"]
