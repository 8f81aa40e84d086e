"""What `undercroft.load` returns: the public Python surface for a game."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from undercroft.bundled import STARTER_LIBRARY
from undercroft.core.level import Level
from undercroft.core.problems import ContentError, Problem, RequestError, UndercroftError
from undercroft.core.run import Run
from undercroft.engine import runner
from undercroft.engine.recipe.expectation import as_expected
from undercroft.library.snapshot import Snapshot
from undercroft.store.disk.folder import read_library
from undercroft.store.releases.checking import release_problems
from undercroft.store.releases.shelf import Shelf

__all__ = ["ContentError", "Level", "Library", "Problem", "RequestError", "Run", "UndercroftError", "load"]


class Library:
    """A library as it was when loaded. It is immutable, picklable, and safe to share between threads."""

    def __init__(self, snapshot: Snapshot, shelf: Shelf | None = None) -> None:
        """Wraps a snapshot. Call `undercroft.load` to get a library."""
        self._snapshot, self._shelf = snapshot, shelf or Shelf(None)

    @property
    def hash(self) -> str:
        """The hash of the library's parsed data. Comments, layout and line ends do not affect it."""
        return self._snapshot.hash

    @property
    def recipes(self) -> list[str]:
        return list(self._snapshot.folder("recipes"))

    @property
    def first_recipe(self) -> str | None:
        """The recipe that `library.toml` names as the one to open on, if it names one that is there."""
        manifest = self._snapshot.manifest
        return manifest.first_recipe if manifest and manifest.first_recipe in self.recipes else None

    @property
    def releases(self) -> list[str]:
        """The names of its releases, the oldest first. They are read from its folder when they are asked for."""
        return [release.name for release in self._shelf.releases()]

    def release(self, name: str) -> "Library":
        """Returns the library as it was in the release with this name or hash. Its own hash gives itself."""
        return Library(self._shelf.get(name, self._snapshot), self._shelf)

    def generate(
        self,
        recipe: str,
        seed: str | int | None = None,
        depth: int = 1,
        options: Mapping[str, Any] | None = None,
        *,
        branch: str | None = None,
        trace: bool = False,
        strict: bool = False,
        force: Mapping[str, Any] | None = None,
        library: str | None = None,
        fingerprint: str | None = None,
    ) -> Level:
        """Generates one level, from a random seed if none is given.

        `branch` is the id of a side branch, in which `depth` counts from 1. A run without it is the error `no-branch`.
        `options` override recipe keys by dotted path, and may hold `flags` and `visit`.
        With `strict`, a file with errors raises instead of being skipped.
        `force` is `{"prefab": "encounters/armory"}`, perhaps with `room`, `link` and `quadrant`.
        `library` is the name or hash of a release to generate from.
        With `fingerprint`, any other level is the error `level-changed`.

        Raises `RequestError` for a wrong call, and `ContentError` if the library cannot make the level.
        """
        snapshot = self._chosen(library)
        level = runner.generate(
            snapshot, recipe, seed, depth, options, branch=branch, trace=trace, strict=strict, force=force
        )
        return as_expected(level, fingerprint, seed)

    def run(
        self,
        recipe: str,
        seed: str | int | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        trace: bool = False,
        strict: bool = False,
        force: Mapping[str, Any] | None = None,
        library: str | None = None,
        fingerprint: str | None = None,
    ) -> Run:
        """Generates every level of a seed, those of its branches too. Each is exactly what `generate` gives for it."""
        run = runner.run(self._chosen(library), recipe, seed, options, trace=trace, strict=strict, force=force)
        return as_expected(run, fingerprint, seed)

    def play(
        self,
        recipe: str,
        seed: str | int | None = None,
        depth: int = 1,
        options: Mapping[str, Any] | None = None,
        *,
        persona: str,
        branch: str | None = None,
        run: bool = False,
        from_top: bool = False,
        orders: Sequence[Mapping[str, Any]] = (),
        watch: bool = False,
        strict: bool = False,
        force: Mapping[str, Any] | None = None,
        library: str | None = None,
    ) -> dict[str, Any]:
        """Has the hero `persona` play a level, and returns the report that `undercroft play` writes as JSON.

        With `run` it goes on down from `depth` until the run ends. With `from_top` it plays the depths above first.
        `watch` adds the level and every agent's thoughts. The other arguments are those of `generate`.
        """
        from undercroft.play.control.orders import checked_orders
        from undercroft.play.itinerary import extent_of
        from undercroft.play.playtest import Playtest

        extent = extent_of(run=run, from_top=from_top)
        given = checked_orders(list(orders) if isinstance(orders, tuple) else orders)
        playtest = Playtest(recipe, persona, seed, depth, options, extent, given, watch, strict, force, branch=branch)
        return playtest.report(self._chosen(library))

    def _chosen(self, library: str | None) -> Snapshot:
        return self._snapshot if library in (None, "") else self._shelf.get(library, self._snapshot)

    def check(self, *, sample: bool = True) -> list[Problem]:
        """Lists every error and warning, by file and line. With `sample` it also tries a fixed set of seeds."""
        from undercroft.analysis.checks.check import check_library, check_thoroughly

        problems = check_thoroughly(self._snapshot) if sample else check_library(self._snapshot)
        return problems + release_problems(self._shelf, sample=sample)

    def with_drafts(self, drafts: Mapping[str, Mapping[str, Any] | str | None]) -> "Library":
        """Returns this library with some files replaced, as in `{"encounters/armory": data, TOML text or None}`."""
        return Library(self._snapshot.with_drafts(drafts), self._shelf)

    def __repr__(self) -> str:
        return f"<Library {self.hash[:8]}, {len(self._snapshot.sources)} files>"


def load(folder: str | PathLike[str] | None = None) -> Library:
    """Read a library's folder; the starter library if none is given. Broken files do not stop it."""
    root = STARTER_LIBRARY if folder is None else Path(folder)
    return Library(read_library(root), Shelf(root.resolve()))
