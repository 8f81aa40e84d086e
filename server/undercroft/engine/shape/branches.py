"""The key `branches`: levels beside the main line, which may rejoin it, nest, and need a key."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.finish.branch_stairs import claim_drawn_stairs, lay_stairs_and_keys
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.recipe.branch import Branch
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.run.branch_keys import deal_keys
from undercroft.engine.run.deal import Turn
from undercroft.library.models.fields import MAX_DEPTHS, span_text
from undercroft.library.models.places import ANY
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

MAX_BRANCHES = 32
"""The most branches that a recipe's runs may have, counting those within others."""
MAX_NESTING = 4
_LIST_OF_BRANCHES = TypeAdapter(list[Branch])


class _Fault(NamedTuple):
    code: str
    key: str
    message: str
    fix: str


def depths_of(branch: Branch, library: Snapshot) -> tuple[int, int]:
    """The least and the most levels that a branch has."""
    recipe = library.recipes.get(branch.recipe)
    return branch.depths or ((recipe.depths, recipe.depths) if recipe else (1, 1))


def _errors(source: Source, branches: Sequence[Branch], params: Params, library: Snapshot) -> Iterator[Problem]:
    # An option may shorten the run. That only leaves a branch out, and is no fault of the file.
    saved = library.recipes.get(source.id)
    depths = max(params.depths, saved.depths if saved else 0)
    tree = _Tree(library)
    for index, branch in enumerate(branches):
        own = next(_own_faults(branch, depths, library), None)
        if fault := own or next(tree.faults(branch, (source.id,)), None):
            yield source.error(fault.code, fault.message, fault.fix, key=("branches", index, fault.key))


def _own_faults(branch: Branch, depths: int, library: Snapshot) -> Iterator[_Fault]:
    subject, things = f"the branch '{branch.id}'", library.require_manifest().things
    if branch.recipe not in (recipes := library.folder("recipes")):
        message = f"There is no recipe '{branch.recipe}' to make {subject}."
        yield _Fault("unknown-recipe", "recipe", message, did_you_mean(branch.recipe, recipes))
    if branch.entrance and branch.entrance not in (encounters := library.folder("encounters")):
        message = f"There is no encounter '{branch.entrance}' to be the entrance of {subject}."
        yield _Fault("unknown-encounter", "entrance", message, did_you_mean(branch.entrance, encounters))
    if branch.key and branch.key not in things:
        message = f"There is no thing '{branch.key}', so the key of {subject} cannot be dealt."
        fix = did_you_mean(branch.key, things, "Add it to the library's tiles and things (library.toml).")
        yield _Fault("undealt-key", "key", message, fix)
    first = branch.from_depths[0] if branch.from_depths else 1
    if first > depths:
        message = f"No run can reach {subject}: it is from depth {span_text(branch.from_depths)}, of {depths}."
        yield _Fault("unreachable-branch", "from", message, "Lower `from`, or raise the recipe's `depths`.")
    if not branch.stairs_depths(depths):
        earliest = first + (branch.rejoins or 0)
        message = f"No run can leave {subject}: it rejoins at depth {earliest} at the earliest, of {depths}."
        yield _Fault("no-way-out", "rejoins", message, "Lower `from` or `rejoins`, or drop `rejoins` for a dead end.")


class _Tree:
    """Goes through a recipe's branches and those within them, and counts them against the limits."""

    def __init__(self, library: Snapshot) -> None:
        self._library = library
        self._ids: set[str] = set()
        self._levels = 0

    def faults(self, branch: Branch, recipes: tuple[str, ...]) -> Iterator[_Fault]:
        """The faults of a branch and all within it. `recipes` are those that lead to it, from the one being checked."""
        is_own = len(recipes) == 1
        if branch.recipe in recipes:
            circle = " into ".join(f"'{each}'" for each in (*recipes, branch.recipe))
            yield _Fault("bad-branch", "recipe", f"The branches go in a circle: {circle}.", "Name another recipe.")
        if len(recipes) > MAX_NESTING:
            message = f"The branch '{branch.id}' of '{recipes[-1]}' is nested more than {MAX_NESTING} deep."
            yield _Fault("bad-branch", "recipe", message, "Let it leave a branch further out.")
        if branch.id in self._ids:
            where = "" if is_own else f", one of them in '{recipes[-1]}'"
            message = f"Two branches of a run have the id '{branch.id}'{where}."
            yield _Fault("bad-branch", "id" if is_own else "recipe", message, "Give each an id of its own.")
        self._ids.add(branch.id)
        self._levels += depths_of(branch, self._library)[1]
        if len(self._ids) > MAX_BRANCHES or self._levels > MAX_DEPTHS:
            message = f"A run may have {MAX_BRANCHES} branches, with {MAX_DEPTHS:,} levels between them."
            yield _Fault("too-many", "recipe", message, "Drop some, or give them fewer `depths`.")
        for inner in self._branches_of(branch.recipe):
            yield from self.faults(inner, (*recipes, branch.recipe))

    def _branches_of(self, recipe_id: str) -> list[Branch]:
        """The branches that another recipe lists. If they are malformed, that recipe has the error."""
        try:
            return _LIST_OF_BRANCHES.validate_python(getattr(self._library.recipes.get(recipe_id), "branches", []))
        except ValidationError:
            return []


def _sliders(branches: Sequence[Branch]) -> Iterator[Slider]:
    for index, branch in enumerate(branches):
        yield Slider(f"branches.{index}.chance", f"Branch {branch.id} (%)", branch.chance, 100, scope="run")


BRANCHES: SharedKey[list[Branch]] = SharedKey(
    name="branches",
    help="manual/runs#branches",
    rank=110,
    model=(list[Branch], Field(default=[], max_length=MAX_BRANCHES, description="Levels beside the main line.")),
    references={
        "branches": [("branches", ANY, "id")],
        "recipes": [("branches", ANY, "recipe")],
        "encounters": [("branches", ANY, "entrance")],
        "things": [("branches", ANY, "key")],
    },
    is_section=True,
    errors=_errors,
    sliders=_sliders,
    when_alone=[],
    dealers={Turn.KEYS: deal_keys},
    steps={Stage.ENTRANCES: claim_drawn_stairs, Stage.BRANCHES: lay_stairs_and_keys},
)
OFFER = Offer(BRANCHES)
