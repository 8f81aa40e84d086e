"""Compares a saved survey with a later one."""

import json
from collections.abc import Mapping
from math import inf
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from undercroft.core.problems import RequestError, counted
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.counting.figures import COMMON_SECTIONS, is_of_a_play, is_optional, sections
from undercroft.survey.counting.seed_groups import GROUPS
from undercroft.survey.significance import Sample, paired_sigmas, unpaired_sigmas
from undercroft.survey.tally import SURVEY_FORMAT

NOTABLE_SIGMAS = 3.5
"""A survey has hundreds of figures, so two of them would pass a lower bar by luck."""
_Number = Annotated[float, Field(ge=-1e18, le=1e18)]
_Count = Annotated[int, Field(ge=0, le=10**18)]
_SETTINGS = ("recipe", "seeds", "depths", "branch", "options", "personas", "plays")


class _Spread(BaseModel):
    mean: _Number = 0
    sd: _Number = 0
    none: _Number = 1
    min: _Number = Field(default=0, exclude=True)
    max: _Number = Field(default=0, exclude=True)
    levels: _Count | None = Field(default=None, exclude=True)
    """How many levels have the figure, if not all do."""

    def sample(self, all_levels: int) -> Sample:
        return Sample(all_levels if self.levels is None else self.levels, self.mean, self.sd, self.min, self.max)


_ByGroup = Field(min_length=GROUPS, max_length=GROUPS)


class _SeedGroups(BaseModel):
    levels: Annotated[list[_Count], _ByGroup]
    totals: dict[str, Annotated[list[_Number], _ByGroup]]
    played: dict[str, Annotated[list[_Count], _ByGroup]] = {}

    def means(self, name: str) -> list[float | None]:
        totals = self.totals.get(name, [0] * GROUPS)
        counts = self.played.get(name, self.levels)
        return [total / levels if levels else None for total, levels in zip(totals, counts, strict=True)]


class _Alive(BaseModel):
    depth: _Count
    percent: _Number
    low: _Number
    high: _Number


class _Runs(BaseModel):
    alive: list[_Alive]


class _Played(BaseModel):
    runs: _Runs | None = None
    """A survey has it only if it played whole runs."""


class SavedSurvey(BaseModel):
    """The part of a survey that a comparison reads."""

    model_config = ConfigDict(strict=True)

    recipe: str
    seeds: str
    depths: list[int]
    branch: str | None = None
    options: dict[str, Any]
    personas: list[str] = []
    plays: Literal["fresh", "runs"] = "fresh"
    library: str
    engines: dict[str, int] = Field(default={}, exclude=True)
    levels: _Count
    failed: _Count
    figures: dict[str, _Spread] = Field(exclude=True)
    playtests: dict[str, _Played] = Field(default={}, exclude=True)
    seeds_done: _Count | None = Field(default=None, exclude=True)
    seed_groups: _SeedGroups | None = Field(default=None, exclude=True)

    def has_the_seeds_of(self, other: "SavedSurvey") -> bool:
        ours, theirs = (
            (each.seeds.partition("..")[0], each.seeds_done, each.depths, each.branch) for each in (self, other)
        )
        return ours == theirs

    @classmethod
    def read(cls, raw: bytes, label: str) -> "SavedSurvey":
        """Reads a survey from JSON in UTF-8 or UTF-16, as shells save it."""
        try:
            document = json.loads(raw)
        except (ValueError, RecursionError):
            message = f"{label} is not JSON, or is cut short. Save a survey with --format json."
            raise RequestError("bad-survey", message) from None
        return cls.of(document, label)

    @classmethod
    def of(cls, document: object, label: str) -> "SavedSurvey":
        if not isinstance(document, Mapping) or document.get("kind") != "survey":
            raise RequestError("bad-survey", f"{label} is not a survey.")
        if (found := document.get("format")) != SURVEY_FORMAT:
            message = f"{label} has format {found!r:.20}, and this version of Undercroft reads format {SURVEY_FORMAT}."
            raise RequestError("bad-survey", message)
        # A survey has no section for a kind of file that was not installed when it was made.
        present = {family: key for family, key in sections().items() if key in document or family in COMMON_SECTIONS}
        if lacking := [key for key in present.values() if not isinstance(document.get(key), Mapping)]:
            raise RequestError("bad-survey", f"{label} is damaged: it has no `{lacking[0]}`.")
        figures = {f"{family}.{name}": v for family, key in present.items() for name, v in document[key].items()}
        try:
            return cls.model_validate({**document, "figures": figures})
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])).removeprefix("figures.")
            raise RequestError("bad-survey", f"{label} is damaged at `{where}`: {first['msg']}.") from None


