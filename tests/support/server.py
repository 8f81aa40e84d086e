"""A real `undercroft serve` on a free loopback port, and a real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Without a graphics card, Chromium would otherwise emulate one, at the cost of a whole core.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(folder, port=0, command=(sys.executable, "-m", "undercroft")):
    """Gives the address, which ends in a slash. Anything that the server logs is a failure."""
    process = subprocess.Popen([*command, "serve", folder, "--port", str(port)], stderr=subprocess.PIPE, text=True)
    try:
        said = []
        while not (address := re.search(r"http://\S+", said[-1] if said else "")):
            said.append(process.stderr.readline())
            assert said[-1], f"the server did not start: {said}"
        yield address[0]
    finally:
        process.terminate()
        log = process.communicate(timeout=20)[1]
    assert not log, log


def launch_chromium(playwright):
    """The one in $CHROMIUM or on the PATH, else Playwright's own."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    return playwright.chromium.launch(executable_path=path, args=FLAGS)
