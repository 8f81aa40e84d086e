"""One level in the making: what every step is handed."""

from typing import Generic

from undercroft.core.canvas import Canvas
from undercroft.core.chance import Chance
from undercroft.core.problems import ContentError, RequestError, did_you_mean, quoted
from undercroft.generators.caps import Caps
from undercroft.generators.generator import P
from undercroft.generators.loot import Loot
from undercroft.generators.plan import Plan
from undercroft.generators.request import Force, Options
from undercroft.library.prefab import Prefab
from undercroft.library.toml_lines import KeyPath


def level_chance(run: Chance, depth: int, visit: int) -> Chance:
    return run.about("level", depth, visit)


class Build(Generic[P]):
    def __init__(
        self, plan: Plan[P], seed: str, depth: int, options: Options, force: Force | None, *, tracing: bool
    ) -> None:
        self.plan, self.params, self.palette = plan, plan.params, plan.palette
        self.seed, self.depth, self.flags, self.force = seed, depth, options.flags, force
        self.tracing = tracing
        """Only ever a reason to word an explanation, never to choose differently."""
        self.progress = plan.progress(depth)
        self.run_chance = Chance.of(seed)
        self.chance = level_chance(self.run_chance, depth, options.visit)
        self.caps = Caps(plan, self.run_chance, depth, options.visit)
        self.loot = Loot(plan, self.chance, depth)
        palette = plan.palette
        self.canvas = Canvas(*plan.generator.size(plan), palette.earth, palette.wall, palette.passable)

    def failure(self, code: str, message: str, fix: str, key: KeyPath = ()) -> ContentError:
        """The error for a level that cannot be made, laid at the recipe's door."""
        problem = self.plan.source.error(code, message, fix, key=key)
        where = f"Seed {quoted(self.seed)}, depth {self.depth}"
        return ContentError(code, f"{where}: {message} {fix}", [problem])


def forced_prefab(plan: Plan[P], ref: str) -> Prefab:
    """It may be disabled, but not broken."""
    library = plan.library
    prefabs = [ref for ref in library.sources if ref.startswith(("quadrants/", "encounters/"))]
    if ref not in prefabs:
        raise RequestError("bad-force", f"There is no prefab {quoted(ref)} to force. {did_you_mean(ref, prefabs)}")
    source = library.sources[ref]
    if problems := source.parsed.problems or library.errors_under(source, plan.palette):
        raise ContentError("broken-prefab", f"{problems[0]} {problems[0].fix}", problems)
    return plan.compiled(source)
