"""What a quest names and the library lacks."""

from collections.abc import Collection, Iterator

from undercroft.core.problems import Problem
from undercroft.library.machines import tile_errors
from undercroft.library.quest_schema import QuestFile
from undercroft.library.schema import LibraryFile
from undercroft.library.source import Source
from undercroft.library.tables import unknown_table


def quest_errors(source: Source, spec: QuestFile, manifest: LibraryFile, tables: Collection[str]) -> Iterator[Problem]:
    yield from tile_errors(source, manifest, spec.ground, ("ground",), passable=True)
    for key, figure in spec.figures.items():
        if figure.table and figure.table not in tables:
            yield unknown_table(source, figure.table, tables, (*key, "table"))
