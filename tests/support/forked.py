"""Children that are copies of one process which has imported the project, since that takes longer than most tests."""

import multiprocessing
import os
import sys
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from undercroft.core.extensions.registry import SETTING, forget

_ROOT = Path(__file__).parents[2]


@cache
def _context():
    """Not at import, so that the other tests run where there is no fork."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.preloaded"])
    # The fork server does not take over `sys.path`, and it must not keep the plug-ins of the test that starts it.
    search = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    with patch.dict(os.environ, PYTHONPATH=search, UNDERCROFT_PLUGINS="none"):
        forkserver.ensure_running()
    return context


class ForkedScript:
    """Runs `script` as `python -c` would, with as much of `subprocess.Popen` as the tests need."""

    def __init__(self, script, arguments, env):
        reading, writing = _context().Pipe(duplex=False)
        self._process = _context().Process(target=_run, args=(script, list(map(str, arguments)), env, writing))
        with reading, writing:
            self._process.start()
            self.stderr = os.fdopen(os.dup(reading.fileno()), encoding="utf-8")

    @property
    def returncode(self):
        return self._process.exitcode

    @property
    def pid(self):
        return self._process.pid

    def kill(self):
        self._process.kill()

    def terminate(self):
        self._process.terminate()

    def communicate(self, timeout):
        self._process.join(timeout)
        assert self.returncode is not None, "it did not stop"
        with self.stderr:
            return None, self.stderr.read()


def _run(script, arguments, env, stderr):
    os.dup2(stderr.fileno(), 2)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8")
    os.environ.clear()
    os.environ.update(env)
    if env.get(SETTING) != "none":
        forget()
    sys.argv = ["-c", *arguments]
    exec(script, {})
