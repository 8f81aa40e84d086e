"""Puts the app together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from undercroft.bundled import STATIC
from undercroft.store.workspace import Workspace
from undercroft.survey.jobs import Jobs
from undercroft.survey.workers import Pool, Workers, all_cores
from undercroft.web.guards import Guards
from undercroft.web.problems import MEDIA_TYPE, ProblemDocument, answer_errors_as_problems
from undercroft.web.routes import drafts, exchange, files, history, jobs, levels, overview, pages, shares

_PROBLEM: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "A problem document",
        "content": {MEDIA_TYPE: {"schema": ProblemDocument.model_json_schema()}},
    }
}


def create_app(folder: Path, *, exposed: bool = False, workers: Workers | None = None) -> FastAPI:
    """`exposed` says that it listens beyond loopback. `workers` do the jobs; by default, a process for each core."""
    # On Windows the registry may call these text/plain, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    workspace = Workspace(folder)
    background = Jobs(workers or Pool(all_cores(), in_background=True))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with workspace.watching(), closing(background):
            yield

    app = FastAPI(title="Undercroft", version=version("undercroft"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.workspace, app.state.exposed, app.state.jobs = workspace, exposed, background
    app.add_middleware(Guards, exposed=exposed)
    answer_errors_as_problems(app)
    for resource in (levels, files, history, drafts, exchange, overview, shares, jobs):
        app.include_router(resource.router, prefix="/api/v1", responses=_PROBLEM)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=STATIC), name="static")
    return app
