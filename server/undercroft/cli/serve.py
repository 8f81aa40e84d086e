import os
import socket
import threading
import webbrowser
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli.console import note
from undercroft.cli.options import LOCAL_LIBRARY, ServedFolder, database_url
from undercroft.cli.studies import workers_for
from undercroft.core.extensions.plugin_report import plugin_summaries
from undercroft.core.problems import RequestError, quoted
from undercroft.store.disk.creation import create_library
from undercroft.store.disk.folder import require_library


def serve(
    folder: ServedFolder = LOCAL_LIBRARY,
    host: Annotated[
        str, typer.Option(envvar="UNDERCROFT_HOST", help="Beyond loopback it needs UNDERCROFT_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="UNDERCROFT_PORT", min=0, max=65535, help="0 takes a free one.")] = 8000,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the workbench in a browser.")] = False,
    public_url: Annotated[
        str | None, typer.Option(envvar="UNDERCROFT_PUBLIC_URL", metavar="URL", help="Its address behind a proxy.")
    ] = None,
    workers: Annotated[
        int, typer.Option(envvar="UNDERCROFT_WORKERS", min=1, max=64, help="Processes that answer requests.")
    ] = 1,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", envvar="UNDERCROFT_JOBS", min=1, max=256, help="Processes for surveys."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(envvar="UNDERCROFT_SCHEDULER", metavar="ADDRESS", help="A Dask cluster for surveys.")
    ] = None,
) -> None:
    """Run the workbench and the REST API. A missing or empty DIR is filled with the starter library."""
    from undercroft.store.backup import finish_restore
    from undercroft.store.sql.database import database_address
    from undercroft.web.server import run_server
    from undercroft.web.settings import Settings

    tokens = (os.environ.get(name) or None for name in ("UNDERCROFT_TOKEN", "UNDERCROFT_GENERATE_TOKEN"))
    settings = Settings(next(tokens), next(tokens), database_url(), public_url)
    job_workers = partial(workers_for, jobs, scheduler, in_background=True)
    # A wrong setting is refused here, once, and not by each worker.
    settings.require_token_for(host)
    job_workers().close()
    if settings.database_url:
        database_address(settings.database_url)
    with _listen(host, port) as listener:
        settings.require_token_for(listener.getsockname()[0])
        if finish_restore(folder, settings.database_url):
            note(f"Finished the restore into {folder}, which had been cut short.")
        if _is_vacant(folder):
            create_library(folder)
            note(f"Filled {folder} with the starter library.")
        require_library(folder)
        for plugin in plugin_summaries():
            for fault in plugin["faults"]:
                note(f"warning: the plug-in '{plugin['name']}': {fault}")
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"

        def ready() -> None:
            note(f"Serving {folder} at {url} {f'for {public_url} ' if public_url else ''}(Ctrl+C stops it)")
            if open_browser:
                page = "preview" if any(folder.glob("quadrants/*.toml")) else ""
                threading.Thread(target=webbrowser.open, args=(url + page,), daemon=True).start()

        run_server(listener, folder, settings, workers, job_workers, ready)


def _is_vacant(folder: Path) -> bool:
    """Whether a folder is missing or empty. The `lost+found` of a fresh volume does not count."""
    return not folder.exists() or (folder.is_dir() and all(each.name == "lost+found" for each in folder.iterdir()))


def _listen(host: str, port: int) -> socket.socket:
    """Binds the port before uvicorn starts, so that a taken one is a short error and port 0 can be reported."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        message = f"Cannot listen on {quoted(host)}, port {port}: {reason}. Try another --host or --port."
        raise RequestError("cannot-listen", message) from error
    # asyncio sets this only on sockets that it made; without it, small replies wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
