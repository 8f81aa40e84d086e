"""Whether releases are whole, and whether this version of Undercroft still gives their levels."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from undercroft.analysis.branch_samples import branch_samples
from undercroft.core.problems import Problem, UndercroftError, counted, quoted
from undercroft.core.stairs import level_name
from undercroft.engine import runner
from undercroft.engine.planning import all_errors, sound_plans
from undercroft.library.release import RecordedLevel
from undercroft.library.snapshot import Snapshot
from undercroft.store.releases.copies import read_copy
from undercroft.store.releases.release import Release
from undercroft.store.releases.shelf import Shelf

_FIX = (
    "Saves from it may get other levels, or `level-changed` if they pass their fingerprint. Ship with the versions of "
    "Undercroft and its plug-ins that made it, or accept the change by deleting those lines of its `levels`."
)


def recorded_levels(library: Snapshot) -> Iterator[RecordedLevel]:
    """Makes three levels of each recipe: its first depth, a middle one and its last, each from another seed.

    It also makes one level of each of the recipe's branches.
    """
    for plan in sound_plans(library):
        last = plan.params.depths
        main_line = [(str(seed), depth, None) for seed, depth in enumerate((1, (1 + last) // 2, last), 1)]
        for place in (*main_line, *branch_samples(plan)):
            if not isinstance(level := _made(library, plan.source.id, *place), UndercroftError):
                yield level


def release_problems(shelf: Shelf, *, sample: bool) -> list[Problem]:
    return [problem for _, problems in _checked(shelf, shelf.releases(), sample=sample) for problem in problems]


def summaries_of(shelf: Shelf, releases: Iterable[Release], *, sample: bool = False) -> list[dict[str, Any]]:
    """Releases as JSON. One whose record is damaged has no `library` and no `made`."""
    return [_summary(*each) for each in _checked(shelf, releases, sample=sample)]


def _summary(release: Release, problems: list[Problem]) -> dict[str, Any]:
    record = release.record
    return {
        "name": release.name,
        "library": record and record.library,
        "made": record and record.made,
        "problems": [each.to_dict() for each in problems],
    }


def _checked(shelf: Shelf, releases: Iterable[Release], *, sample: bool) -> Iterator[tuple[Release, list[Problem]]]:
    """Each release with its damage as errors. With `sample` it also warns if its recorded levels have changed."""
    # Releases share most of their copies, and each is read once.
    owners, read = shelf.owners_of_names(), cache(read_copy)
    for release in releases:
        if (owner := owners.get(release.stem, release.source.path)) != release.source.path:
            yield release, [release.damaged(f"{owner} has the same name")]
        else:
            yield release, release.damage(read) or (_changes(shelf, release) if sample else [])


def _changes(shelf: Shelf, release: Release) -> list[Problem]:
    assert release.record is not None
    library, recorded = shelf.open(release), release.record.levels
    changes = {number: why for number, each in enumerate(recorded) if (why := _change_in(library, each))}
    head = f"This version no longer gives the levels of the release {quoted(release.name)}"
    if errors := all_errors(library):
        message = f"{head}: it finds errors in {counted(len(errors), 'file')}. {next(iter(errors.values()))[0]}"
        return [release.source.warning("release-changed", message, _FIX)]
    if not changes:
        return []
    recipes = ", ".join(dict.fromkeys(recorded[number].recipe for number in changes))
    number, why = next(iter(changes.items()))
    message = f"{head}: {len(changes)} of the {len(recorded)} that it recorded, of {recipes}. {why}"
    return [release.source.warning("release-changed", message, _FIX, key=("levels", number))]


def _change_in(library: Snapshot, then: RecordedLevel) -> str | None:
    now = _made(library, then.recipe, then.seed, then.depth, then.branch)
    level = f"Seed {then.seed}, {level_name(then.depth, then.branch)} of '{then.recipe}'"
    if isinstance(now, UndercroftError):
        return f"{level} now fails: {now}"
    outcome = "is the same, but other seeds may not be" if now.fingerprint == then.fingerprint else "is another level"
    if now.engine != then.engine:
        return f"{level} {outcome}: its generator's `engine` was {then.engine}, and is {now.engine}."
    if names := [name for name, engine in then.plugins.items() if now.plugins.get(name) != engine]:
        return f"{level} {outcome}: the plug-in '{names[0]}' has another `engine`."
    return None if now.fingerprint == then.fingerprint else f"{level} {outcome}."


def _made(library: Snapshot, recipe: str, seed: str, depth: int, branch: str | None) -> RecordedLevel | UndercroftError:
    try:
        level = runner.generate(library, recipe, seed, depth, branch=branch).to_dict()
    except UndercroftError as error:
        return error
    return RecordedLevel(**{key: level[key] for key in RecordedLevel.model_fields})
