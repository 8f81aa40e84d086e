"""The manual's pages and their order. A page is rendered when it is first asked for."""

from functools import cache
from typing import NamedTuple

from undercroft.bundled import MANUAL_ROOT
from undercroft.web.manual.files import FRONT_PAGE, address_of, files
from undercroft.web.manual.page import CELL_BREAK, Page


class Entry(NamedTuple):
    """A line of the navigation."""

    group: str
    title: str
    address: str


@cache
def page_at(address: str) -> Page:
    # Importing the Markdown library here keeps it out of the server's start.
    from undercroft.web.manual.rendering import render

    file = files()[address]
    return render(file.read_text(encoding="utf-8"), file.relative_to(MANUAL_ROOT).as_posix())


def all_pages() -> list[Page]:
    return [page_at(address) for address, file in files().items() if file.suffix == ".md"]


def contents() -> list[Entry]:
    """The front page, and then the rows of the tables in its section "Manual", grouped by their headings."""
    front = page_at(address_of(FRONT_PAGE))
    listed = [
        Entry(section.title, row.text.partition(CELL_BREAK)[0], row.link)
        for section in front.under("manual")
        for row in section.passages
        if row.link
    ]
    return [Entry("", "Overview", front.address), *listed]


def neighbours(address: str) -> tuple[Entry | None, Entry | None]:
    """The pages before and after one, in the order of the contents."""
    entries = [None, *contents(), None]
    for before, entry, after in zip(entries, entries[1:], entries[2:], strict=False):
        if entry and entry.address == address:
            return before, after
    return None, None
