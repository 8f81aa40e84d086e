"""Pages that load quickly, because the browser keeps the workbench's scripts from one test to the next.

Fetching and compiling a hundred modules costs more than most tests do. A browser keeps them for one context and
one origin, so those two last. Each test still gets a new server, a new tab, and empty storage.
"""

import socket
from contextlib import contextmanager

from tests.support.bench import Bench, new_context
from tests.support.server import serving_forked

_LEAVES_NO_TRACE = {"new_page", "new_cdp_session", "expect_page", "cookies", "storage_state", "close"}


@contextmanager
def reserved_port():
    """A port that the system gives to nobody else. A server can take it, since this socket never listens."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class _BorrowingBench(Bench):
    """A new tab in a context that it does not own."""

    def __init__(self, context, url, folder, errors):
        self.context, self.url, self.folder, self.errors = context, url, folder, errors
        self.page = context.new_page()


class WarmPages:
    def __init__(self, browser, port):
        self._browser, self._port, self._errors = browser, port, []
        self._open_context()

    @contextmanager
    def serving(self, folder):
        """Starts a server of this folder, and gives a `Bench` on it."""
        with serving_forked(folder, self._port) as url, self.visiting(url, folder) as bench:
            yield bench

    @contextmanager
    def visiting(self, url, folder):
        """Gives a `Bench` on a server that `serving_forked` has started."""
        if self._is_changed:
            self._context.close()
            self._open_context()
        errors = self._errors = []
        try:
            yield _BorrowingBench(self._context, url, folder, errors)
        finally:
            self._tidy(url)
        assert not errors

    def _open_context(self):
        self._context, self._is_changed = new_context(self._browser), False
        self._context.on("weberror", lambda failure: self._errors.append(failure.error))
        # This empty tab keeps the renderer's process alive between tests.
        self._keeper = self._context.new_page()
        self._devtools = self._context.new_cdp_session(self._keeper)
        for owner in (self._context, self._context.clock):
            for name in dir(owner):
                if not name.startswith("_") and name not in _LEAVES_NO_TRACE and callable(getattr(owner, name)):
                    setattr(owner, name, self._noting_change(getattr(owner, name)))

    def _noting_change(self, method):
        """A test may give the context a route, a listener or a clock. The next test then gets a new context."""

        def call(*arguments, **keywords):
            self._is_changed = True
            return method(*arguments, **keywords)

        return call

    def _tidy(self, url):
        was_changed, self._is_changed = self._is_changed, True
        for page in self._context.pages:
            if page is not self._keeper:
                page.close()
        stores = "cookies,local_storage,indexeddb,cache_storage,service_workers"
        self._devtools.send("Storage.clearDataForOrigin", {"origin": url.rstrip("/"), "storageTypes": stores})
        self._is_changed = was_changed
