"""Times each generator on the frozen starter, in this checkout and in an earlier commit, side by side.

Run `python -m benchmarks.against_commit [COMMIT]` in a clone. Each version has a process of its own, and the two take
turns at the same few seeds, so that both meet the same machine. The exit status is 1 if a target is missed.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree, unpack_archive
from tempfile import TemporaryDirectory

from benchmarks.report import Report
from benchmarks.timed_levels import DEPTHS
from tests.support.catalogue import FROZEN_DIG, FROZEN_FLOORS, FROZEN_STARTER

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "8bf0434"
WARM_UP_SEEDS, SEEDS_PER_ROUND = 100, 10
MOST_SLOWDOWN = 1.05


def frozen_library(folder: Path) -> Path:
    """Copies the frozen starter with its floor and its dig sites. It has no flows, which 8bf0434 cannot read."""
    for part in (FROZEN_STARTER, FROZEN_FLOORS, FROZEN_DIG):
        copytree(part, folder, dirs_exist_ok=True)
    manifests = ((part / "library.toml").read_text(encoding="utf-8") for part in (FROZEN_STARTER, FROZEN_DIG))
    (folder / "library.toml").write_text("\n".join(manifests), encoding="utf-8")
    return folder


def server_of(commit: str, folder: Path) -> Path:
    archive = folder / "commit.zip"
    subprocess.run(["git", "archive", "--output", archive, commit, "server"], cwd=ROOT, check=True)
    unpack_archive(archive, folder)
    return folder / "server"


@contextmanager
def version(server: Path, library: Path) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "benchmarks.timed_levels", str(server), str(library)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


def seconds_for(process: subprocess.Popen[str], recipe: str, first_seed: int, count: int) -> float:
    assert process.stdin and process.stdout
    print(recipe, first_seed, count, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=LAST_RELEASE)
    parser.add_argument("--recipes", nargs="+", choices=list(DEPTHS), default=list(DEPTHS))
    parser.add_argument("--rounds", type=int, default=200)
    arguments, report = parser.parse_args(), Report()
    with TemporaryDirectory() as scratch:
        library, earlier = frozen_library(Path(scratch, "library")), server_of(arguments.commit, Path(scratch))
        with version(earlier, library) as then, version(ROOT / "server", library) as now:
            for recipe in arguments.recipes:
                for process in (then, now):
                    seconds_for(process, recipe, -WARM_UP_SEEDS, WARM_UP_SEEDS)
                took = {then: 0.0, now: 0.0}
                for number in range(arguments.rounds):
                    for process in (then, now) if number % 2 else (now, then):
                        took[process] += seconds_for(process, recipe, number * SEEDS_PER_ROUND, SEEDS_PER_ROUND)
                report.target(f"{recipe} / {arguments.commit}", took[now] / took[then], MOST_SLOWDOWN)
    report.finish()


if __name__ == "__main__":
    main()
