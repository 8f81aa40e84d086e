"""The notices of the third-party code that a bundle holds."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path

from undercroft.bundling.scratch import put
from undercroft.core.problems import UndercroftError

NOTICES = "THIRD-PARTY-NOTICES.txt"
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def notice(title: str, text: str) -> str:
    return f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n"


def package_notice(package: Distribution) -> str:
    paths = [path for path in package.files or () if _LICENCE_FILE.search(path.as_posix())]
    texts = [f"--- {'/'.join(path.parts[1:])}\n\n{path.read_binary().decode(errors='replace')}" for path in paths]
    stated = [*package.metadata.get_all("License-Expression", []), *package.metadata.get_all("License", [])]
    return notice(f"{package.name} {package.version}", "\n\n".join(texts or stated) or "It states no licence.")


def python_notice() -> str:
    """The licence of the running Python, which is the same for every version of Python 3."""
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return notice("Python", path.read_text(encoding="utf-8", errors="replace"))
    message = "This Python has no LICENSE.txt, which a bundle must carry. Use one from python.org."
    raise UndercroftError("bundle-failed", message)


def write_notices(folder: Path, notices: Iterable[str]) -> None:
    head = "This folder holds the following work of others. Ship this file with it.\n"
    put(folder / NOTICES, "\n".join([head, *dict.fromkeys(notices)]))
