"""A short way for a game's usual call, since FastAPI is slow over the many parameters that it leaves out."""

import re
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool

from undercroft.web.downloads import Download

_PLAIN_KEYS = {"recipe", "seed", "depth", "set", "library"}
_DEPTH = re.compile("[0-9]{1,4}")
_AS_JSON = Download()


class PlainGenerateRoute(APIRoute):
    """Any other call, and so any that FastAPI would refuse, takes the usual way."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            query = request.query_params
            depth = query.get("depth", "1")
            if not ("recipe" in query and query.keys() <= _PLAIN_KEYS and _DEPTH.fullmatch(depth)):
                return await usual(request)
            asked = {**query, "set": query.getlist("set")}
            asked.pop("depth", None)
            endpoint: Callable[..., Response] = self.endpoint
            return await run_in_threadpool(endpoint, request.app.state.workspace, asked, _AS_JSON, int(depth))

        return handle
