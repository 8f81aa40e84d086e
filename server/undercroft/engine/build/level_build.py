"""One level in the making: what every step is handed."""

from copy import copy
from typing import Generic

from undercroft.core.canvas import Canvas
from undercroft.core.chance import Chance, Topic
from undercroft.core.clock import Clock
from undercroft.core.level import Reckoning, Scattering, numbered
from undercroft.core.problems import ContentError, RequestError, did_you_mean, quoted
from undercroft.core.space.geometry import Point
from undercroft.core.space.grid import Mask
from undercroft.core.trace import Rejection
from undercroft.engine.build.attempts import AttemptLog
from undercroft.engine.build.caps import Caps
from undercroft.engine.build.loot import Loot
from undercroft.engine.build.protection import Protection
from undercroft.engine.build.uniques import Uniques
from undercroft.engine.build.why_not import Inquiry, WhyNotLog
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.params import P_co, Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Force
from undercroft.engine.run.run_map import Event, RunLevel, RunMap
from undercroft.library.drawings.prefab import Prefab, Roll
from undercroft.library.kinds.events import EventFile
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.models.fields import Progress
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import CandidateFile, PrefabFile
from undercroft.library.source import Source
from undercroft.library.traits import step_traits

_UNASKED = Inquiry(None, "", "")


class GivenUpError(ContentError):
    """Raised for a forced machine or quest that could not be built."""

    rejection: Rejection


class Build(Generic[P_co]):
    def __init__(
        self,
        run: RunMap,
        level: RunLevel,
        plan: Plan[P_co],
        size: tuple[int, int] | None,
        force: Force | None,
        *,
        tracing: bool,
        why_not_log: WhyNotLog | None = None,
    ) -> None:
        self.run, self.level, self.flags, self.force = run, level, run.flags, force
        self.plan, self.params, self.palette = plan, plan.params, plan.palette
        self.difficulty = level.difficulty
        """The depth at which its files and tables are drawn. A `part` has its own."""
        self.tracing = tracing
        """Whether a trace is kept. It may decide whether to word an explanation, but never what is chosen."""
        self.progress = plan.progress(level.difficulty)
        self._shapers = run.outline.shapers_of(level, plan)
        self.chance = run.level_chance(level)
        self.caps = Caps(run, level)
        self.piece_caps = Caps(run, level)
        """The caps of pieces. They are counted apart, so that no piece takes the group of a booked encounter."""
        self.forced_pieces: list[Piece] = []
        """The forced pieces that are yet to be placed, each within the one before."""
        self.uniques = Uniques(run, level, force)
        self.loot = Loot(plan, self.chance, level.difficulty, self.uniques, tracing=tracing)
        self.attempt_log = AttemptLog()
        self._log, self._inquiry = why_not_log, Inquiry(why_not_log, plan.source.ref, "")
        self.author = plan.generator.name
        """The name of the generator or named step that is at work. The uids of a plug-in's things start with it."""
        self.part_name = ""
        """The name of the chunk that this build makes, or "" if it makes a whole level."""
        self.budgets: list[Reckoning] = []
        self.shortfalls: list[Reckoning] = []
        """Each `at_least` that could not be met."""
        self.scatterings: list[Scattering] = []
        self.added: set[str] = set()
        """The uids of the things that changes and budgets have put in."""
        self.outright: set[str] = set()
        """The uids of the things that a drawing places in every roll."""
        self.files: list[str] = []
        self.stamped: dict[str, tuple[Prefab, Roll]] = {}
        """The prefab and the roll of each placement that has a drawing, by the placement's id."""
        self.floors = [plan.palette.roles.floor]
        """The tiles that count as bare floor: the recipe's, and those that a generator has laid in its place."""
        self.exit_ground: Mask | None = None
        """The cells on which more ways down may be laid, if the generator says which."""
        self.room_ground: Mask | None = None
        """The cells that a change takes as a room whatever their shape, if the generator says which."""
        self.region: Mask | None = None
        """The only cells that a change may touch, or None for all."""
        self.protection = Protection()
        self.seats: dict[str, str] = {}
        """The placement in which each of a plot's agents sits, by the agent's id."""
        self.marks: dict[str, list[Point]] = {}
        """The cells of each mark of the floor that the level is, if it is one."""
        self.branch_stairs: dict[Point, PlannedBranch] = {}
        """The branch that each cell leads into."""
        self.events = [_forced_event(plan, force.prefab)] if force and force.is_event else level.events
        self.is_as_drawn = False
        """Whether the level is a floor with `as_drawn`, which the steps after the generator's leave alone."""
        self.clock: Clock | None = None
        self.open_canvas(*size or (1, 1))

    def open_canvas(self, width: int, height: int) -> None:
        """Start from solid earth of that size."""
        palette = self.palette
        self.canvas = Canvas(width, height, palette.earth, palette.wall, palette.passable, palette.plain, palette.moves)
        self.uniques.on_map = self.canvas.counts
        self.canvas.diggable = palette.diggable if self.plan.generator.is_dug else None

    def narrow(self, *topics: Topic) -> None:
        """From here on, draw as one of several levels that a seed has at this depth."""
        self.chance = self.chance.about(*topics)
        self.loot = Loot(self.plan, self.chance, self.difficulty, self.uniques, tracing=self.tracing)

    @property
    def run_progress(self) -> Progress:
        """How far along this level is in the run of the recipe that was asked for."""
        return self.run.lead.run_progress(self.difficulty)

    def own_and_leads(self) -> list[tuple[Plan[Params], Progress]]:
        """The plans whose changes and budgets apply to this level, each with its progress."""
        return self._shapers

    def part(self, name: str, chance: Chance, difficulty: int, side: int, *, takes_forced: bool) -> "Build[P_co]":
        """A build for one chunk of the level, with its own chance, difficulty, caps and canvas."""
        part = copy(self)
        part.chance, part.difficulty, part.progress = chance, difficulty, self.plan.progress(difficulty)
        part.caps, part.piece_caps = Caps(None, self.level), Caps(None, self.level)
        part.uniques = Uniques(self.run, self.level, self.force if takes_forced else None)
        part.loot = Loot(self.plan, chance, difficulty, part.uniques, tracing=self.tracing)
        part.open_canvas(side, side)
        part.part_name = name
        part.force = self.force if takes_forced else None
        part.forced_pieces = self.forced_pieces if takes_forced else []
        part._inquiry = Inquiry(self._log, self.plan.source.ref, name)
        return part

    def for_step(self, name: str, number: int) -> "Build[P_co]":
        """A view of this build for the `number`th use of a named step, which has draws of its own."""
        step = copy(self)
        step.chance = self.chance.about("step", name, number)
        step.author = numbered(f"{self.part_name}/step/{name}".lstrip("/"), number)
        return step

    def confined_to(self, region: Mask) -> "Build[P_co]":
        """A view of this build in which changes touch only these cells."""
        view = copy(self)
        view.region = region
        return view

    def inquiry(self, folder: str) -> Inquiry:
        """The `Inquiry` for a race among a folder's files. It records nothing unless "Why not?" asks about one."""
        return self._inquiry if self._log and self._log.subject.folder == folder else _UNASKED

    def forced(self, folder: str) -> Source | None:
        """The file that is forced in, if it is of that folder."""
        ref = self.force.prefab if self.force else ""
        return self.plan.library.sources[ref] if ref.startswith(f"{folder}/") else None

    def failure(
        self, code: str, message: str, fix: str, key: KeyPath = (), plan: Plan[Params] | None = None
    ) -> ContentError:
        """The error for a level that cannot be made. It points into the level's recipe, or into that of `plan`."""
        problem = (plan or self.plan).source.error(code, message, fix, key=key)
        return ContentError(code, f"{failure_prefix(self.run.seed, self.level.name)}{message} {fix}", [problem])

    def given_up(self, rejection: Rejection, message: str, fix: str) -> GivenUpError:
        """The `failure` for a forced machine or quest. It keeps the `rejection`, so that causes can be counted."""
        error = GivenUpError(*self.failure("does-not-fit", message, fix).args)
        error.rejection = rejection
        return error


