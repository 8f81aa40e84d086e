"""Names of branches that no recipe has, as a slip or another id for a branch leaves them."""

from collections.abc import Iterator, Sequence

from undercroft.core.memo import kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.kinds.floors.schema import FloorFile
from undercroft.library.models.lines import MAIN
from undercroft.library.models.places import ANY, KeyPath, Place, names_at, values_at
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

_CHANGES: dict[str, Place] = {
    "events": ("changes", ANY),
    "plots": ("schemes", ANY, "changes", ANY),
    "flows": ("zones", ANY, "changes", ANY),
}
"""Where the files of each folder have changes. A recipe's are checked with its other rules."""
_USES_OF_MARKS: list[Place] = [
    ("exit_order",),
    *(("things", ANY, key) for key in ("on", "marks")),
    *(("locks", ANY, key) for key in ("cells", "key")),
    *(("triggers", ANY, key) for key in ("source", "target")),
]


@kept()
def _branch_ids(library: Snapshot) -> list[str]:
    """Those of recipes with errors count too, so that one slip there brings no warnings elsewhere."""
    recipes = (source.parsed.data for source in library.folder("recipes").values())
    return sorted({name for data in recipes for _, name in names_at(data, [("branches", ANY, "id")])})


def unknown_branches(source: Source, lines: Sequence[str], key: KeyPath, library: Snapshot) -> Iterator[Problem]:
    """Warns of each name in the `branch` of the rule at `key` that no recipe gives to a branch."""
    for name in lines:
        if name not in (known := [MAIN, *_branch_ids(library)]):
            message = f"No recipe has a branch '{name}'."
            yield source.warning("unknown-branch", message, did_you_mean(name, known), key=(*key, "branch"))


def branch_name_warnings(source: Source, library: Snapshot) -> Iterator[Problem]:
    """Warns of unknown branches in the changes of an event, a plot or a flow, and among a floor's marks."""
    data = source.parsed.data
    for key, change in values_at(data, _CHANGES[source.folder]) if source.folder in _CHANGES else ():
        yield from unknown_branches(source, [name for _, name in names_at(change, [("branch",)])], key, library)
    if isinstance(spec := source.parsed.model, FloorFile) and (branches := _branch_ids(library)):
        used = {*branches, *(name for _, name in names_at(data, _USES_OF_MARKS))}
        for glyph, entry in spec.legend.items():
            for mark in (each for each in entry.marks if each not in used):
                message = f"The floor has no use for the mark '{mark}', and no recipe has a branch of that id."
                fix = did_you_mean(mark, branches, "Give it the id of the branch whose stairs are here, or drop it.")
                yield source.warning("unknown-branch", message, fix, key=("legend", glyph, "marks"))
