"""What the fork server holds before it is copied: the project, imported and used once."""

import gc

import anyio._backends._asyncio  # noqa: F401
import uvicorn.main  # noqa: F401
from fastapi.staticfiles import StaticFiles

import undercroft.cli
import undercroft.web.app
from tests.support.libraries import make_library


class _CacheableFiles(StaticFiles):
    def file_response(self, *arguments, **keywords):
        response = super().file_response(*arguments, **keywords)
        response.headers["Cache-Control"] = "max-age=86400, immutable"
        return response


def serve_with_cacheable_scripts():
    """`undercroft serve`, except that a browser need not ask again for each static file on each page."""
    undercroft.web.app.StaticFiles = _CacheableFiles
    undercroft.cli.main()


make_library().generate("keep", 1)
gc.freeze()
