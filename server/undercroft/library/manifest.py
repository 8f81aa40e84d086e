"""`library.toml`, which is checked and edited as a kind of file is, though it has no folder."""

from collections.abc import Iterator
from typing import Any

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.ids import MANIFEST
from undercroft.library.kind import Kind, Shelf, kinds
from undercroft.library.models.places import ANY, IN_LEGEND, KeyPath, joined, props_at
from undercroft.library.models.schema import Contents, LibraryFile
from undercroft.library.names import missing_tables
from undercroft.library.palette import legend_faults, shared_glyphs
from undercroft.library.source import Source


def _errors(source: Source, manifest: LibraryFile, shelf: Shelf) -> Iterator[Problem]:
    yield from shared_glyphs(source, manifest)
    yield from (problem for _, problem in legend_faults(source, manifest.legend, manifest))
    entries: dict[KeyPath, Contents] = {("legend", glyph): entry for glyph, entry in manifest.legend.items()}
    yield from missing_tables(source, entries, shelf.folder("tables"))


def _warnings(source: Source, manifest: LibraryFile, shelf: Shelf) -> Iterator[Problem]:
    if (name := manifest.first_recipe) and name not in shelf.folder("recipes"):
        fix = did_you_mean(name, shelf.folder("recipes"))
        yield source.warning("unknown-recipe", f"There is no recipe '{name}' to open on.", fix, key=("first_recipe",))


MANIFEST_KIND = Kind(
    name=MANIFEST,
    help="manual/library-format#tiles-and-things",
    model=LibraryFile,
    noun=MANIFEST,
    about="The tiles and things of a library, and the legend that every prefab can use.",
    errors=_errors,
    warnings=_warnings,
    references=joined(
        IN_LEGEND,
        props_at("things", ANY),
        {"tiles": [("tiles", ANY, "joins")], "recipes": [("first_recipe",)]},
    ),
)


def kind_of(source: Source) -> Kind[Any] | None:
    """The kind of a file, or None if it came from a plug-in that is no longer installed."""
    return MANIFEST_KIND if source.folder == MANIFEST else kinds().get(source.folder)
