"""A survey: what many levels contain."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple, Self

from undercroft.core.level import Level, contents_of
from undercroft.core.problems import ContentError, RequestError
from undercroft.core.space.geometry import Point
from undercroft.engine.finish.budgets import BUDGETS
from undercroft.engine.placing.encounters.occupancy import rooms_of
from undercroft.engine.planning import prospect_of
from undercroft.library.kind import kinds
from undercroft.library.snapshot import Snapshot
from undercroft.survey.counting.bins import Bins, Density, Tallies, heat_map
from undercroft.survey.counting.branches import BranchTally
from undercroft.survey.counting.distributions import Distributions
from undercroft.survey.counting.familiarity import Familiarity, pieces_of
from undercroft.survey.counting.figures import (
    Extra,
    Figures,
    extras_for,
    figures_of,
    finest_bin,
    known_names,
    metric_names,
    own_figures,
    sections,
)
from undercroft.survey.counting.intent import Intent
from undercroft.survey.counting.playtests import PlayTally, play_figures, play_names
from undercroft.survey.counting.seed_groups import SeedGroups
from undercroft.survey.counting.survival import RunTally
from undercroft.survey.counting.tracing import TraceTally
from undercroft.survey.counting.uniques import UniqueTally
from undercroft.survey.query import Query, unknown_name
from undercroft.survey.scope import Example, Scope
from undercroft.survey.search import matches, parse_query
from undercroft.survey.specimens import SeedSpecimens, Specimen
from undercroft.survey.study import Study

SURVEY_FORMAT = 1
MAX_HEAT_MAPS = 8
MAX_EXPECTATIONS = 32


class Brief(NamedTuple):
    """What a survey is asked to count. It is sent to the workers."""

    scope: Scope
    extras: frozenset[Extra]
    heat: tuple[str, ...]
    expect: tuple[Query, ...]

    def tally(self, libraries: Sequence[Snapshot], seeds: range) -> "Tally":
        tally = Tally(self)
        tally.count(libraries[0], seeds)
        return tally


class Tally(Tallies):
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.distributions, self.intent, self.familiarity = Distributions(), Intent(), Familiarity()
        self.seed_groups, self.uniques, self.branches = SeedGroups(), UniqueTally(), BranchTally()
        self.failures: Bins[str] = Bins()
        self.first_messages: dict[str, str] = {}
        self.unmet: Bins[int] = Bins()
        self.heat: dict[str, Bins[Point]] = {name: Bins() for name in brief.heat}
        self.playtests = {name: PlayTally(brief.scope.branch) for name in brief.scope.personas}
        self.runs = {name: RunTally(brief.scope.depths) for name in brief.scope.personas if brief.scope.plays_runs}
        self.tracing = {name: TraceTally() for name in brief.scope.personas}
        self.size = 0, 0
        metrics = metric_names() if "metrics" in brief.extras else []
        self.densities = {pair: _density_of(pair) for pair in combinations(metrics, 2)}
        """A density for each pair of metrics. Pairs of a generator's own figures are added as they turn up."""

    def count(self, library: Snapshot, seeds: range) -> None:
        counted = [level for seed in seeds for level in self._count_seed(library, seed)]
        self.distributions.merge(Distributions(counted, self.brief.scope.branch))
        self.seed_groups.add(counted)

    def _count_seed(self, library: Snapshot, seed: int) -> Iterator[tuple[Example, Figures]]:
        """Counts all but the distributions of one seed's levels, and yields the figures of each for those."""
        scope, extras = self.brief.scope, self.brief.extras
        specimens = SeedSpecimens(library, scope, seed, scope.personas)
        line, builds, has_failed = [], [], False
        for specimen in specimens:
            example, _, outcome, plays = specimen
            if isinstance(outcome, ContentError):
                self.failures.add(outcome.code, [example])
                self.first_messages.setdefault(outcome.code, str(outcome))
                self._test(specimen, None)
                has_failed = True
                continue
            level, build = outcome
            builds.append(build)
            figures = figures_of(level, build, extras)
            yield example, figures | play_figures(plays, by_persona=len(plays) > 1)
            self._test(specimen, figures | play_figures(plays))
            for name, visits in plays.items():
                self.playtests[name].add(example, visits)
            self._picture(example, level, figures, own_figures([build.plan.generator.name]))
            self.intent.add(level, build, exact_reasons="reasons" in extras)
            if len(scope.depths) > 1 and level.branch == scope.branch:
                line.append((example, pieces_of(level, build)))
        self.familiarity.add_run(line)
        if scope.is_whole and not has_failed:
            self.uniques.add_run(builds)
        if scope.most_in_branches:
            self.branches.add_run(scope.run(library, seed), specimens.runs)
        for name, run in specimens.runs.items():
            self.runs[name].add(run)
            if run:
                self.tracing[name].add(run)

    def merge(self, later: Self) -> None:
        super().merge(later)
        self.first_messages = later.first_messages | self.first_messages
        self._grow(*later.size)
        for name, cells in self.heat.items():
            cells.merge(later.heat[name])
        for name, plays in self.playtests.items():
            plays.merge(later.playtests[name])
            self.tracing[name].merge(later.tracing[name])
        for name, runs in self.runs.items():
            runs.merge(later.runs[name])
        for pair, density in later.densities.items():
            self.densities.setdefault(pair, _density_of(pair)).merge(density)

    def _test(self, specimen: Specimen, figures: Figures | None) -> None:
        for number, query in enumerate(self.brief.expect):
            if matches(query, specimen, figures) is False:
                self.unmet.add(number, [specimen.example])

    def _picture(self, example: Example, level: Level, figures: Figures, own: Iterable[str]) -> None:
        self._grow(level.width, level.height)
        for name, cells in self.heat.items():
            for cell in _places(level, name):
                cells.add(cell, [example])
        for pair in combinations(own, 2):
            if pair not in self.densities:
                self.densities[pair] = _density_of(pair)
        for (x, y), density in self.densities.items():
            if x in figures:
                density.add(figures[x], figures[y], [example])

    def _grow(self, width: int, height: int) -> None:
        self.size = max(self.size[0], width), max(self.size[1], height)


