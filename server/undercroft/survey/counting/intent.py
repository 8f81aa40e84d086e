"""Intended against actual: what the weights ask for each encounter, what it got, and what was never used."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import sqrt
from typing import Any

from undercroft.core.level import Level
from undercroft.engine.build.caps import CAPS
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.occupancy import rooms_of
from undercroft.engine.placing.encounters.odds import Odds
from undercroft.engine.planning import prospect_of
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import has_encounters, requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.run.entrances import entrance_of
from undercroft.library.drawings.host import Host
from undercroft.library.snapshot import Snapshot
from undercroft.survey.counting.bins import Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.scope import Scope

_STARVING_SHARE = 0.5
_SIGMAS = 3
_TELLING_CHANCES = 40
"""With fewer chances than this, a room or a link may be unused by luck alone."""

_Setting = tuple[str, str, int, tuple[str, ...]]
"""A level's maker, its branch or "", the depth of its contents (a chunk's tier), and its events. They fix the odds."""


class Intent(Tallies):
    def __init__(self) -> None:
        self._levels: Counter[_Setting] = Counter()
        self._draws: Counter[_Setting] = Counter()
        """Counts the rooms that were filled by a weighted draw."""
        self._placed: Counter[tuple[str, bool]] = Counter()
        """Counts placements by encounter, and by whether it was required."""
        self._misses: Counter[tuple[str, str]] = Counter()
        self._hosts: Counter[str] = Counter()
        self._links: Counter[tuple[str, str, str]] = Counter()
        """Counts the links that were opened, by prefab, room and link."""
        self._setbacks: Counter[tuple[str, str]] = Counter()

    def add(self, level: Level, build: Build[Params], *, exact_reasons: bool) -> None:
        events = tuple(event.source.id for event in build.events)
        drawn = sum(not placed.required for _, placed in rooms_of(level) if placed)
        for depth, draws in build.attempt_log.parts or [(level.difficulty, drawn)]:
            setting = build.level.maker, level.branch or "", depth, events
            self._levels[setting] += 1
            self._draws[setting] += draws
        hosts = {name: prefab.ref for name, (prefab, _) in build.stamped.items() if isinstance(prefab, Host)}
        self._hosts.update(hosts.values())
        for placeholder, placed in rooms_of(level):
            if placed:
                self._placed[placed.encounter.id, placed.required] += 1
                host, _, room = placeholder.id.partition("/")
                if host in hosts:
                    self._links[hosts[host], room, placed.approach.id] += 1
        self._setbacks.update(build.attempt_log.setbacks)
        for miss in build.attempt_log.misses:
            self._misses[miss.encounter.id, miss.exact_reason() if exact_reasons else miss.reason] += 1

    def encounters(self, library: Snapshot, scope: Scope) -> dict[str, dict[str, Any]]:
        intended, eligible, barred = self._expectations(library, scope)
        misses: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, reason), count in sorted(self._misses.items()):
            misses[name][reason] = count
        draws = max(self._draws.total(), 1)
        report = {}
        for name, source in library.folder("encounters").items():
            won, required = self._placed[name, False], self._placed[name, True]
            reasons = misses[name] or (Counter() if eligible[name] else barred[name])
            capped = 2 * sum(misses[name][cap] for cap in CAPS) > misses[name].total()
            short = _falls_short(won, intended[name])
            report[name] = {
                "category": getattr(source.parsed.model, "category", None),
                "eligible": eligible[name],
                "drawn": won + required + misses[name].total(),
                "placed": won + required,
                "required": required,
                "intended_share": tidy(intended[name] / draws),
                "actual_share": tidy(won / draws),
                "rejections": dict(misses[name].most_common()),
                "commonest_rejection": reasons.most_common(1)[0][0] if reasons else None,
                "starved": short and not (capped and won + required > 0),
                "capped": short and capped and won + required > 0,
            }
        return report

    def setbacks(self, ref: str) -> dict[str, Any]:
        """How often a machine or a quest was drawn and given up, and why."""
        reasons = Counter({reason: n for (each, reason), n in sorted(self._setbacks.items()) if each == ref})
        return {
            "rejections": dict(reasons.most_common()),
            "commonest_rejection": max(reasons, key=reasons.__getitem__, default=None),
        }

    def unused(self, library: Snapshot) -> list[dict[str, Any]]:
        """Lists rooms that were never filled and links that were never opened, those with the most chances first."""
        found = [
            {"prefab": ref, "room": room, "link": link, "chances": chances, "telling": chances >= _TELLING_CHANCES}
            for ref, room, link, chances in self._never_used(library)
        ]
        return sorted(found, key=lambda each: -each["chances"])

    def _never_used(self, library: Snapshot) -> Iterator[tuple[str, str, str | None, int]]:
        for ref, laid in sorted(self._hosts.items()):
            for room in getattr(library.sources[ref].parsed.model, "rooms", ()):
                opened = {link.id: self._links[ref, room.id, link.id] for link in room.links}
                if filled := sum(opened.values()):
                    yield from ((ref, room.id, link, filled) for link, count in opened.items() if not count)
                else:
                    yield ref, room.id, None, laid

    def _expectations(
        self, library: Snapshot, scope: Scope
    ) -> tuple[dict[str, float], Counter[str], dict[str, Counter[str]]]:
        """Returns, by encounter: the rooms that its weight should win, its eligible levels, and why others were not."""
        intended: dict[str, float] = defaultdict(float)
        eligible: Counter[str] = Counter()
        barred: dict[str, Counter[str]] = defaultdict(Counter)
        plans, flags = scope.plans(library), scope.options.flags
        lead = scope.lead(library)
        once = [each for each in requirements_of(lead.params) if each.once]
        entrances = list(filter(None, map(entrance_of, prospect_of(lead).branches.values())))
        events = {source.id: spec for source, spec in library.events}
        for setting, levels in sorted(self._levels.items()):
            plan, branch, depth, happening = plans[setting[0]], *setting[1:]
            if not has_encounters(plan):
                continue
            odds = Odds(plan, depth, flags, [events[name] for name in happening], [*once, *entrances])
            shares = odds.shares()
            for encounter, share in shares.items():
                intended[encounter.id] += share * self._draws[setting]
            requirements = [each for each in plan.params.require if each.chance and each.applies(depth, flags)]
            requirements += [each for each in once if each.covers(depth, branch or None)]
            wanted = [found for each in requirements for found in candidates_for(plan, each, depth, flags)[0]]
            eligible.update({encounter.id: levels for encounter in [*shares, *wanted]})
            for rejection in plan.encounters(depth, flags).excluded + odds.undrawable():
                barred[rejection.id][rejection.reason] += levels
        return intended, eligible, barred


def _falls_short(actual: int, expected: float) -> bool:
    """Whether `actual` is under half of `expected`, and lower than luck would explain."""
    return actual < _STARVING_SHARE * expected and expected - actual > _SIGMAS * sqrt(expected)
