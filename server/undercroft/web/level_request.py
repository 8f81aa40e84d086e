"""The bodies that ask for a run or a level, which several routes take."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr

from undercroft.core.level import Level, Run
from undercroft.generators import runner
from undercroft.generators.request import parse_settings
from undercroft.library.snapshot import Snapshot
from undercroft.store.workspace import Workspace


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RecipeRequest(Body):
    recipe: str
    options: dict[str, Any] = Field(default={}, description="Recipe keys by dotted path, `flags` and `visit`.")
    set: list[str] = Field(default=[], description="More options, each as `KEY=TOML_VALUE`.")
    strict: bool = Field(default=False, description="Fail instead of skipping files with errors.")
    library: str | None = Field(default=None, description="The hash of a stored snapshot to generate from.")
    drafts: dict[str, dict[str, Any] | str | None] = Field(
        default={}, description="Unsaved files by ref: data, TOML text, or null for a deleted one."
    )

    def snapshot(self, workspace: Workspace) -> Snapshot:
        return workspace.drafted(workspace.pinned(self.library or None), self.drafts)

    def all_options(self) -> dict[str, Any]:
        return {**self.options, **parse_settings(self.set)}


class RunRequest(RecipeRequest):
    seed: StrictStr | StrictInt | None = Field(default=None, description="Random if left out.")
    trace: bool = False

    def run(self, library: Snapshot) -> Run:
        return runner.run(library, self.recipe, self.seed, self.all_options(), trace=self.trace, strict=self.strict)


class LevelRequest(RunRequest):
    depth: StrictInt = 1
    force: dict[str, Any] | None = Field(default=None, description="`prefab`, and perhaps `room`, `link`, `quadrant`.")

    def generate(self, library: Snapshot, **changes: Any) -> Level:
        """`changes` replace arguments of the runner."""
        arguments = {
            "seed": self.seed,
            "depth": self.depth,
            "trace": self.trace,
            "strict": self.strict,
            **changes,
        }
        return runner.generate(library, self.recipe, options=self.all_options(), force=self.force, **arguments)
