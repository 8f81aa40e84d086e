"""Someone works in the folder between a crash in a rename and the next start."""

import os

import pytest

import undercroft
from tests.support.libraries import encounter, write_library
from undercroft.store import editing
from undercroft.store.disk.journal import JOURNAL, Write
from undercroft.store.workspace import Workspace

USER = encounter("x.", legend={"x": {"table": "loot"}})
REACHED, UNREACHED = "encounters/first", "encounters/second"


class Killed(BaseException):
    pass


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.toml")}


@pytest.fixture
def before(folder, monkeypatch):
    """The files before a rename of `tables/loot` to `swag`, which is killed as it comes to the second encounter."""
    files = files_of(write_library(folder, {REACHED: USER, UNREACHED: USER}))

    def dying(write, root, make=Write.make):
        if write.ref == UNREACHED:
            raise Killed
        return make(write, root)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Write, "make", dying)
        editing.rename(Workspace(folder), "tables/loot", "swag", None)
    assert b"swag" in files_of(folder)[f"{REACHED}.toml"]
    # The crash was a minute ago, so that the grain of the file system's clock plays no part.
    for path in (JOURNAL, *files_of(folder)):
        os.utime(folder / path, (earlier := (folder / path).stat().st_mtime - 60, earlier))
    return files


def started(folder):
    """Recovers, and gives the ids of the tables. No file is broken, and the history agrees with the folder."""
    workspace = Workspace(folder)
    library = workspace.snapshot()
    assert (library.errors, (folder / JOURNAL).exists(), workspace.history.deleted()) == ({}, False, [])
    latest = {each.ref: each.content for each in workspace.history.latest().values()}
    assert latest == {ref: source.revision for ref, source in library.sources.items()}
    return list(library.folder("tables"))


def test_left_alone_it_is_finished(folder, before, caplog):
    assert started(folder) == ["swag"]
    assert "It is finished now" in caplog.text


@pytest.mark.parametrize(
    ("edited", "table", "said"),
    [([UNREACHED], "loot", "undone"), ([REACHED], "swag", "finished"), ([REACHED, UNREACHED], "swag", "new name")],
)
def test_an_edit_is_kept_and_no_file_is_broken(folder, before, caplog, edited, table, said):
    for ref in edited:
        with (folder / f"{ref}.toml").open("ab") as file:
            file.write(b"# Mine.\n")
    assert started(folder) == [table]
    assert all(files_of(folder)[f"{ref}.toml"].endswith(b"# Mine.\n") for ref in edited)
    assert (said in caplog.text, f"edits of {', '.join(edited)} are kept" in caplog.text) == (True, True)


def test_a_new_file_that_uses_the_old_name_is_not_broken(folder, before):
    (folder / "encounters/third.toml").write_bytes(before[f"{UNREACHED}.toml"])
    assert started(folder) == ["loot"]


@pytest.mark.parametrize("commands", ["checkout and clean", "checkout", "clean"])
def test_what_git_has_discarded_is_not_made_again(folder, before, caplog, commands):
    if "checkout" in commands:
        (folder / f"{REACHED}.toml").write_bytes(before[f"{REACHED}.toml"])
    if "clean" in commands:
        (folder / "tables/swag.toml").unlink()
    read_first = undercroft.load(folder).hash
    assert (started(folder), files_of(folder), undercroft.load(folder).hash) == (["loot"], before, read_first)
    assert "It is undone" in caplog.text
