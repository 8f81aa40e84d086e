"""Impact: the levels that differ between two libraries."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from undercroft.core.fingerprint import parts_of
from undercroft.core.level import Level, contents_of
from undercroft.core.problems import ContentError, RequestError, UndercroftError
from undercroft.core.stairs import level_name
from undercroft.engine.run.run_map import level_id
from undercroft.library.snapshot import Snapshot
from undercroft.survey.counterparts import recipe_counterpart
from undercroft.survey.moves import moves_at
from undercroft.survey.scope import Example, Scope, example_dict
from undercroft.survey.study import Study

Change = dict[str, Any]
Side = Level | ContentError


class _Findings(NamedTuple):
    levels: int
    changes: list[Change]


class _Comparer(NamedTuple):
    scopes: tuple[Scope, ...]
    """The scope in each of the two libraries, since an edit may change the recipe's id, depths and branches."""

    def findings(self, libraries: Sequence[Snapshot], seeds: range) -> _Findings:
        examples = [example for seed in seeds for example in self.examples(libraries, seed)]
        is_edited = libraries[0].hash != libraries[1].hash
        pairs = ((example, self.sides(libraries, example)) for example in examples if is_edited)
        changes = [
            _change(example, *pair) | {"moved": self._moved(libraries, example)}
            for example, pair in pairs
            if _identity(pair[0]) != _identity(pair[1])
        ]
        return _Findings(len(examples), changes)

    def examples(self, libraries: Sequence[Snapshot], seed: int) -> list[Example]:
        """The levels that either library gives the seed."""
        places = (scope.places(library, seed) for scope, library in zip(self.scopes, libraries, strict=True))
        return sorted({example for each in places for example in each})

    def _moved(self, libraries: Sequence[Snapshot], example: Example) -> list[str]:
        old, new = (scope.run(library, example.seed) for scope, library in zip(self.scopes, libraries, strict=True))
        return moves_at(old, new, level_id(example.branch or None, example.depth))

    def sides(self, libraries: Sequence[Snapshot], example: Example) -> list[Side]:
        return [self._side(scope, library, example) for scope, library in zip(self.scopes, libraries, strict=True)]

    def _side(self, scope: Scope, library: Snapshot, example: Example) -> Side:
        try:
            outcome = scope.make(library, example)
        except RequestError as error:
            if error.code not in ("bad-depth", "no-branch"):
                raise
            lacking = str(error) if example.branch else f"The recipe has no depth {example.depth}."
            return ContentError("no-such-depth", lacking)
        return outcome if isinstance(outcome, ContentError) else outcome[0]


def _identity(side: Side) -> str | None:
    """What is compared of a level: its fingerprint, or None if it failed, so that two failures count as equal."""
    return side.fingerprint if isinstance(side, Level) else None


def _files_used(level: Level) -> Counter[str]:
    events = [f"events/{event}" for event in contents_of(level).events]
    return Counter([*(each.prefab for each in contents_of(level).placements), *events, *contents_of(level).files])


def _change(example: Example, old: Side, new: Side) -> Change:
    digests = [side.digest if isinstance(side, Level) else None for side in (old, new)]
    change = example_dict(example) | dict(zip(("old", "new"), digests, strict=True))
    if isinstance(old, ContentError) or isinstance(new, ContentError):
        return change | {"same_layout": False, "error": str(old if isinstance(old, ContentError) else new)}
    before, after = _files_used(old), _files_used(new)
    levels = old.to_dict(), new.to_dict()
    change["same_layout"] = levels[0]["layout"] == levels[1]["layout"]
    parts = parts_of(levels[0]), parts_of(levels[1])
    differs = [name for name in {**parts[0], **parts[1]} if parts[0].get(name) != parts[1].get(name)]
    return change | {"lost": sorted(before - after), "gained": sorted(after - before), "differs": differs}


def _id_in(library: Snapshot, recipe: str, other: Snapshot) -> str:
    """The recipe's id in this library. One that only the `other` has by that id is looked for by its key."""
    is_elsewhere = recipe not in library.folder("recipes") and recipe in other.folder("recipes")
    return recipe_counterpart(recipe, other, library) if is_elsewhere else recipe


class Impact(Study[_Findings]):
    kind = "impact"

    def __init__(
        self,
        old: Snapshot,
        new: Snapshot,
        recipe: str,
        seeds: range,
        depth: str | int | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        strict: bool = False,
        branch: str | None = None,
    ) -> None:
        scopes, errors = {}, []
        ids = {"old": _id_in(old, recipe, new), "new": _id_in(new, recipe, old)}
        for label, library in (("old", old), ("new", new)):
            try:
                scopes[label] = Scope.of(library, ids[label], seeds, depth, options, strict=strict, branch=branch)
            except UndercroftError as error:
                errors.append(type(error)(error.code, f"In the {label} library: {error}", error.problems))
        # A branch that only one of the libraries has is a change like any other.
        if errors and (not scopes or errors[0].code != "no-branch"):
            raise errors[0]
        scope = max(scopes.values(), key=lambda each: (len(each.depths), each.most_in_branches))
        self._comparer = _Comparer(tuple(scopes.get(label, scope)._replace(recipe=ids[label]) for label in ids))
        self._changed: list[Change] = []
        self._levels = self._changed_seeds = self._changed_layouts = 0
        scope = scope._replace(recipe=recipe, most_in_branches=max(each.most_in_branches for each in scopes.values()))
        super().__init__(scope, [old, new], self._comparer.findings)
        if self.satisfied:
            self.seeds_done, self._levels = len(seeds), scope.levels

    @property
    def satisfied(self) -> bool:
        """Equal libraries need no work, except to count the levels of their branches."""
        return self.libraries[0].hash == self.libraries[1].hash and not self.scope.covers_branches

    @property
    def scopes(self) -> Sequence[Scope]:
        return [self.scope._replace(recipe=each.recipe) for each in self._comparer.scopes]

    def absorb(self, part: _Findings) -> None:
        self._levels += part.levels
        self._changed += part.changes
        self._changed_seeds += len({change["seed"] for change in part.changes})
        self._changed_layouts += sum(not change["same_layout"] for change in part.changes)

    def sides(self, seed: int, depth: int, branch: str | None = None) -> list[dict[str, Any] | str]:
        """Returns a level's JSON before and after the edit. A side that cannot be made is its error message."""
        example = Example(seed, branch or "", depth)
        if seed not in self.scope.seeds or example not in self._comparer.examples(self.libraries, seed):
            raise RequestError("bad-seed", f"Seed {seed} at {level_name(depth, branch)} is not among those compared.")
        sides = self._comparer.sides(self.libraries, example)
        return [side.to_dict() if isinstance(side, Level) else str(side) for side in sides]

    def question(self) -> dict[str, Any]:
        return {"old": self.libraries[0].hash}

    def so_far(self) -> dict[str, Any]:
        return {
            "changed_seeds": self._changed_seeds,
            "changed_levels": len(self._changed),
            "changed_layouts": self._changed_layouts,
        }

    def result(self) -> dict[str, Any]:
        old, new = (library.sources for library in self.libraries)
        return {
            **self.heading(),
            **{
                label: {"library": library.hash, "skipped": scope.skipped(library)}
                for label, library, scope in zip(("old", "new"), self.libraries, self._comparer.scopes, strict=True)
            },
            "files": {
                "added": [ref for ref in new if ref not in old],
                "removed": [ref for ref in old if ref not in new],
                "edited": [ref for ref in new if ref in old and old[ref].meaning != new[ref].meaning],
            },
            "levels": self._levels,
            **self.so_far(),
            "changed": self._changed,
        }
