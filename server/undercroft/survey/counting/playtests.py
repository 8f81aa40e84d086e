"""Levels as personas play them: the figures of each play, and what a survey makes of many."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from undercroft.core.problems import RequestError
from undercroft.core.space.geometry import Point
from undercroft.library.toml.writer import write_value
from undercroft.play.playing import Play
from undercroft.play.report import meetings, summary
from undercroft.survey.counting.bins import Bins, Tallies, heat_map
from undercroft.survey.counting.figures import Figures
from undercroft.survey.scope import Example, Scope, example_dict, row_of

MEASURES = ("survived", "turns", "alert", "damage", "seen", "won", "retreated")
_MET = ("seen", "entered", "fatal")


def play_names(personas: Collection[str], *, by_persona: bool = True) -> list[str]:
    """Lists the names of the play figures: `play.turns` is the first persona's, and `play.ID.turns` each one's."""
    prefixes = ["play", *(f"play.{name}" for name in personas if by_persona)] if personas else []
    return [f"{prefix}.{measure}" for prefix in prefixes for measure in MEASURES]


def play_figures(plays: Mapping[str, Sequence[Play]], *, by_persona: bool = True) -> Figures:
    """The figures of each persona's plays of one level. A persona who did not come there has none."""
    measured = [_measures(own) for own in plays.values()]
    values = [each.get(measure) for each in (*measured[:1], *measured) for measure in MEASURES]
    names = play_names(plays, by_persona=by_persona)
    return {name: value for name, value in zip(names, values, strict=False) if value is not None}


def _measures(visits: Sequence[Play]) -> dict[str, Any]:
    """The turns and the damage of a level's visits add up. The rest is as the last one ended."""
    if not visits:
        return {}
    summaries, outcome = [summary(play) for play in visits], visits[-1].outcome
    sums = {measure: sum(each[measure] for each in summaries) for measure in ("turns", "damage")}
    ends = {"survived": outcome != "dead", "won": outcome == "won", "retreated": outcome == "retreated"}
    return summaries[-1] | sums | {measure: int(holds) for measure, holds in ends.items()}


def killer_of(play: Play) -> str:
    return str(play.world.killer["id"]) if play.world.killer else "nothing"


def require_played(names: Collection[str], personas: Collection[str]) -> None:
    """Refuses a play figure that no persona will measure, since it would silently be 0 on every level."""
    for name in names:
        if name.startswith("play.") and name not in play_names(personas):
            persona = name.removeprefix("play.").rpartition(".")[0]
            wanted = f"the persona '{persona}'" if persona else "a persona"
            raise RequestError("no-persona", f"`{name}` needs {wanted} to play the levels, as --persona gives one.")


def replay_address(scope: Scope, example: Example, names: Collection[str]) -> str:
    """The workbench address that replays a level, with the persona that the query is about."""
    persona = next((each for each in scope.personas for name in names if name.startswith(f"play.{each}.")), None)
    query = {"recipe": scope.recipe, **example_dict(example), "view": "playtest"}
    query |= {"carry": 1} if scope.plays_runs else {}
    settings = [f"{key}={write_value(key, value)}" for key, value in scope.options.given.items()]
    return f"preview?{urlencode(query | {'persona': persona or scope.personas[0], 'set': settings}, doseq=True)}"


class PlayTally(Tallies):
    """What happened in one persona's plays: outcomes, killers, footsteps and the encounters met."""

    def __init__(self, branch: str | None) -> None:
        self._branch = branch
        self._outcomes: Bins[tuple[int | str, str]] = Bins()
        self._killers: Bins[str] = Bins()
        self._deaths: Bins[Point] = Bins()
        self._footsteps: Bins[Point] = Bins()
        self._meetings: Counter[tuple[str, str]] = Counter()
        self._fatal: Bins[str] = Bins()

    def add(self, example: Example, visits: Sequence[Play]) -> None:
        if visits:
            self._outcomes.add((row_of(example, self._branch), visits[-1].outcome), [example])
        for play in visits:
            self._add_traces(example, play)

    def _add_traces(self, example: Example, play: Play) -> None:
        if play.outcome == "dead":
            self._deaths.add(play.world.hero.at, [example])
            self._killers.add(killer_of(play), [example])
        for cell in play.footsteps:
            self._footsteps.add(cell, [example])
        for meeting in meetings(play):
            self._meetings.update((meeting.prefab, how) for how in ("placed", *_MET) if getattr(meeting, how, True))
            if meeting.fatal:
                self._fatal.add(meeting.prefab, [example])

    def to_dict(self, size: Point) -> dict[str, Any]:
        outcomes: dict[str, dict[str, Any]] = {}
        in_branches: dict[str, dict[str, Any]] = {}
        for row, outcome in sorted(self._outcomes.counts, key=lambda key: (isinstance(key[0], str), key)):
            table = in_branches if isinstance(row, str) else outcomes
            table.setdefault(str(row), {})[outcome] = self._outcomes.entry((row, outcome))
        return {
            "outcomes": outcomes,
            **({"outcomes_by_branch": in_branches} if in_branches else {}),
            "killers": {name: self._killers.entry(name) for name in sorted(self._killers.counts)},
            "encounters": {
                prefab: {how: self._meetings[prefab, how] for how in ("placed", *_MET)}
                | {"examples": self._fatal.entry(prefab)["examples"]}
                for prefab in sorted({prefab for prefab, _ in self._meetings})
            },
            "deaths": heat_map(self._deaths, size),
            "footsteps": heat_map(self._footsteps, size),
        }
