import gc
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli import studies
from undercroft.cli.console import note
from undercroft.cli.options import LOCAL_LIBRARY
from undercroft.core.problems import RequestError, quoted
from undercroft.store.creation import create_library
from undercroft.store.folder import require_library


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The library. A missing one is filled with the starter.")
    ] = LOCAL_LIBRARY,
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the workbench in a browser.")] = False,
    jobs: studies.Jobs = None,
    scheduler: studies.Scheduler = None,
) -> None:
    """Run the workbench and the REST API."""
    import uvicorn

    from undercroft.analysis.check import check_library
    from undercroft.web.app import create_app
    from undercroft.web.guards import is_loopback

    workers = studies.workers_for(jobs, scheduler, in_background=True)
    with _listen(host, port) as listener:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            create_library(folder)
            note(f"Filled {folder} with the starter library.")
        require_library(folder)
        exposed = not is_loopback(listener.getsockname()[0])
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        app = create_app(folder, exposed=exposed, workers=workers)
        # Compile everything now and set it aside from the garbage collector, whose sweeps would stall a stroke.
        check_library(app.state.workspace.snapshot())
        gc.freeze()
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
        note(f"Serving {folder} at {url} (Ctrl+C stops it)")
        if exposed:
            note("Other machines can read the library and generate from it. Only this one can change it.")
        if open_browser:
            page = "preview" if any(folder.glob("quadrants/*.toml")) else ""
            threading.Thread(target=webbrowser.open, args=(url + page,), daemon=True).start()
        uvicorn.Server(config).run(sockets=[listener])


def _listen(host: str, port: int) -> socket.socket:
    """Bound here, so that a taken port is a one-line error and the printed address is the real one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        message = f"Cannot listen on {quoted(host)}, port {port}: {reason}. Try another --host or --port."
        raise RequestError("cannot-listen", message) from error
    # asyncio sets this only on sockets that it made; without it, small replies wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
