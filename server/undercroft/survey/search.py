"""Seed search: the levels of which a query is true."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from undercroft.core.problems import ContentError
from undercroft.library.snapshot import Snapshot
from undercroft.play.cast import cast_of
from undercroft.survey.counting.figures import Figures, extras_for, figures_of, known_names
from undercroft.survey.counting.playtests import (
    made_and_played,
    play_figures,
    play_names,
    replay_address,
    require_played,
)
from undercroft.survey.query import Query
from undercroft.survey.scope import Example, Scope, example_dict
from undercroft.survey.study import Study

Match = dict[str, Any]


def query_names(library: Snapshot) -> list[str]:
    return [*known_names(library), *play_names(cast_of(library).heroes), "depth", "failed"]


def parse_query(library: Snapshot, text: str, personas: Sequence[str] = ()) -> Query:
    query = Query.parse(text, query_names(library))
    require_played(query.names, personas)
    return query


def _in_context(example: Example, figures: Figures | None) -> Figures:
    return {**(figures or {}), "depth": example[1], "failed": int(figures is None)}


def matches(query: Query, example: Example, figures: Figures | None) -> bool:
    """Whether a level matches. A failed level has no figures, so it can match only a query that names `failed`."""
    return (figures is not None or "failed" in query.names) and query.holds(_in_context(example, figures))


class _Sieve(NamedTuple):
    scope: Scope
    query: Query

    def sift(self, libraries: Sequence[Snapshot], seeds: range) -> list[tuple[Example, Match | None]]:
        """Lists the levels that match, and with None in place of a match, the other levels that failed."""
        extras = extras_for(self.query.names)
        names, personas = self.query.names, self.scope.personas
        playing = personas if any(name.startswith("play.") for name in names) else ()
        found: list[tuple[Example, Match | None]] = []
        for example in self.scope.examples(seeds):
            outcome, plays = made_and_played(libraries[0], self.scope, example, playing)
            figures = None
            if not isinstance(outcome, ContentError):
                figures = figures_of(*outcome, extras) | play_figures(plays)
            if matches(self.query, example, figures):
                known = _in_context(example, figures)
                match = example_dict(example) | {"figures": {name: known.get(name, 0) for name in self.query.names}}
                match |= {"replay": replay_address(self.scope, example, names)} if personas and figures else {}
                found.append((example, match | ({"error": str(outcome)} if figures is None else {})))
            elif figures is None:
                found.append((example, None))
        return found


class Search(Study[list[tuple[Example, Match | None]]]):
    kind = "find"

    def __init__(self, library: Snapshot, scope: Scope, where: str, limit: int | None = None) -> None:
        self.query, self._limit = parse_query(library, where, scope.personas), limit
        self.found = self.failed = 0
        self._matches: list[Match] = []
        super().__init__(scope, [library], _Sieve(scope, self.query).sift)

    @property
    def satisfied(self) -> bool:
        return self.found == self._limit

    def absorb(self, part: list[tuple[Example, Match | None]]) -> None:
        for (seed, _), match in part:
            if match is None:
                self.failed += 1
                continue
            self._matches.append(match)
            self.found += 1
            if self.satisfied:
                # The rest of this part was searched too, but the result must not depend on how the seeds were cut.
                self.seeds_done = seed - self.scope.seeds[0] + 1
                break

    def take(self) -> list[Match]:
        """Returns the matches since the last call and forgets them, so that streaming uses little memory."""
        taken, self._matches = self._matches, []
        return taken

    def question(self) -> dict[str, Any]:
        return {"where": self.query.text, "limit": self._limit}

    def so_far(self) -> dict[str, Any]:
        return {"library": self.libraries[0].hash, "found": self.found, "matches": self._matches.copy()}

    def result(self) -> dict[str, Any]:
        about = {"where": self.query.text, "names": list(self.query.names), "failed": self.failed}
        return {**self.heading(), **about, **self.so_far()}
