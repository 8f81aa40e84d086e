"""The starter's files are parsed and compiled once for each process, however many copies of them are loaded.

A `Source` never changes and keeps what is worked out from it, so libraries can share one, as a server's snapshots do.
"""

import os
from functools import cache
from unittest.mock import patch

from tests.support.catalogue import FROZEN_STARTER
from undercroft.bundled import STARTER_LIBRARY
from undercroft.core.extensions.registry import SETTING
from undercroft.library.source import Source


@cache
def _shared():
    files = [
        (path.relative_to(root).as_posix(), path.read_bytes())
        for root in (STARTER_LIBRARY, FROZEN_STARTER)
        for path in root.rglob("*.toml")
    ]
    return {file: Source(*file) for file in files}


def _source(path, raw, unreadable=""):
    """What a file means depends on the plug-ins, so nothing is shared while there are any."""
    shared = _shared().get((path, raw)) if os.environ.get(SETTING) == "none" else None
    return shared or Source(path, raw, unreadable)


def starter_compiled_once():
    """A patch, under which a file on disk with the path and the bytes of a starter's file is the shared `Source`."""
    return patch("undercroft.store.disk.folder.Source", _source)
