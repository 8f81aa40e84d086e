"""The sprites of a web bundle: today's, and those that only the levels of a release still need."""

from contextlib import suppress
from typing import Any

from undercroft.api import Library
from undercroft.core.problems import ContentError
from undercroft.formats.art import Art


def packed_art(library: Library) -> dict[str, Any] | None:
    """An id that today's library lacks looks as it did in the newest release that has it."""
    if (art := Art.of(library._snapshot)) is None:
        return None
    manifest, shelf = library._snapshot.require_manifest(), library._shelf
    tiles, things = set(manifest.tiles), set(manifest.with_doubles)
    for release in map(shelf.open, reversed(shelf.releases())):
        if (then := release.manifest) is None:
            continue
        old_tiles, old_things = then.tiles.keys() - tiles, then.with_doubles.keys() - things
        tiles, things = tiles | old_tiles, things | old_things
        # A release cannot be mended, so a spoilt picture in one must not stop every later bundle.
        with suppress(ContentError):
            if (old_tiles or old_things) and (earlier := Art.of(release)):
                art = art.with_retired(earlier, old_tiles, old_things)
    return art.packed(tiles, things)
