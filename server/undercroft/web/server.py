"""Runs the app under uvicorn, in this process or in several."""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from signal import SIGTERM, raise_signal
from socket import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from undercroft.analysis.checks.check import check_library
from undercroft.survey.work.workers import Workers, end_with_parent
from undercroft.web.app import create_app
from undercroft.web.settings import Settings


def run_server(
    listener: socket,
    folder: Path,
    settings: Settings,
    processes: int,
    job_workers: Callable[[], Workers],
    ready: Callable[[], None],
) -> None:
    """`job_workers` is called in each process, so it must pickle."""
    make = partial(_warm_app, folder, settings, job_workers)
    configure = partial(uvicorn.Config, log_level="warning", timeout_graceful_shutdown=2, workers=processes)
    if processes == 1:
        server = uvicorn.Server(configure(make()))
        ready()
        server.run([listener])
    else:
        supervisor = Multiprocess(configure(make, factory=True, timeout_worker_healthcheck=30), [listener])
        ready()
        supervisor.run()


def _warm_app(folder: Path, settings: Settings, job_workers: Callable[[], Workers]) -> FastAPI:
    # A worker stops when its supervisor dies, so that no orphan keeps holding the port.
    end_with_parent(partial(raise_signal, SIGTERM))
    gc.set_threshold(20_000)
    app = create_app(folder, settings, workers=job_workers())
    # Compile everything now and set it aside from the garbage collector, whose sweeps would stall a stroke.
    check_library(app.state.workspace.snapshot())
    gc.freeze()
    return app
