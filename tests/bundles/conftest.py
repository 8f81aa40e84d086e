"""Each bundle is made once for all of pytest's workers, since that takes half a minute."""

import shutil
import subprocess

import pytest
from filelock import FileLock

import undercroft
from tests.support.bundles import write_game_library, write_game_plugins
from tests.support.catalogue import FROZEN
from tests.support.plugins import plugins_from
from tests.support.server import UNDERCROFT


@pytest.fixture(scope="session")
def yard(folder_of_all_workers):
    folder = folder_of_all_workers / "bundles"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def bundle(yard):
    """Gives the folder of a `web` or `desktop` bundle. Its library and plug-ins are deleted by then."""

    def made(kind, name="game"):
        folder, source = yard / f"{name} {kind} é", yard / f"{name}-{kind}-source"
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                shutil.rmtree(source, ignore_errors=True)
                library = (
                    write_game_library(source / "library")
                    if name == "game"
                    else shutil.copytree(FROZEN, source / "library")
                )
                with plugins_from(write_game_plugins(source / "site")):
                    subprocess.run([*UNDERCROFT, "bundle", kind, "--library", library, "-o", folder], check=True)
                shutil.rmtree(source)
        return folder

    return made


@pytest.fixture
def game(tmp_path):
    """The library of the game's bundles, in this process."""
    with plugins_from(write_game_plugins(tmp_path / "site")):
        yield undercroft.load(write_game_library(tmp_path / "game-library"))
