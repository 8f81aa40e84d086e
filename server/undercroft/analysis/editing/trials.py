"""How a file that is built from constraints fares when it is forced into many levels."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from undercroft.core.problems import ContentError
from undercroft.engine import runner
from undercroft.engine.build.level_build import GivenUpError
from undercroft.engine.planning import plan_for
from undercroft.engine.recipe.request import Force, Options, checked_depth
from undercroft.library.snapshot import Snapshot


def trial(library: Snapshot, recipe: str, ref: str, depth: int, seeds: Iterable[int]) -> dict[str, Any]:
    """Forces a machine or a quest into each seed's level, ahead of any other. For a quest, `depth` is a tier."""
    params = plan_for(library, recipe, {}).params
    depth, stage = params.stage(checked_depth(depth, params.content_depths, recipe))
    # What the recipe requires stays, since it takes its room in every real level too.
    alone = {key: value for key, value in params.alone().items() if key != "require"}
    options, forced = Options.of(alone | stage), Force(ref)
    failures: Counter[str] = Counter()
    tried = 0
    for seed in seeds:
        tried += 1
        try:
            runner.make(library, recipe, str(seed), depth, options, forced)
        except ContentError as error:
            if error.code != "does-not-fit":
                raise
            failures[error.rejection.detail if isinstance(error, GivenUpError) else error.problems[0].message] += 1
    listed = [{"reason": reason, "count": count} for reason, count in failures.most_common()]
    return {"tried": tried, "built": tried - failures.total(), "failures": listed}
