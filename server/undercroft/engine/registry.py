"""The generators, by the name that recipes use."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from undercroft.engine.generator import Generator
from undercroft.engine.params import P
from undercroft.engine.plan import Plan


@cache
def generators() -> Mapping[str, Generator[Any]]:
    # Loaded by name and on first use, since generators are built on the engine and not the other way round.
    return {generator.name: generator for generator in import_module("undercroft.generators").BUILT_IN}


def generator_of(plan: Plan[P]) -> Generator[P]:
    return generators()[plan.generator.name]
