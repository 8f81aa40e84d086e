"""A plug-in's own tests can call this check of its levels."""

import os
import pickle
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from undercroft.analysis.explaining.difference import level_after
from undercroft.api import Library
from undercroft.core.problems import UndercroftError
from undercroft.engine import runner
from undercroft.engine.finish.rules import require_rules
from undercroft.engine.planning import outline_of, plan_for
from undercroft.engine.recipe.request import Options
from undercroft.library.snapshot import Snapshot
from undercroft.store.disk.atomic import write_scratch

_Case = tuple[str, int]
"""A case is a seed and a depth."""
_Made = dict[str, Any]
_ELSEWHERE = f"import sys; from {__name__} import _make_elsewhere; _make_elsewhere(sys.argv[1])"
_ADVICE = "Use only the Builder's chance, keep nothing between levels, and never loop over a set of text."


def assert_sound(library: Library, recipe: str, *, seeds: int = 50) -> None:
    """Raise `AssertionError` unless the recipe's levels keep the five rules, replay from their traces, and repeat.

    Each seed is made at the next depth in turn: traced, then untraced and in reverse, then in another process.
    """
    snapshot = library._snapshot
    try:
        depths = [level.depth for level in outline_of(plan_for(snapshot, recipe, {})).levels.values()]
        cases = [(str(seed), depth) for seed, depth in zip(range(1, max(seeds, 1) + 1), cycle(depths))]
        traced = {case: _checked_level(snapshot, recipe, case) for case in cases}
        again = {case: runner.generate(snapshot, recipe, *case).to_dict() for case in reversed(cases)}
    except UndercroftError as error:
        raise AssertionError(str(error)) from error
    for case, level in traced.items():
        _require_same(
            case, {key: value for key, value in level.items() if key != "trace"}, again[case], "a second time"
        )
    for case, level in zip(cases, _made_elsewhere(snapshot, recipe, cases), strict=True):
        _require_same(case, traced[case], level, "in another process")


def _checked_level(library: Snapshot, recipe: str, case: _Case) -> _Made:
    made, build = runner.make(library, recipe, *case, Options.of(None), trace=True)
    require_rules(build, [build.plan.generator], ())
    level = made.to_dict()
    replayed = level_after(level, len(level["trace"]))
    if (replayed["rows"], replayed["things"]) != (level["rows"], level["things"]):
        raise AssertionError(f"Seed '{case[0]}', depth {case[1]}: its trace does not replay to the level.")
    return level


def _require_same(case: _Case, first: _Made, second: _Made, when: str) -> None:
    if differing := [key for key in first if first[key] != second.get(key)]:
        how = f"made {when}, it differs in {', '.join(differing)}"
        raise AssertionError(f"Seed '{case[0]}', depth {case[1]}: {how}. {_ADVICE}")


def _made_elsewhere(library: Snapshot, recipe: str, cases: list[_Case]) -> list[_Made]:
    """Makes the levels in a process with another seed for `hash`, to show any dependence on the order of a set."""
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with TemporaryDirectory() as folder:
        # A file, since a plug-in may print.
        exchange = Path(folder, "levels.pickle")
        write_scratch(exchange, pickle.dumps((library, recipe, cases)))
        done = subprocess.run([sys.executable, "-c", _ELSEWHERE, exchange], env=environment, capture_output=True)
        if done.returncode:
            raise AssertionError(f"It failed in another process:\n{done.stderr.decode(errors='replace')}")
        levels: list[_Made] = pickle.loads(exchange.read_bytes())
    return levels


def _make_elsewhere(path: str) -> None:
    library, recipe, cases = pickle.loads(Path(path).read_bytes())
    levels = [runner.generate(library, recipe, *case, trace=True).to_dict() for case in cases]
    write_scratch(Path(path), pickle.dumps(levels))
