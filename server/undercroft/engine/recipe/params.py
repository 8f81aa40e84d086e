"""What a generator's own keys of a recipe tell the engine. `finish/keys.py` adds the keys that every recipe has."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

from pydantic import ConfigDict

from undercroft.core.chance import Chance
from undercroft.core.problems import Problem
from undercroft.engine.recipe.request import Force
from undercroft.library.models.schema import PrefabFile, RecipeFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


class Slider(NamedTuple):
    """A figure of a recipe that is worth trying other values of."""

    path: str
    label: str
    value: bool | float | tuple[float, float]
    """A pair for one that may slide from the first depth to the last; true or false for a switch."""
    most: float
    step: float = 1
    least: float = 0
    ends: tuple[str, str] = ("first depth", "last depth")
    is_pair: bool = False
    """Its two numbers are different things, even while they are equal."""
    scope: Literal["level", "fallback", "run"] = "level"
    """A key applies on the recipe's own depths, also on those whose maker lacks the key, or on every depth."""


class Params(RecipeFile):
    """A recipe with its generator's own keys."""

    model_config = ConfigDict(extra="forbid")
    ROLES: ClassVar[Mapping[str, bool | None]] = {}
    """The roles that it can do without, and whether each one's tile must be passable."""
    DEPTH_WORD: ClassVar[str] = "depth"
    """What it calls the number that a file's `depth` is held against."""
    HAS_OWN_STAGES: ClassVar[bool] = False
    """Each depth of a run holds every one of the `content_depths`, in different parts of its map."""
    SAFE_DISTANCE_IS_INCLUSIVE: ClassVar[bool] = False
    """A cell at exactly the recipe's `safe_distance` is too near to the start as well."""

    @property
    def content_depths(self) -> int:
        """The depths that prefabs and tables are drawn at, and that figures slide over."""
        return self.depths

    def stage(self, content_depth: int) -> tuple[int, dict[str, Any]]:
        """The depth and the options of the least map whose contents are of that depth."""
        return content_depth, {}

    def all_stages(self) -> tuple[str, dict[str, Any]]:
        """The options with which a run covers the most of the `content_depths`, and what it then covers."""
        return "every depth", {}

    def first_useful_stage(self) -> int:
        """The content depth at which to preview a file that may appear at any."""
        return 1

    def alone(self) -> dict[str, Any]:
        """The options that leave out whatever could crowd a forced file out, or be mistaken for it."""
        return {}

    def only(self) -> dict[str, list[str]]:
        """The files that it names, for each folder of which it takes no others. They are drawn even at weight 0."""
        return {}

    def zero_quota(self, folder: str, progress: float) -> str | None:
        """The key whose 0 keeps every file of that folder from being drawn by weight."""
        return None

    def reference_errors(self, source: Source, library: Snapshot) -> Iterator[Problem]:
        """What its keys name and the library lacks."""
        yield from ()

    def takes(self, source: Source) -> bool:
        """Whether its own keys let a well-formed prefab in."""
        return isinstance(spec := source.parsed.model, PrefabFile) and self.admits(spec)

    def required_count(self, library: Snapshot, ref: str, level: Callable[[], Chance], depth: int) -> int:
        """How many of a prefab it requires by name at a depth, whatever the flags."""
        return 0

    def sliders(self) -> Iterator[Slider]:
        yield from ()

    def overrides_for(self, force: Force, library: Snapshot) -> dict[str, Any]:
        """The keys that must change for a forced prefab to fit."""
        return {}


P = TypeVar("P", bound=Params)
P_co = TypeVar("P_co", bound=Params, covariant=True)
