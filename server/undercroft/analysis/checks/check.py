"""Everything that is wrong with a library, or with one file of it."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_

from undercroft.analysis.checks.branch_names import branch_name_warnings
from undercroft.analysis.checks.branches import branch_warnings
from undercroft.analysis.checks.fits import fit_warnings
from undercroft.analysis.checks.pieces import slot_warnings, unheld_warnings
from undercroft.analysis.checks.plots import plot_count_warnings, plot_fit_warnings, seat_floors
from undercroft.analysis.checks.reach import idle_rule_warnings, reach_warnings
from undercroft.analysis.checks.runs import event_warnings, run_warnings, shaping_warnings
from undercroft.analysis.checks.sample import sample_warnings
from undercroft.analysis.checks.uniques import unique_warnings
from undercroft.core.memo import kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.build.loot import deeper, offers_any
from undercroft.engine.checks.encounters import mix_warnings, required_file_warnings, run_cap_warnings
from undercroft.engine.checks.uses import content_depths_in_use
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.finish.targets import TARGETS
from undercroft.engine.generator import generator_of
from undercroft.engine.planning import all_errors, sound_plans
from undercroft.engine.recipe.encounter_params import has_encounters
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.art.tileset import tileset_warnings
from undercroft.library.changes import contents_of_changes
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.roll_search import find_bad_roll
from undercroft.library.kinds.events import EventFile
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.kinds.plots.schema import PlotFile
from undercroft.library.manifest import kind_of
from undercroft.library.models.fields import slide, within
from undercroft.library.models.places import KeyPath, names_at
from undercroft.library.models.schema import CandidateFile, Contents, LegendEntry, LibraryFile, PrefabFile
from undercroft.library.references import places_of, referrers
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.play.cast import cast_of


@kept()
def check_library(library: Snapshot) -> list[Problem]:
    """Lists the problems that show without making a level, sorted by file and line.

    A disabled prefab is unfinished work, and counts only if it is malformed.
    """
    problems = [problem for found in all_errors(library).values() for problem in found]
    for source in library.sources.values():
        spec = source.parsed.model
        if not isinstance(spec, CandidateFile) or spec.enabled:
            problems += _warnings(library, source)
    return _in_order(problems)


@kept(key=lambda pause: None)
def sampled_problems(library: Snapshot, pause: Callable[[], None]) -> list[Problem]:
    """Lists the problems that only making sample levels shows. It takes about a second; `pause` runs between levels."""
    return sample_warnings(library, check_library(library), pause)


def check_thoroughly(library: Snapshot) -> list[Problem]:
    return _in_order([*check_library(library), *sampled_problems(library, lambda: None)])


def check_file(library: Snapshot, source: Source) -> list[Problem]:
    """The problems of one file, even a disabled one."""
    spec = source.parsed.model
    if isinstance(spec, CandidateFile):
        errors = [*library.own_errors(source, spec), *library.errors.get(source.ref, [])]
    else:
        errors = all_errors(library).get(source.ref, [])
    return _in_order([*errors, *_warnings(library, source), *_disabled_warnings(library, source)])


def _disabled_warnings(library: Snapshot, source: Source) -> Iterator[Problem]:
    """Warns at a disabled encounter that a recipe requires. `check_library` reports this at the recipe instead."""
    if source.folder == "encounters" and not getattr(source.parsed.model, "enabled", True):
        for recipe in dict.fromkeys(recipe.id for recipe, _ in referrers(library, source.ref)):
            message = f"It is disabled, and the recipe '{recipe}' requires it, so those levels fail."
            yield source.warning("unmet-requirement", message, "Enable it, or drop the requirement.", key=("enabled",))


def _in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.severity, problem.line))


def _warnings(library: Snapshot, source: Source) -> Iterator[Problem]:
    spec = source.parsed.model
    if spec is None or library.manifest is None:
        return
    plans = sound_plans(library)
    if isinstance(spec, LibraryFile):
        yield from tileset_warnings(library)
    if isinstance(spec, LibraryFile | PrefabFile):
        for glyph, entry in spec.legend.items():
            yield from _contents_warnings(library, source, entry, ("legend", glyph))
            yield from _key_warnings(source, glyph, entry)
    if kind := kind_of(source):
        for key, contents in kind.contents(spec).items():
            yield from _contents_warnings(library, source, contents, key)
        yield from kind.warnings(source, spec, library)
    yield from _persona_warnings(library, source)
    yield from branch_name_warnings(source, library)
    if isinstance(spec, EventFile):
        yield from event_warnings(source, spec, plans)
    # A recipe with errors may be the one that uses this file, so "never drawn" is judged only if all are sound.
    if isinstance(spec, CandidateFile) and plans and len(plans) == len(library.folder("recipes")):
        if isinstance(spec, PlotFile):
            yield from plot_fit_warnings(source, spec, plans)
        elif source.folder != "floors" or source.ref not in seat_floors(plans):
            yield from reach_warnings(source, spec, plans)
    for plan in plans:
        if source.folder in plan.folders and not isinstance(spec, PrefabFile):
            yield from generator_of(plan).file_warnings(plan, source)
        if plan.source is source:
            yield from generator_of(plan).warnings(plan)
            if has_encounters(plan):
                yield from run_cap_warnings(plan)
                yield from required_file_warnings(plan)
                yield from mix_warnings(plan)
            yield from run_warnings(plan)
            yield from branch_warnings(plan)
            yield from plot_count_warnings(plan)
            yield from shaping_warnings(plan)
            yield from unique_warnings(plan)
            for key, contents in contents_of_changes(CHANGES.of(plan)).items():
                yield from _contents_warnings(library, source, contents, key)
            yield from idle_rule_warnings(plan)
    prefab = library.readable_prefab(source)
    if prefab is None:
        return
    yield from prefab.drawing.idle_rules()
    if isinstance(prefab, Host):
        yield from (each for each in prefab.link_finder.problems() if each.severity == "warning")
    if not library.prefab_errors(source, prefab.spec):
        yield from _roll_warnings(prefab)
        yield from _empty_tables(plans, prefab)
        yield from slot_warnings(library, prefab)
        if not isinstance(prefab, Piece):
            yield from fit_warnings(plans, source)
        elif len(plans) == len(library.folder("recipes")):
            yield from unheld_warnings(prefab, plans)


def _contents_warnings(library: Snapshot, source: Source, entry: Contents, key: KeyPath) -> Iterator[Problem]:
    declared = library.require_manifest().with_doubles
    for thing in entry.thing:
        if thing not in declared:
            fix = did_you_mean(thing, declared, "Add it to the library's tiles and things (library.toml).")
            yield source.warning("undeclared-thing", f"The thing '{thing}' is not declared.", fix, key=(*key, "thing"))
    if entry.table in library.folder("tables") and entry.table not in library.tables:
        message = f"The table '{entry.table}' has errors, so it gives nothing."
        yield source.warning("broken-table", message, f"Correct tables/{entry.table}.toml.", key=(*key, "table"))


def _persona_warnings(library: Snapshot, source: Source) -> Iterator[Problem]:
    """Warns of unknown personas. In a library without personas, a thing's prop `persona` may be the game's own."""
    for key, name in _personas_named(source):
        if key[0] == TARGETS.name:
            if name not in (heroes := cast_of(library).heroes):
                message = f"There is no hero's persona '{name}', so the target cannot be measured."
                yield source.warning("unknown-persona", message, did_you_mean(name, heroes), key=key)
        elif library.folder("personas") and name not in (known := cast_of(library).inhabitants):
            message = f"There is no inhabitant's persona '{name}', so in a playtest the thing goes by its kind."
            yield source.warning("unknown-persona", message, did_you_mean(name, known), key=key)


@kept()
def _personas_named(source: Source) -> list[tuple[KeyPath, str]]:
    return list(names_at(source.parsed.data, places_of(source).get("personas", ())))


def _key_warnings(source: Source, glyph: str, entry: LegendEntry) -> Iterator[Problem]:
    if entry.opens and entry.tile in (None, "floor") and not ((entry.thing or entry.table) and entry.chance == 100):
        how = "may be" if entry.thing or entry.table else "is"
        message = f"The key '{glyph}' {how} bare floor, so a player cannot see what opens '{entry.opens}'."
        fix = "Give it a `thing` that is always there, or a `tile` of its own."
        yield source.warning("invisible-key", message, fix, key=("legend", glyph))


@kept()
def _roll_warnings(prefab: Prefab) -> list[Problem]:
    if bad_roll := find_bad_roll(prefab):
        return [bad_roll]
    drawing = prefab.drawing
    if not drawing.steady and (drawing.bits.MOVES == 4 or not drawing.maybe(lambda meaning: meaning.entry.sealed)):
        return []
    verdicts = [prefab.judge(drawing.layers(glyphs)) for glyphs in prefab.trial_rolls()]
    leaking = reduce(and_, (verdict.layers.sealed & verdict.reached for verdict in verdicts))
    if not drawing.steady:
        # A `sealed` mark on a cell that varies applies only to the rolls in which that cell is cut off.
        leaking &= ~drawing.bits.of(drawing.varying)
    if not leaking:
        return []
    how = ", diagonal moves counting" if drawing.bits.MOVES == 8 else ""
    message, fix = f"A pocket is marked as sealed, but it can be reached{how}.", "Close it off, or drop the mark."
    return [prefab.source.warning("open-pocket", message, fix, cells=drawing.bits.cells(leaking))]


def _empty_tables(plans: list[Plan[Params]], prefab: Prefab) -> Iterator[Problem]:
    """Warns of a table that offers nothing at some depth where this prefab may roll it."""
    for glyph, meaning in prefab.drawing.meanings.items():
        table, bonus = meaning.entry.table, meaning.entry.depth_bonus
        for plan in plans:
            if table is None or table not in plan.library.tables or not plan.may_place(prefab.source):
                continue
            empty = [
                depth
                for depth in content_depths_in_use(plan)
                if within(prefab.spec.depth, depth)
                and (slide(prefab.spec.weight, plan.progress(depth)) or not any(prefab.spec.weight))
                and not offers_any(plan, table, deeper(plan, depth, bonus))
            ]
            if empty:
                depths = ", ".join(map(str, empty[:8])) + (", ..." if empty[8:] else "")
                message = f"The table '{table}' has nothing for '{glyph}' at depth {depths} of '{plan.source.id}'."
                fix = f"Add an entry for those depths to tables/{table}.toml."
                yield prefab.source.warning("empty-table", message, fix, cells=prefab.drawing.cells_that_may_be(glyph))
                break
