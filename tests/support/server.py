"""A real `undercroft serve` on a free loopback port, and a real Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.forked import ForkedScript

# The headless shell comes first: for each new context, the whole browser builds a window that costs more than the page.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
# Without a graphics card, Chromium would otherwise emulate one, at the cost of a whole core.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
ONE_RENDERER = ["--renderer-process-limit=1", "--disable-site-isolation-trials"]
"""With these, the tabs of a context share a process, and Chromium starts no spare one."""
FIREFOX_PREFERENCES = {
    "dom.events.testing.asyncClipboard": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
}

UNDERCROFT = (sys.executable, "-m", "undercroft")
TOKEN, GENERATE_TOKEN = "the-editors-own-token", "the-token-of-a-build"
AS_EDITOR, AS_BUILD = ({"Authorization": f"Bearer {token}"} for token in (TOKEN, GENERATE_TOKEN))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """What `check` gives once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def environment(**settings):
    """`token="x"` is UNDERCROFT_TOKEN. None leaves a setting out."""
    return os.environ | {f"UNDERCROFT_{name.upper()}": str(value) for name, value in settings.items() if value}


def server_process(command, env, may_log=None):
    return _watched(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env), may_log)


@contextmanager
def _watched(process, may_log):
    """Gives the process and its address, which ends in a slash. A log line fails unless it matches `may_log`."""
    try:
        said = []
        while not (address := re.search(r"at (http://\S+)", said[-1] if said else "")):
            said.append(process.stderr.readline())
            assert said[-1], f"the server did not start: {said}"
        yield process, address[1]
    finally:
        process.terminate()
        log = process.communicate(timeout=20)[1]
    assert all(may_log and re.search(may_log, line) for line in log.splitlines()), log


def forked_server(folder, port=0, may_log=None, is_for_pages=False, **settings):
    """Gives the process and its address. It is forked, which takes a fifth of the time that a new Python would."""
    script = f"from tests.support import preloaded; preloaded.serve(is_for_pages={is_for_pages})"
    return _watched(ForkedScript(script, ["serve", folder, "--port", port], environment(**settings)), may_log)


@contextmanager
def serving(folder, port=0, command=None, may_log=None, **settings):
    """Gives the address. The server is forked, unless a `command` is to start it or it has several `workers`."""
    if command or settings.get("workers"):
        words = [*(command or UNDERCROFT), "serve", folder, "--port", str(port)]
        server = server_process(words, environment(**settings), may_log)
    else:
        server = forked_server(folder, port, may_log, **settings)
    with server as (_, url):
        if settings.get("workers"):
            _await_first_answer(url)
        yield url


def _await_first_answer(url):
    """A supervisor prints its address before its workers have started."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
        connection.request("GET", "/healthz")
        connection.getresponse().read()


def serving_forked(folder, port=0):
    """For tests of pages: see `preloaded.serve`. It starts only one process for jobs."""
    return serving(folder, port, is_for_pages=True, jobs=1)


def launch_firefox(playwright):
    """The system's own, which Playwright drives over WebDriver BiDi."""
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "Firefox is not on the PATH"
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=FIREFOX_PREFERENCES
    )


def installed_chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def launch_chromium(playwright, flags=()):
    """The one in $CHROMIUM or on the PATH, else Playwright's own."""
    return playwright.chromium.launch(executable_path=installed_chromium(), args=[*FLAGS, *flags])
