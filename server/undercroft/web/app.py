"""Puts the app together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from undercroft.bundled import STATIC
from undercroft.store.background_check import BackgroundCheck
from undercroft.store.job_board import JobBoard
from undercroft.store.workspace import Workspace
from undercroft.survey.work.workers import Pool, Workers, all_cores
from undercroft.web.access import Access
from undercroft.web.guards import Guards
from undercroft.web.problems import MEDIA_TYPE, ProblemDocument, answer_errors_as_problems
from undercroft.web.routes import (
    art,
    drafts,
    exchange,
    files,
    handoffs,
    history,
    jobs,
    levels,
    manual,
    overview,
    pages,
    plays,
    previews,
    releases,
    shares,
    sign_in,
)
from undercroft.web.settings import Settings
from undercroft.web.unknown_parameters import refuse_unknown_parameters

_PROBLEM: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "A problem document",
        "content": {MEDIA_TYPE: {"schema": ProblemDocument.model_json_schema()}},
    }
}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The OpenAPI document, plus the token, which the guards check before any route is chosen."""
        spec = super().openapi()
        spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        spec["security"] = [{"token": []}, {}]
        return spec


def create_app(folder: Path, settings: Settings | None = None, *, workers: Workers | None = None) -> FastAPI:
    """Builds the app for a library's folder. `workers` do its jobs, and by default are a process for each core."""
    # On Windows the registry may call these text/plain, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    settings = settings or Settings()
    workspace = Workspace(folder, settings.database_url)
    access = Access(settings, workspace.identity)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.job_board = JobBoard(workers or Pool(all_cores(), in_background=True), workspace)
        with workspace.watching(), closing(app.state.job_board), closing(app.state.check):
            yield

    app = _App(title="Undercroft", version=version("undercroft"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.workspace, app.state.access = workspace, access
    app.state.check = BackgroundCheck(workspace)
    app.add_middleware(Guards, settings=settings, access=access)
    answer_errors_as_problems(app)
    editing = (files, history, previews, drafts, exchange, handoffs, art)
    for resource in (levels, plays, *editing, overview, releases, shares, jobs):
        app.include_router(
            resource.router, prefix="/api/v1", responses=_PROBLEM, dependencies=[Depends(refuse_unknown_parameters)]
        )
    app.include_router(pages.router)
    app.include_router(manual.router)
    app.include_router(sign_in.router)
    app.mount("/static", StaticFiles(directory=STATIC), name="static")
    return app
