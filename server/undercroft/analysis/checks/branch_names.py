"""Names of branches that no recipe has, as a slip or another id for a branch leaves them."""

from collections.abc import Iterator, Sequence

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.kinds.floors.schema import USES_OF_MARKS, FloorFile
from undercroft.library.models.lines import MAIN
from undercroft.library.models.places import KeyPath, names_at
from undercroft.library.references import branch_ids, places_of
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def unknown_branches(source: Source, lines: Sequence[str], key: KeyPath, library: Snapshot) -> Iterator[Problem]:
    """Warns of each name in the `branch` of the rule at `key` that no recipe gives to a branch."""
    for name in lines:
        if name not in (known := [MAIN, *branch_ids(library)]):
            message = f"No recipe has a branch '{name}'."
            yield source.warning("unknown-branch", message, did_you_mean(name, known), key=(*key, "branch"))


def branch_name_warnings(source: Source, library: Snapshot) -> Iterator[Problem]:
    """Warns of unknown branches in the changes of an event, a plot or a flow, and among a floor's marks."""
    data = source.parsed.data
    # A recipe's rules are checked together with their other conditions.
    for key, name in () if source.folder == "recipes" else names_at(data, places_of(source).get("branches", ())):
        yield from unknown_branches(source, [name], key[: key.index("branch")], library)
    if isinstance(spec := source.parsed.model, FloorFile) and (branches := branch_ids(library)):
        used = {*branches, *(name for _, name in names_at(data, USES_OF_MARKS))}
        for glyph, entry in spec.legend.items():
            for mark in (each for each in entry.marks if each not in used):
                message = f"The floor has no use for the mark '{mark}', and no recipe has a branch of that id."
                fix = did_you_mean(mark, branches, "Give it the id of the branch whose stairs are here, or drop it.")
                yield source.warning("unknown-branch", message, fix, key=("legend", glyph, "marks"))
