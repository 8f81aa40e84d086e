"""Where the parts of a study run: in this process, or in a pool of others on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Event, Lock, Thread
from typing import Any, Protocol

from undercroft.core.problems import UndercroftError
from undercroft.survey.work.installation import installation, require_installation
from undercroft.survey.work.parcel import Done, Parcel, do_part, timed

_MOST_ON_WINDOWS = 61
_IDLE_PRIORITY_CLASS = 0x40
_at_work = Event()
"""A worker sets this while it does a part."""


class Pending(Protocol):
    def cancel(self) -> object: ...

    def done(self) -> bool: ...

    def result(self, timeout: float) -> Any: ...


class Workers(ABC):
    appetite = 1
    """The number of parts to keep under way at once."""

    @abstractmethod
    def start(self, parcel: Parcel, seeds: range) -> Pending: ...

    def wait(self, pending: Pending, seconds: float) -> Done | None:
        try:
            done: Done = pending.result(seconds)
        except TimeoutError:
            return None
        return done

    @abstractmethod
    def close(self) -> None: ...


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ThisProcess(Workers):
    def start(self, parcel: Parcel, seeds: range) -> Pending:
        future: Future[Done] = Future()
        future.set_result(timed(parcel.task, parcel.libraries, seeds))
        return future

    def close(self) -> None:
        """Does nothing, since there is nothing to release."""


class Pool(Workers):
    """Worker processes on this machine. They start with the first part, and stay for the next study."""

    def __init__(self, processes: int, *, in_background: bool = False) -> None:
        """With `in_background`, the workers run at the lowest priority."""
        self._processes = min(processes, _MOST_ON_WINDOWS) if sys.platform == "win32" else processes
        self._in_background = in_background
        self.appetite = 2 * self._processes
        self._executor: ProcessPoolExecutor | None = None
        self._lifeline: Connection | None = None
        self._lock = Lock()

    def start(self, parcel: Parcel, seeds: range) -> Pending:
        with self._lock, _interrupts_held():
            if self._executor:
                with suppress(BrokenExecutor):
                    return self._executor.submit(_do_part_as, installation(), parcel.packed, seeds)
            their_end, self._lifeline = multiprocessing.Pipe(duplex=False)
            self._executor = ProcessPoolExecutor(
                self._processes, multiprocessing.get_context("spawn"), _settle_in, (self._in_background, their_end)
            )
            return self._executor.submit(_do_part_as, installation(), parcel.packed, seeds)

    def wait(self, pending: Pending, seconds: float) -> Done | None:
        try:
            return super().wait(pending, seconds)
        except BrokenExecutor as error:
            message = "A worker process died, perhaps for lack of memory. Try again, or with fewer --jobs."
            raise UndercroftError("worker-lost", message) from error

    def close(self) -> None:
        """Stops the workers and abandons their parts, which at low priority on a busy machine could take minutes."""
        with self._lock:
            if self._lifeline:
                self._lifeline.close()
            if self._executor:
                self._executor.shutdown(cancel_futures=True)
            self._executor = None


def _do_part_as(build: str, packed: bytes, seeds: range) -> Done:
    """Does a part, after checking that the worker, which may have started much later, has the server's plug-ins."""
    _at_work.set()
    try:
        advice = "Something was installed or removed meanwhile, so start it again."
        require_installation(build, "workers-differ", advice)
        return do_part(packed, seeds)
    finally:
        _at_work.clear()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Blocks Ctrl+C. A worker started meanwhile inherits the block, so it cannot be interrupted while starting."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in(in_background: bool, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(20_000)
    end_with_parent(lambda: os._exit(1))
    Thread(target=_give_up_when_cut, args=(lifeline,), daemon=True).start()
    if in_background:
        with suppress(OSError):
            _give_way()


def _give_way() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _IDLE_PRIORITY_CLASS)
        return
    os.nice(19)
    if sys.platform == "linux":
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _give_up_when_cut(lifeline: Connection) -> None:
    """Exits once the pool closes, but only during a part: dying halfway through a result would hang the pool."""
    wait([lifeline])
    _at_work.wait()
    os._exit(1)


def end_with_parent(end: Callable[[], object]) -> None:
    """Has a thread call `end` when the process that started this one dies. In a main process it does nothing."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        end()

    if parent := multiprocessing.parent_process():
        Thread(target=watch, args=(parent,), daemon=True).start()
