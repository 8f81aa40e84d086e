"""The generators that come with Undercroft. Each is a folder, and none imports another."""

from undercroft.generators.dungeon import DUNGEON
from undercroft.generators.garrison import GARRISON
from undercroft.generators.overworld import OVERWORLD

BUILT_IN = (GARRISON, DUNGEON, OVERWORLD)
