"""Refuses a query parameter that its route does not read, since a misspelt one would give another answer."""

from collections.abc import Iterator

from fastapi import Request
from fastapi.dependencies.models import Dependant

from undercroft.core.problems import RequestError, did_you_mean, quoted

CACHE_BUSTER = "_"
"""Every route takes and ignores this parameter, so that a caller can get past a cache."""


async def refuse_unknown_parameters(request: Request) -> None:
    known = set(_names_in(request.scope["route"].dependant))
    for name in request.query_params:
        if name not in known and name != CACHE_BUSTER:
            otherwise = f"It takes {', '.join(sorted(known))}." if known else "It takes none."
            message = f"This route has no parameter {quoted(name)}. {did_you_mean(name, known, otherwise)}"
            raise RequestError("unknown-parameter", message)


def _names_in(dependant: Dependant) -> Iterator[str]:
    yield from (field.alias for field in dependant.query_params)
    for inner in dependant.dependencies:
        yield from _names_in(inner)
