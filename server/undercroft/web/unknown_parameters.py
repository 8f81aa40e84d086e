"""Points out a parameter that its route does not read. It is no error: a caller may add one to get past a cache."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl

from starlette.types import Scope

from undercroft.core.problems import did_you_mean

HEADER = "Undercroft-Warning"
_MOST_NAMED = 4


def warning_for(scope: Scope) -> str | None:
    """Once the request has been routed."""
    dependant = getattr(scope.get("route"), "dependant", None)
    if dependant is None or not scope["query_string"] or "/api/" not in scope["path"]:
        return None
    known = set(_names_in(dependant))
    given = dict(parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True))
    unknown = [name for name in given if name not in known][:_MOST_NAMED]
    otherwise = f"Known: {', '.join(sorted(known))}." if known else "This route takes none."
    warnings = (f"The parameter {name[:40]!a} is ignored. {did_you_mean(name, known, otherwise)}" for name in unknown)
    return " ".join(warnings) or None


def _names_in(dependant: Any) -> Iterator[str]:
    yield from (field.alias for field in dependant.query_params)
    for inner in dependant.dependencies:
        yield from _names_in(inner)