def _density_of(pair: tuple[str, str]) -> Density:
    return Density((finest_bin(pair[0]), finest_bin(pair[1])))


def _places(level: Level, name: str) -> Iterator[Point]:
    """Yields the cell of each thing that `name` counts, or the middle of each such encounter or machine."""
    family, _, member = name.partition(".")
    if family in ("thing", "kind"):
        for thing in contents_of(level).things:
            if member == (thing.species.id if family == "thing" else thing.species.kind):
                yield thing.at
        return
    refs = [f"{kind.name}/{member}" for kind in kinds().values() if kind.noun == family]
    rects = [each.rect for each in contents_of(level).placements if each.prefab in refs]
    if family == "category":
        rects = [placed.rect for _, placed in rooms_of(level) if placed and placed.encounter.spec.category == member]
    yield from ((x + width // 2, y + height // 2) for x, y, width, height in rects)


class Survey(Study[Tally]):
    kind = "survey"

    def __init__(
        self,
        library: Snapshot,
        scope: Scope,
        extras: Iterable[Extra] = (),
        heat: Sequence[str] = (),
        expect: Sequence[str] = (),
    ) -> None:
        if len(heat) > MAX_HEAT_MAPS or len(expect) > MAX_EXPECTATIONS:
            message = f"A survey takes at most {MAX_HEAT_MAPS} heat maps and {MAX_EXPECTATIONS} expectations."
            raise RequestError("too-many", message)
        queries = tuple(parse_query(library, text, scope.personas) for text in expect)
        needed = extras_for([name for query in queries for name in query.names])
        self._brief = Brief(scope, needed.union(extras), tuple(_placeable(library, name) for name in heat), queries)
        self._tally = Tally(self._brief)
        super().__init__(scope, [library], self._brief.tally)

    def absorb(self, part: Tally) -> None:
        self._tally.merge(part)

    def question(self) -> dict[str, Any]:
        return {"extras": sorted(self._brief.extras), "heat": list(self._brief.heat)}

    def result(self) -> dict[str, Any]:
        (library,), scope, brief, tally = self.libraries, self.scope, self._brief, self._tally
        section_of = sections()
        summaries: dict[str, dict[str, Any]] = {section: {} for section in section_of.values()}
        folders = {folder for plan in scope.plans(library).values() for folder in plan.folders}
        plans = [scope.lead(library), *scope.plans(library).values()]
        budgeted = sorted({budget.prop for plan in plans for budget in BUDGETS.of(plan)})
        makers = {plan.generator.name for plan in scope.plans(library).values()}
        names = known_names(library, brief.extras, folders, budgeted, makers)
        names += play_names(scope.personas, by_persona=len(scope.personas) > 1)
        names += [f"branch.{name}" for name in prospect_of(scope.lead(library)).branches]
        for name, summary in tally.distributions.summaries(names).items():
            family, _, member = name.partition(".")
            summaries[section_of[family]][member] = summary
        for name, intent in tally.intent.encounters(library, scope).items() if "encounters" in folders else ():
            summaries["encounters"][name] = intent | summaries["encounters"][name]
        for kind in (kind for kind in kinds().values() if kind.is_built):
            for name, summary in summaries[section_of[kind.noun]].items():
                summary.update(tally.intent.setbacks(f"{kind.name}/{name}"))
        for name, summary in summaries["branches"].items():
            summary.update(tally.branches.figures(name, tally.runs))
        levels = tally.distributions.levels
        by_branch = {name: levels[name] for name in sorted(row for row in levels if isinstance(row, str))}
        return {
            "format": SURVEY_FORMAT,
            **self.heading(),
            "library": library.hash,
            "skipped": scope.skipped(library),
            "extras": sorted(brief.extras),
            "levels": levels.total(),
            "levels_by_depth": {str(depth): levels[depth] for depth in scope.depths},
            **({"levels_by_branch": by_branch} if by_branch else {}),
            "failed": sum(tally.failures.counts.values()),
            "failures": [
                {"code": code, "first": message, **tally.failures.entry(code)}
                for code, message in sorted(tally.first_messages.items())
            ],
            "expect": [
                {"query": query.text, "met": number not in tally.unmet.counts, **tally.unmet.entry(number, "unmet")}
                for number, query in enumerate(brief.expect)
            ],
            **summaries,
            "seed_groups": tally.seed_groups.to_dict(),
            "unused": tally.intent.unused(library),
            "familiarity": tally.familiarity.to_dict(scope.depths) if len(scope.depths) > 1 else None,
            "uniques": tally.uniques.to_dict(library),
            "heat": {name: heat_map(cells, tally.size) for name, cells in tally.heat.items()},
            "playtests": {
                name: plays.to_dict(tally.size)
                | {"plots": tally.tracing[name].to_dict()}
                | ({"runs": tally.runs[name].to_dict()} if scope.plays_runs else {})
                for name, plays in tally.playtests.items()
            },
            "targets": [
                tally.runs[target.persona].held_against(target)
                for target in scope.targets(library)
                if target.persona in tally.runs
            ],
            "density": [{"x": x, "y": y, **density.to_dict()} for (x, y), density in tally.densities.items()],
        }


def _placeable(library: Snapshot, name: str) -> str:
    """Resolves the name of a heat map. A name without a family, such as `rat`, means `thing.rat`."""
    families = ["thing", "kind", "category", *(kind.noun for kind in kinds().values() if kind.is_local)]
    known = [each for each in known_names(library) if each.partition(".")[0] in families]
    found = next((each for each in (name, f"thing.{name}") if each in known), None)
    if found is None:
        raise RequestError("bad-heat", f"No heat map can be made. {unknown_name(name, known)}")
    return found
