"""A real PostgreSQL on a free loopback port. A machine without one fails the tests; it never skips them."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.server import free_port

USER, PASSWORD = "undercroft", "p@ss/word"
# PostgreSQL refuses to run as root.
_ACCOUNT = "nobody" if os.geteuid() == 0 else None


def program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, f"{name} is missing: install PostgreSQL's server, and put its programs on the PATH"
    return str(found)


class Postgres:
    def __init__(self, home):
        self.home, self.port = home, free_port()
        (home / "password").write_text(PASSWORD, encoding="utf-8")
        (home / "password").chmod(0o644)
        self._run("initdb", "-U", USER, "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale", "-N")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    @property
    def pid(self):
        return int((self.home / "data/postmaster.pid").read_text(encoding="utf-8").split()[0])

    def new_database(self, name=None):
        """Its URL."""
        name = name or f"test_{secrets.token_hex(6)}"
        server = f"postgresql://{USER}:p%40ss%2Fword@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"create database {name}")
        return f"{server}/{name}"

    def _run(self, name, *arguments):
        done = subprocess.run(
            [program(name), "-D", "data", *arguments], cwd=self.home, user=_ACCOUNT, capture_output=True
        )
        assert not done.returncode, done.stderr


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as home:
        if _ACCOUNT:
            shutil.chown(home, _ACCOUNT)
        server = Postgres(Path(home))
        server.start()
        try:
            yield server
        finally:
            server.stop()
