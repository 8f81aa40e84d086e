"""How a machine fares: what `check` can tell from the files, and what building it in many dungeons shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.core.problems import ContentError, Problem, did_you_mean
from undercroft.generators import runner
from undercroft.generators.plan import Plan
from undercroft.generators.request import Force, Options
from undercroft.library.machine_schema import MachineFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def machine_warnings(
    library: Snapshot, source: Source, spec: MachineFile, plans: Sequence[Plan[Any]]
) -> Iterator[Problem]:
    models = (each.parsed.model for each in library.folder("machines").values())
    others = [model for model in models if isinstance(model, MachineFile) and model.enabled]
    if plans and not any("machines" in plan.generator.folders and plan.params.admits(spec) for plan in plans):
        yield source.warning("never-drawn", "No dungeon recipe can use it.", 'Add one with `generator = "dungeon"`.')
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
    things = library.require_manifest().things
    if spec.lock and spec.lock.thing and spec.lock.thing not in things:
        fix = did_you_mean(spec.lock.thing, things, "Declare it in library.toml.")
        yield source.warning(
            "undeclared-thing", f"The thing '{spec.lock.thing}' is not declared.", fix, key=("lock", "thing")
        )


def trial(library: Snapshot, recipe: str, ref: str, depth: int, seeds: range) -> dict[str, Any]:
    """Forces a machine or a quest into each seed's level, ahead of any other."""
    alone = {"span": [1, 1], "origin": [3, 0]} if ref.startswith("quests/") else {}
    options, forced = Options.of({"usage": 0, "events_per_run": [], **alone}), Force(ref)
    failures: Counter[str] = Counter()
    for seed in seeds:
        try:
            runner.make(library, recipe, str(seed), depth, options, forced)
        except ContentError as error:
            if error.code != "does-not-fit":
                raise
            failures[error.problems[0].message.partition(": ")[2].removesuffix(".")] += 1
    listed = [{"reason": reason, "count": count} for reason, count in failures.most_common()]
    return {"tried": len(seeds), "built": len(seeds) - failures.total(), "failures": listed}
