"""The manual: its pages, its search, and the pictures, schemas and examples that the pages link to."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from undercroft.core.problems import RequestError, quoted
from undercroft.web.manual.book import contents, neighbours, page_at
from undercroft.web.manual.files import files
from undercroft.web.manual.search import MAX_QUERY_LENGTH, search
from undercroft.web.problems import status_of
from undercroft.web.routes.pages import page

router = APIRouter(include_in_schema=False)


def _framed(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    frame = {"page": "manual", "contents": contents(), "longest_query": MAX_QUERY_LENGTH}
    return page(request, f"manual/{template}", status, **frame, **context)


@router.get("/manual")
def front_page(request: Request, q: str = "") -> Response:
    if not q.strip():
        return manual_page(request, "")
    try:
        return _framed(request, "search", query=q, hits=search(q))
    except RequestError as error:
        return _framed(request, "search", status_of(error), query=q[:MAX_QUERY_LENGTH], complaint=str(error))


@router.get("/manual/{path:path}")
def manual_page(request: Request, path: str) -> Response:
    address = f"manual/{path}".rstrip("/")
    file = files().get(address)
    if file is None:
        words = path[:MAX_QUERY_LENGTH]
        complaint = f"The manual has no page {quoted(path)}."
        return _framed(request, "search", 404, query=words, hits=search(words), complaint=complaint)
    if file.suffix == ".md":
        return _framed(request, "page", address=address, shown=page_at(address), neighbours=neighbours(address))
    if file.is_dir():
        inside = [each for each, found in files().items() if found.is_relative_to(file) and found.is_file()]
        return _framed(request, "file", address=address, inside=inside)
    # An example is shown as text, so that its HTML and scripts never run as a part of the workbench.
    if address.startswith("manual/examples/") and file.suffix != ".png":
        return _framed(request, "file", address=address, text=file.read_text(encoding="utf-8", errors="replace"))
    return FileResponse(file)
