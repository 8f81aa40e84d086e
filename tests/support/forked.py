"""Runs `undercroft serve` in a copy of a process that has imported it, since the imports take longer than most tests."""

import multiprocessing
import os
import sys

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["undercroft.cli", "undercroft.web.server", "undercroft.store.backup", "uvicorn.main"])


class ForkedCommand:
    """As much of `subprocess.Popen` as a served library needs."""

    def __init__(self, arguments, env):
        reading, writing = _CONTEXT.Pipe(duplex=False)
        self._process = _CONTEXT.Process(target=_run, args=(list(map(str, arguments)), env, writing))
        with reading, writing:
            self._process.start()
            self.stderr = os.fdopen(os.dup(reading.fileno()), encoding="utf-8")

    def terminate(self):
        self._process.terminate()

    def communicate(self, timeout):
        self._process.join(timeout)
        assert self._process.exitcode is not None, "the server did not stop"
        with self.stderr:
            return None, self.stderr.read()


def _run(arguments, env, stderr):
    from undercroft.cli import main

    os.dup2(stderr.fileno(), 2)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8")
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["undercroft", *arguments]
    main()
