"""The generators, by the name that recipes use."""

from typing import Any

from undercroft.generators.dungeon import DUNGEON
from undercroft.generators.garrison import GARRISON
from undercroft.generators.generator import Generator
from undercroft.generators.overworld import OVERWORLD

GENERATORS: dict[str, Generator[Any]] = {generator.name: generator for generator in (GARRISON, DUNGEON, OVERWORLD)}
