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
from undercroft.analysis.checks.check import sampled_problems
from undercroft.store import background_check, backup  # noqa: F401
from undercroft.survey.work.workers import Pool
from undercroft.web import server  # noqa: F401

_FILES_OF_A_LARGE_LIBRARY = 150


class _CacheableFiles(StaticFiles):
    def file_response(self, *arguments, **keywords):
        response = super().file_response(*arguments, **keywords)
        response.headers["Cache-Control"] = "max-age=86400, immutable"
        return response


def _sampled_problems_if_small(library, pause):
    """A sample of a copy of the starter takes seconds for each server. `test_starter.py` shows that it is silent."""
    return sampled_problems(library, pause) if len(library.sources) < _FILES_OF_A_LARGE_LIBRARY else []


def serve(*, is_for_pages):
    """Runs `undercroft serve`. For tests of pages, static files are cacheable and large libraries are not sampled."""
    if is_for_pages:
        undercroft.web.app.StaticFiles = _CacheableFiles
        background_check.sampled_problems = _sampled_problems_if_small
    # Workers that give way to every other process would stand still while the other tests keep each core busy.
    Pool.__init__ = _ignoring_background(Pool.__init__)
    undercroft.cli.main()


def _ignoring_background(init):
    return lambda pool, processes, in_background=False: init(pool, processes)


starter_compiled_once().start()
undercroft.load().check(sample=False)
gc.freeze()