def failure_prefix(seed: str, level_name: str) -> str:
    """The words with which an error says which level could not be made."""
    return f"Seed {quoted(seed)}, {level_name}: "


def forced_source(plan: Plan[Params], ref: str) -> Source:
    """The file to force into a level. It may be disabled, but not broken."""
    library = plan.library
    if ref not in library.sources or library.sources[ref].folder not in plan.folders:
        if ref in library.sources:
            folder = library.sources[ref].folder
            message = f"This {plan.generator.name} recipe uses no {folder}, so it cannot show {ref}."
            step = next((name for name, each in step_traits().items() if folder in each.folders), None)
            fix = (
                f"Add the step '{step}' to its `steps`." if step else "Choose or add a recipe of a generator that does."
            )
            raise RequestError("bad-force", f"{message} {fix}")
        known = [name for name, source in library.sources.items() if source.folder in plan.folders]
        raise RequestError("bad-force", f"There is no {quoted(ref)} to force. {did_you_mean(ref, known)}")
    source = library.sources[ref]
    if isinstance(spec := source.parsed.model, CandidateFile) and not isinstance(spec, PrefabFile):
        problems = library.own_errors(source, spec)
    else:
        problems = list(source.parsed.problems) or library.errors_under(source, plan.palette)
    if problems:
        raise ContentError("broken-prefab", f"{problems[0]} {problems[0].fix}", problems)
    return source


def forced_prefab(plan: Plan[Params], ref: str) -> Prefab:
    return plan.compiled(forced_source(plan, ref))


def _forced_event(plan: Plan[Params], ref: str) -> Event:
    source = forced_source(plan, ref)
    assert isinstance(source.parsed.model, EventFile)
    return Event(source, source.parsed.model, "forced")
