"""Every error as an RFC 9457 problem document with a stable `code`."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.types import Scope

from undercroft.core.problems import ContentError, Problem, QueryError, UndercroftError, quoted
from undercroft.formats.format import json_bytes

MEDIA_TYPE = "application/problem+json"
_STATUS_OF_CODE = {
    "unknown-recipe": 404,
    "unknown-schema": 404,
    "unknown-folder": 404,
    "unknown-file": 404,
    "unknown-revision": 404,
    "unknown-library": 404,
    "unknown-share": 404,
    "unknown-job": 404,
    "unknown-import": 404,
    "no-result": 409,
    "too-many-jobs": 429,
    "exists": 409,
    "digest-differs": 409,
    "level-changed": 409,
    "stale": 412,
    "unsupported-type": 415,
    "bad-document": 422,
    "version-required": 428,
    "store-unavailable": 503,
    "library-unavailable": 503,
    "cannot-write": 507,
}
_CODE_OF_PARAMETER = {"seed": "bad-seed", "depth": "bad-depth", "set": "bad-option", "options": "bad-option"}


class ProblemDocument(BaseModel):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="One line, for people.")
    help: str = Field(description="The path of the place in this server's manual that explains the code.")
    problems: list[dict[str, Any]] = Field(description="For a fault in the content: each file, line and cells.")


def problem_response(
    scope: Scope,
    status: int,
    code: str,
    detail: str,
    problems: Sequence[Problem] = (),
    headers: Mapping[str, str] | None = None,
    **more: object,
) -> Response:
    listed = [problem.to_dict() for problem in problems]
    first = {key: listed[0][key] for key in ("file", "line", "cells")} if listed else {}
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code}
    explanation = f"{scope['root_path']}/manual/problems#{quote(code)}"
    document |= {"detail": detail, "help": explanation, **first, "problems": listed, **more}
    return Response(json_bytes(document), status, headers, MEDIA_TYPE)


def status_of(error: UndercroftError) -> int:
    return _STATUS_OF_CODE.get(error.code, 422 if isinstance(error, ContentError) else 400)


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(UndercroftError)
    def _ours(request: Request, error: UndercroftError) -> Response:
        return problem_response(request.scope, status_of(error), error.code, str(error), error.problems)

    @app.exception_handler(QueryError)
    def _in_query(request: Request, error: QueryError) -> Response:
        return problem_response(
            request.scope, 400, error.code, str(error), query=error.query, span=[error.start, error.end]
        )

    @app.exception_handler(HTTPException)
    def _http(request: Request, error: HTTPException) -> Response:
        phrase = HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
        # Python's phrase for 413 differs by version.
        code = "too-large" if error.status_code == 413 else phrase
        return problem_response(request.scope, error.status_code, code, str(error.detail), headers=error.headers)

    @app.exception_handler(RequestValidationError)
    def _invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return problem_response(request.scope, 400, "bad-json", "The body is not valid JSON.")
        path = [str(part) for part in first["loc"][1:] if str(part).isidentifier()] or ["body"]
        given = "" if first["type"] == "missing" else f" It is {quoted(first.get('input'))}."
        detail = f"Bad {quoted('.'.join(path))}: {first['msg']}.{given}"
        return problem_response(request.scope, 400, _CODE_OF_PARAMETER.get(path[0], "bad-request"), detail)
