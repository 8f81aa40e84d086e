"""What the fork server holds before it is copied: the project imported, and the starter library compiled."""

import gc

import anyio._backends._asyncio  # noqa: F401
import psycopg  # noqa: F401
import sqlalchemy.dialects.sqlite  # noqa: F401
import uvicorn.main  # noqa: F401
from fastapi.staticfiles import StaticFiles

import undercroft.cli
import undercroft.web.app
from tests.support.compiled_once import starter_compiled_once
from undercroft.survey.workers import Pool


class _CacheableFiles(StaticFiles):
    def file_response(self, *arguments, **keywords):
        response = super().file_response(*arguments, **keywords)
        response.headers["Cache-Control"] = "max-age=86400, immutable"
        return response


def serve(*, is_cacheable):
    """Runs `undercroft serve`. If static files are cacheable, a browser does not ask for them again on each page."""
    if is_cacheable:
        undercroft.web.app.StaticFiles = _CacheableFiles
    # Workers that give way to every other process would stand still while the other tests keep each core busy.
    Pool.__init__ = _ignoring_background(Pool.__init__)
    undercroft.cli.main()


def _ignoring_background(init):
    return lambda pool, processes, in_background=False: init(pool, processes)


starter_compiled_once().start()
undercroft.load().check(sample=False)
gc.freeze()
