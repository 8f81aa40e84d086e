from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

import typer

from undercroft.cli.console import emit_json
from undercroft.cli.options import LOCAL_LIBRARY, ServedFolder, TextOrJson, database_url
from undercroft.core.problems import counted
from undercroft.store.disk.folder import require_library

_MOST_DAYS = 36_500


def prune(
    older_than: Annotated[int, typer.Option(metavar="DAYS", min=0, max=_MOST_DAYS, help="What is newer stays.")],
    folder: ServedFolder = LOCAL_LIBRARY,
    only: Annotated[Literal["snapshots", "jobs"] | None, typer.Option(help="Leave the other sort alone.")] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="HASH", help="A snapshot that a game's build pins. Repeats.")
    ] = None,
    undated: Annotated[bool, typer.Option("--undated", help="Also snapshots of unknown age, such as drafts.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would go, and delete nothing.")] = False,
    form: TextOrJson = "txt",
) -> None:
    """Delete old snapshots, and stored surveys and other jobs. History, releases and what shares need stay."""
    from undercroft.store import pruning
    from undercroft.store.releasing import delete_unused_copies
    from undercroft.store.workspace import Workspace

    require_library(folder)
    before = datetime.now(UTC) - timedelta(days=older_than)
    wish = pruning.Wish(before, snapshots=only != "jobs", jobs=only != "snapshots", undated=undated, keep=keep or ())
    workspace = Workspace(folder, database_url())
    pruned = pruning.prune(workspace, wish, is_trial=dry_run)
    copies = [] if only else delete_unused_copies(workspace, is_trial=dry_run)
    if form == "json":
        listed = {"snapshots": sorted(pruned.snapshots), "jobs": sorted(pruned.jobs), "copies": copies}
        emit_json({"library": str(folder.resolve()), "dry_run": dry_run, **listed})
        return
    for noun, names in (("snapshot", pruned.snapshots), ("job", pruned.jobs)) if dry_run else ():
        for name, words in names.items():
            print(f"{noun} {name}  {words}")
    what = f"{counted(len(pruned.snapshots), 'snapshot')} and {counted(len(pruned.jobs), 'job')}"
    print(f"{'Would delete' if dry_run else 'Deleted'} {what} of the library {folder.resolve()}.")
    if copies:
        print(f"{'Would delete' if dry_run else 'Deleted'} {counted(len(copies), 'file')} that no release uses.")