def compare(before: SavedSurvey, after: SavedSurvey) -> dict[str, Any]:
    """Lists every figure that moved, with those that are least likely to be luck first."""
    # A thing that one survey lacks was not there; a metric that it lacks was not measured.
    unmeasured = set(filter(is_optional, before.figures.keys() ^ after.figures.keys()))
    is_played_otherwise = bool(before.personas and after.personas) and before.plays != after.plays
    unmeasured.update(filter(is_of_a_play, before.figures) if is_played_otherwise else ())
    same_seeds = before.has_the_seeds_of(after)
    paired = same_seeds and bool(before.seed_groups and after.seed_groups)
    changes = [_change(name, before, after, paired) for name in sorted({*before.figures, *after.figures} - unmeasured)]
    moved = [change for change in changes if change["before"] != change["after"]]
    verdict = _verdict(moved, len(changes) - len(moved), same_seeds=same_seeds) + _upgrade_note(before, after)
    if is_played_otherwise:
        verdict += " One played whole runs and the other a fresh hero on each level, so their plays are not compared."
    differing = [key for key in _SETTINGS if getattr(before, key) != getattr(after, key)]
    return {
        "before": before.model_dump(),
        "after": after.model_dump(),
        "same_seeds": same_seeds,
        "paired": paired,
        "settings_differ": [key for key in differing if key != "plays" or is_played_otherwise],
        "verdict": verdict,
        "unchanged": len(changes) - len(moved),
        "changes": sorted(moved, key=lambda change: (not change["notable"], -_surprise(change))),
        "alive": {
            persona: _alive_changes(old.runs, new.runs)
            for persona, new in after.playtests.items()
            if new.runs and (old := before.playtests.get(persona)) and old.runs
        },
    }


def _alive_changes(before: _Runs, after: _Runs) -> list[dict[str, Any]]:
    """Sets two curves side by side, at each depth that both have. A move is `notable` if their intervals part."""
    earlier = {each.depth: each for each in before.alive}
    return [
        {
            "depth": new.depth,
            "before": old.model_dump(exclude={"depth"}),
            "after": new.model_dump(exclude={"depth"}),
            "difference": tidy(new.percent - old.percent),
            "notable": new.low > old.high or new.high < old.low,
        }
        for new in after.alive
        if (old := earlier.get(new.depth))
    ]


def _verdict(moved: list[dict[str, Any]], unchanged: int, *, same_seeds: bool) -> str:
    """Sums the comparison up. With the same seeds luck has no part, so it only tells which changes show a trend."""
    notable = sum(change["notable"] for change in moved)
    figures, rest = counted(notable, "figure"), len(moved) - notable
    if not same_seeds:
        return f"{figures} moved by more than luck explains, {rest} by less, and {unchanged} not at all."
    unclear = f"{rest} changed in too few levels, or too evenly both ways, to show a trend"
    counts = f"{figures} moved clearly, {unclear}, and {unchanged} not at all."
    return f"The seeds are the same, so every change is real. {counts}"


def _upgrade_note(before: SavedSurvey, after: SavedSurvey) -> str:
    """Warns if the surveys name different engines, or if only one of them names any."""
    is_raised = any(after.engines.get(name, engine) != engine for name, engine in before.engines.items())
    if is_raised or bool(before.engines) != bool(after.engines):
        return " Different versions of Undercroft made them, so a figure can move without an edit."
    return ""


def _change(name: str, before: SavedSurvey, after: SavedSurvey, paired: bool) -> dict[str, Any]:
    old, new = (survey.figures.get(name, _Spread()) for survey in (before, after))
    difference = new.mean - old.mean
    if paired and before.seed_groups and after.seed_groups:
        pairs = zip(before.seed_groups.means(name), after.seed_groups.means(name), strict=True)
        sigmas = paired_sigmas([now - then for then, now in pairs if then is not None and now is not None])
    else:
        sigmas = unpaired_sigmas(old.sample(before.levels), new.sample(after.levels))
    return {
        "figure": name,
        "before": {key: tidy(value) for key, value in old.model_dump().items()},
        "after": {key: tidy(value) for key, value in new.model_dump().items()},
        "difference": tidy(difference),
        "sigmas": sigmas,
        "notable": bool(difference) if sigmas is None else abs(sigmas) >= NOTABLE_SIGMAS,
    }


def _surprise(change: Mapping[str, Any]) -> float:
    """Gives how unlikely a change is to be luck, in sigmas. One that is the same for every seed is certain."""
    return inf if change["sigmas"] is None else abs(float(change["sigmas"]))
