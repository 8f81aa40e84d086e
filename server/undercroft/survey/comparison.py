"""A saved survey beside a later one."""

import json
from collections.abc import Mapping
from math import hypot, inf, sqrt
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from undercroft.core.problems import RequestError
from undercroft.survey.distributions import tidy
from undercroft.survey.figures import NAMES_OF_EXTRA, SECTIONS
from undercroft.survey.tally import SURVEY_FORMAT

NOTABLE_SIGMAS = 3.5
"""A survey has hundreds of figures, so two of them would pass a lower bar by luck."""
_Number = Annotated[float, Field(ge=-1e18, le=1e18)]
_Count = Annotated[int, Field(ge=0, le=10**18)]
_SETTINGS = ("recipe", "seeds", "depths", "options")


class _Spread(BaseModel):
    mean: _Number = 0
    sd: _Number = 0
    none: _Number = 1


class SavedSurvey(BaseModel):
    """The part of a survey that a comparison reads."""

    model_config = ConfigDict(strict=True)

    recipe: str
    seeds: str
    depths: list[int]
    options: dict[str, Any]
    library: str
    levels: _Count
    failed: _Count
    figures: dict[str, _Spread]

    @classmethod
    def read(cls, raw: bytes, label: str) -> "SavedSurvey":
        """In UTF-8 or UTF-16, as shells save it."""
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
        if lacking := [key for key in SECTIONS.values() if not isinstance(document.get(key), Mapping)]:
            raise RequestError("bad-survey", f"{label} is damaged: it has no `{lacking[0]}`.")
        figures = {f"{family}.{name}": v for family, key in SECTIONS.items() for name, v in document[key].items()}
        try:
            return cls.model_validate({**document, "figures": figures})
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])).removeprefix("figures.")
            raise RequestError("bad-survey", f"{label} is damaged at `{where}`: {first['msg']}.") from None


def compare(before: SavedSurvey, after: SavedSurvey) -> dict[str, Any]:
    """Every figure that moved, the least likely to be luck first."""
    optional = {name for names in NAMES_OF_EXTRA.values() for name in names}
    # A thing that one survey lacks was not there; a metric that it lacks was not measured.
    unmeasured = optional & (before.figures.keys() ^ after.figures.keys())
    changes = [_change(name, before, after) for name in sorted({*before.figures, *after.figures} - unmeasured)]
    moved = [change for change in changes if change["before"] != change["after"]]
    return {
        "before": before.model_dump(exclude={"figures"}),
        "after": after.model_dump(exclude={"figures"}),
        "settings_differ": [key for key in _SETTINGS if getattr(before, key) != getattr(after, key)],
        "unchanged": len(changes) - len(moved),
        "changes": sorted(moved, key=lambda change: (not change["notable"], -_surprise(change))),
    }


def _change(name: str, before: SavedSurvey, after: SavedSurvey) -> dict[str, Any]:
    old, new = (survey.figures.get(name, _Spread()) for survey in (before, after))
    luck = hypot(old.sd / sqrt(before.levels or 1), new.sd / sqrt(after.levels or 1))
    difference = new.mean - old.mean
    sigmas = round(difference / luck, 2) if luck > 1e-12 else None
    return {
        "figure": name,
        "before": {key: tidy(value) for key, value in old},
        "after": {key: tidy(value) for key, value in new},
        "difference": tidy(difference),
        "sigmas": sigmas,
        "notable": bool(difference) if sigmas is None else abs(sigmas) >= NOTABLE_SIGMAS,
    }


def _surprise(change: Mapping[str, Any]) -> float:
    """Where no level differs from another, any change is certain."""
    return inf if change["sigmas"] is None else abs(float(change["sigmas"]))
