import os
import time

import pytest

from tests.support.server import eventually
from undercroft.store.disk.folder import FolderReader, read_library
from undercroft.store.workspace import Workspace


def rewrite_under_the_same_time(path):
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"reward", b"danger"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "added": lambda root: (root / "tables/new.toml").touch(),
    "removed": lambda root: (root / "tables/loot.toml").unlink(),
    "renamed": lambda root: (root / "tables/loot.toml").rename(root / "tables/swag.toml"),
    "in a new folder": lambda root: ((root / "events").mkdir(), (root / "events/new.toml").touch()),
    "rewritten": lambda root: rewrite_under_the_same_time(root / "encounters/nook.toml"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("trusting", [False, True])
def test_any_change_to_a_folder_that_has_long_been_still_is_seen_at_once(folder, change, trusting):
    for path in (folder, *folder.rglob("*")):
        os.utime(path, (1e9, 1e9))
    reader = FolderReader(folder)
    with reader.alarmed():
        before = reader.read()
        assert reader._is_untouched()
        assert reader._alarm.is_quiet()
        # Past the grain of the file system's clock.
        time.sleep(0.02)
        CHANGES[change](folder)
        assert before.version != reader.read(trusting=trusting).version == read_library(folder).version


def test_the_watcher_finds_what_the_alarm_misses(folder, tmp_path):
    (target := tmp_path / "elsewhere.toml").write_bytes(b"format = 1")
    (folder / "tables/linked.toml").symlink_to(target)
    workspace = Workspace(folder)
    with workspace.watching():
        target.write_bytes(edited := b"format = 1\nentries = []")
        assert eventually(lambda: workspace.snapshot().sources["tables/linked"].raw == edited)
