from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli.console import emit_json, note
from undercroft.cli.options import LOCAL_LIBRARY, TextOrJson
from undercroft.core.problems import RequestError, counted
from undercroft.library.release import RELEASES
from undercroft.store.disk.folder import require_library
from undercroft.store.releases.checking import summaries_of
from undercroft.store.releases.shelf import Shelf


def release(
    name: Annotated[str | None, typer.Argument(help="Such as 1.0. Without one, the releases are listed.")] = None,
    library: Annotated[Path, typer.Option(metavar="DIR", help="The library.")] = LOCAL_LIBRARY,
    delete: Annotated[bool, typer.Option("--delete", help="Give it up. Its saves then get no levels.")] = False,
    form: TextOrJson = "txt",
) -> int:
    """Keep the library as it is under a name, so that saved games get their levels after it has changed."""
    from undercroft.store.disk.git import is_ignored
    from undercroft.store.releasing import delete_release, name_release
    from undercroft.store.workspace import Workspace

    require_library(library)
    if name is None and delete:
        raise RequestError("bad-request", "Name the release to delete.")
    if name is None:
        return _list(Shelf(library), form)
    workspace = Workspace(library)
    if delete:
        copies = delete_release(workspace, name)
        if form == "json":
            emit_json({"deleted": name, "copies": copies})
        else:
            print(f"Deleted the release '{name}', and {counted(len(copies), 'file')} that no other release uses.")
        return 0
    made, is_new = name_release(workspace, name)
    (summary,) = summaries_of(workspace.releases, [made])
    if form == "json":
        emit_json(summary)
    elif is_new:
        print(f"Released '{made.name}', the library {summary['library']}. Add {library / RELEASES} to git.")
    else:
        print(f"The release '{made.name}' is this same library already, {summary['library']}.")
    if is_ignored(library, made.source.path):
        note(f"warning: git ignores {library / RELEASES}, so it would not be kept. Take it out of .gitignore.")
    for problem in summary["problems"]:
        note(f"error: {problem['message']} {problem['fix']}")
    return 1 if summary["problems"] else 0


def _list(shelf: Shelf, form: str) -> int:
    summaries = summaries_of(shelf, shelf.releases())
    if form == "json":
        emit_json({"releases": summaries})
    elif not summaries:
        print("There are no releases yet. `undercroft release NAME` makes one.")
    for each in summaries if form == "txt" else ():
        print(f"{each['library'] or '?':32}  {(each['made'] or '?')[:10]:10}  {each['name']}")
        for problem in each["problems"]:
            print(f"  error: {problem['message']} {problem['fix']}")
    return 1 if any(each["problems"] for each in summaries) else 0
