"""Long work that reports its progress, or that is given up if the caller disconnects."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any, TypeVar

from anyio import from_thread
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool

from undercroft.core.problems import RequestError, UndercroftError
from undercroft.formats.format import json_bytes

Item = TypeVar("Item")


def until_abandoned(request: Request, items: Iterable[Item]) -> Iterator[Item]:
    """Gives the items to a route's thread, and ends the route between two of them if the caller has gone away."""
    for number, item in enumerate(items):
        if number and from_thread.run(request.is_disconnected):
            raise RequestError("cancelled", "The caller no longer waits for the answer.")
        yield item


def progress_response(
    request: Request, steps: Iterator[None], total: int, finish: Callable[[], dict[str, Any]]
) -> Response:
    """Streams a line of JSON for each step, and then the result of `finish`, unless the caller has left."""

    async def lines() -> AsyncIterator[bytes]:
        done = 0
        try:
            async for _ in iterate_in_threadpool(steps):
                done += 1
                yield json_bytes({"done": done, "total": total}) + b"\n"
                if await request.is_disconnected():
                    return
            yield json_bytes(await run_in_threadpool(finish)) + b"\n"
        except UndercroftError as error:
            yield json_bytes({"code": error.code, "detail": str(error)}) + b"\n"

    # A proxy would otherwise hold the lines back until the end.
    return StreamingResponse(lines(), media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})
