"""The keys that every recipe has, and what a generator's own keys tell the engine."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import ConfigDict, Field

from undercroft.core.chance import Chance
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.finish.keys import Budget, StairsParams, budget_errors, start_tile_errors
from undercroft.engine.recipe.request import Force
from undercroft.library.changes import Changes, change_errors
from undercroft.library.models.fields import Model, Name, Names, OpenSpan, Percent, Props, within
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


class Handoff(Model):
    """Depths that another recipe makes."""

    recipe: Name
    depth: OpenSpan


class ClockParams(Model):
    """How fast alert rises: gently at first, then ever faster, then steadily."""

    grace: int = Field(default=300, ge=0, le=10**6, description="Turns at the gentle rate.")
    ramp: int = Field(default=600, ge=0, le=10**6, description="Turns over which the rate climbs to the steady one.")
    gentle: float = Field(default=0.02, ge=0, le=10**6, description="Alert a turn at first.")
    steady: float = Field(default=0.2, ge=0, le=10**6, description="Alert a turn in the end.")
    carried: float = Field(default=0, ge=0, le=10**9, description="Alert on arrival.")


class Params(RecipeFile):
    """A recipe with its generator's own keys."""

    model_config = ConfigDict(extra="forbid")
    ROLES: ClassVar[Mapping[str, bool | None]] = {}
    """The roles that it can do without, and whether each one's tile must be passable."""
    DEPTH_WORD: ClassVar[str] = "depth"
    """What it calls the number that a file's `depth` is held against."""
    HAS_OWN_STAGES: ClassVar[bool] = False
    """Each depth of a run holds every one of the `content_depths`, in different parts of its map."""

    events_per_run: list[Percent] = Field(
        default=[], max_length=16, description="The percent of runs with no event, one, two and so on."
    )
    plots: int = Field(default=0, ge=0, le=8, description="How many plots a run has.")
    clock: ClockParams | None = Field(default=None, description="How fast alert rises.")
    steps: Names = Field(default=[], max_length=32, description="Steps from plug-ins, made in order after its own.")
    settings: dict[Name, Props] = Field(default={}, description="The keys of those steps, by the name of each.")
    safe_distance: int = Field(
        default=5, ge=0, le=1000, description="No change, budget, event or machine puts a danger nearer to the start."
    )
    stairs: StairsParams = StairsParams()
    changes: Changes = Field(
        default=[], description="Things to add, remove or swap, and tiles to change, on every level."
    )
    budgets: list[Budget] = Field(default=[], max_length=8, description="Bands for the sums of things' props.")
    handoff: list[Handoff] = Field(default=[], max_length=64, description="Depths that other recipes make.")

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

    def first_telling_stage(self) -> int:
        """The content depth at which to preview a file that may appear at any."""
        return 1

    def alone(self) -> dict[str, Any]:
        """The options that leave out whatever could crowd a forced file out, or be mistaken for it."""
        return {"events_per_run": [], "plots": 0, "stairs": {}, "changes": [], "budgets": []}

    def only(self) -> dict[str, list[str]]:
        """The files that it names, for each folder of which it takes no others. They are drawn even at weight 0."""
        return {}

    @property
    def safe_radius(self) -> float:
        """A hostile or a trap is too near to the start if it is less than this far away."""
        return self.safe_distance

    def zero_quota(self, folder: str, progress: float) -> str | None:
        """The key whose 0 keeps every file of that folder from being drawn by weight."""
        return None

    def leads_a_run(self) -> bool:
        """Whether it has keys that act only when it is the recipe asked for, and not on a depth that it is handed."""
        return bool(self.handoff or self.plots or any(self.events_per_run[1:]))

    def maker_of(self, depth: int) -> str | None:
        """The recipe that a depth is handed to."""
        return next((each.recipe for each in self.handoff if within(each.depth, depth)), None)

    def reference_errors(self, source: Source, library: Snapshot) -> Iterator[Problem]:
        """What its keys name and the library lacks."""
        yield from change_errors(source, self.changes, library)
        yield from budget_errors(source, self.budgets, library)
        yield from start_tile_errors(source, self.roles, library.require_manifest())
        known = library.folder("recipes")
        for index, (name, (first, last)) in enumerate((each.recipe, each.depth) for each in self.handoff):
            key = ("handoff", index)
            other = library.recipes.get(name)
            if name not in known:
                message = f"There is no recipe '{name}' to hand depths to."
                yield source.error("unknown-recipe", message, did_you_mean(name, known), key=(*key, "recipe"))
            elif other and other.depths < min(last, self.depths):
                message = f"'{name}' has only {other.depths} depths, so it cannot make depth {min(last, self.depths)}."
                yield source.error("bad-handoff", message, "Raise its `depths`.", key=(*key, "depth"))
            elif any(first <= each.depth[1] and each.depth[0] <= last for each in self.handoff[:index]):
                message = "Two handoffs claim the same depth."
                yield source.error("bad-handoff", message, "Narrow one of them.", key=(*key, "depth"))

    def takes(self, source: Source) -> bool:
        """Whether its own keys let a well-formed prefab in."""
        return isinstance(spec := source.parsed.model, PrefabFile) and self.admits(spec)

    def required_count(self, library: Snapshot, ref: str, level: Callable[[], Chance], depth: int) -> int:
        """How many of a prefab it requires by name at a depth, whatever the flags."""
        return 0

    def sliders(self) -> Iterator[Slider]:
        yield Slider("safe_distance", "Safe distance", self.safe_distance, max(20, 3 * self.safe_distance))
        if self.plots:
            yield Slider("plots", "Plots", self.plots, max(3, self.plots))
        for index, budget in enumerate(self.budgets):
            reach = 2 * max(*budget.least, *(budget.most or ()))
            yield Slider(f"budgets.{index}.least", f"Least {budget.prop}", budget.least, reach)
            if budget.most:
                yield Slider(f"budgets.{index}.most", f"Most {budget.prop}", budget.most, reach)
        if clock := self.clock:
            yield Slider("clock.carried", "Alert carried in", clock.carried, max(200, clock.carried))
            yield Slider("clock.grace", "Clock: grace (turns)", clock.grace, max(2000, clock.grace), 10)
            yield Slider("clock.ramp", "Clock: ramp (turns)", clock.ramp, max(2000, clock.ramp), 10)
            yield Slider("clock.gentle", "Clock: gentle rate", clock.gentle, max(0.2, clock.gentle), 0.005)
            yield Slider("clock.steady", "Clock: steady rate", clock.steady, max(1, clock.steady), 0.01)

    def overrides_for(self, force: Force, library: Snapshot) -> dict[str, Any]:
        """The keys that must change for a forced prefab to fit."""
        return {}


P = TypeVar("P", bound=Params)
P_co = TypeVar("P_co", bound=Params, covariant=True)
