"""Tables: weighted lists of things and of other tables."""

from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.models.fields import Name, OpenSpan, Weight
from undercroft.library.models.places import ANY, contents_at
from undercroft.library.models.schema import Contents, File
from undercroft.library.names import unknown_table
from undercroft.library.nesting import too_deep, way_between
from undercroft.library.source import Source

MAX_NESTING = 32
Shape = Literal["uniform", "king-of-the-hill", "power-of-two", "three-tier"]


class TableEntry(Contents):
    LEADING = ("thing", "table", "weight", "depth")

    weight: Weight = (10, 10)
    depth: OpenSpan | None = None


class TableFile(File):
    """A weighted list of things and other tables. An entry with neither is nothing."""

    key: Name | None = Field(default=None, description="What its draws are keyed by; the id if left out.")
    entries: list[TableEntry]
    shape: Shape | None = Field(default=None, description="Deals the entries fresh weights on each level.")
    distinct: bool = Field(default=False, description="One placement gets no entry twice while another is left.")


def _joint_errors(sources: Mapping[str, Source], shelf: Shelf) -> Iterator[Problem]:
    """The errors between tables: missing ones, cycles and deep nesting."""
    tables = {
        table_id: model for table_id, source in sources.items() if isinstance(model := source.parsed.model, TableFile)
    }
    nested = {
        table_id: sorted({entry.table for entry in table.entries if entry.table in tables and entry.table})
        for table_id, table in tables.items()
    }
    looped = set()
    for table_id, table in tables.items():
        source = sources[table_id]
        for index, entry in enumerate(table.entries):
            key = ("entries", index, "table")
            if entry.table and entry.table not in sources:
                yield unknown_table(source, entry.table, sources, key)
            elif entry.table in tables and entry.table and (way := way_between(nested, entry.table, table_id)):
                looped.add(table_id)
                message = f"Tables form a cycle: {' > '.join([table_id, *way])}."
                yield source.error("table-cycle", message, "Remove one of those entries.", key=key)

    for table_id in too_deep(nested, looped, MAX_NESTING):
        message = f"Tables nest more than {MAX_NESTING} deep from here."
        yield sources[table_id].error("too-deep", message, "Flatten some of them.", key=("entries",))


def _details(table: TableFile) -> Data:
    count = len(table.entries)
    return {"entries": count, "facts": [f"{count} {'entry' if count == 1 else 'entries'}"]}


OFFER = Offer(
    Kind(
        name="tables",
        help="manual/library-format#tables",
        rank=60,
        model=TableFile,
        noun="table",
        about="A table is a weighted list of things, such as loot or guards, for legends to draw from.",
        joint_errors=_joint_errors,
        contents=lambda table: {("entries", index): entry for index, entry in enumerate(table.entries)},
        references=contents_at("entries", ANY),
        details=_details,
        blank=lambda shelf: {"entries": []},
    )
)
