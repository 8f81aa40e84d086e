"""The other programs that bundling runs."""

import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from undercroft.core.problems import UndercroftError

Tell = Callable[[str], None]
"""Shows the user a line about the bundling's progress."""
_LINES_SHOWN = 4


def program(name: str, advice: str) -> str:
    if path := shutil.which(name):
        return path
    raise UndercroftError("missing-program", f"`{name}` is not on the PATH. {advice}")


def output_of(
    command: Sequence[str | Path], folder: Path, failure: str, given: bytes = b"", env: Mapping[str, str] | None = None
) -> bytes:
    """Runs a command and returns its stdout. If it fails, raises `failure` with the end of its stderr."""
    try:
        done = subprocess.run(command, cwd=folder, input=given, capture_output=True, env=env, check=False)
    except OSError as error:
        raise UndercroftError("bundle-failed", f"{failure} {error}") from None
    if done.returncode:
        lines = [line.strip() for line in done.stderr.decode(errors="replace").splitlines() if line.strip()]
        raise UndercroftError("bundle-failed", f"{failure} It said: {' '.join(lines[-_LINES_SHOWN:])[-600:]}")
    return done.stdout
