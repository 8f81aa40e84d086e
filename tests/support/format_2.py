"""A library, its database and its backup, as the release with database 2 wrote them. They are never edited."""

import json
import shutil
from pathlib import Path

LIBRARY = Path(__file__).parents[1] / "fixtures/format-2"
STORE = LIBRARY.with_name("format-2-store")
NAMES = json.loads((STORE / "names.json").read_bytes())
"""The ids of the shares and jobs, and the hash that a game's build pinned."""
ANSWERS = json.loads((STORE / "answers.json").read_bytes())
"""What that release answered, by path."""


def copy_with_database(folder):
    (shutil.copytree(LIBRARY, folder) / ".undercroft").mkdir()
    shutil.copy(STORE / "store.sqlite", folder / ".undercroft")
    return folder
