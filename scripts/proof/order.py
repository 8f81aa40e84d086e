"""Makes levels again, each alone, in another order and in a fresh process, from the library's files on disk."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import undercroft
from scripts.proof.tally import Json
from scripts.proof.trial import Trial
from tests.support.libraries import BASE, write_library
from undercroft.store.releasing import name_release
from undercroft.store.workspace import Workspace

_REQUEST = ("recipe", "seed", "depth", "branch", "options")


def write_files(folder: Path, files: Json) -> None:
    write_library(folder, dict.fromkeys(BASE) | dict(files))


def prove_order(trial: Trial, levels: Sequence[Json], *, is_released: bool = False) -> None:
    """If it `is_released`, the levels are asked of a release, in a library that has since lost its encounters."""
    requests = [{key: level[key] for key in _REQUEST} for level in levels]
    # The fork server has imported the project and made nothing, and its strings have other hashes than ours.
    context = get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with TemporaryDirectory() as name, ProcessPoolExecutor(1, context) as fresh:
        write_files(Path(name), trial.files)
        if is_released:
            name_release(Workspace(Path(name)), "1.0")
            for path in Path(name).glob("encounters/*"):
                path.unlink()
        again, seconds = fresh.submit(_made_alone, name, requests, "1.0" if is_released else None).result()
    trial.tally.seconds += seconds
    trial.tally.count("made again alone", {"levels": len(levels), "of them from a release": len(levels) * is_released})
    differing = (request for request, one, other in zip(requests, levels, again, strict=True) if one != other)
    trial.tally.blame(trial.name, (f"{request} differs when it is made alone" for request in differing))


def _made_alone(folder: str, requests: Sequence[Json], release: str | None) -> tuple[list[Json | str], float]:
    """Returns each level or its error, and the CPU time that they took."""
    library, levels = undercroft.load(folder), list[Json | str]()
    for request in requests:
        try:
            levels.append(library.generate(**request, library=release).to_dict())
        except undercroft.UndercroftError as error:
            levels.append(str(error))
    return levels, process_time()
