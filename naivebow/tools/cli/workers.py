"""The processes behind --jobs."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from threading import Thread

from naivebow.tools.cli.console import message


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """A pool of processes, or None to work in this one."""
    pool = None
    try:
        if jobs > 1:
            from concurrent.futures import ProcessPoolExecutor

            pool = ProcessPoolExecutor(jobs, initializer=_start)
    except (ImportError, NotImplementedError, OSError):
        message("processes are not available here, so training in one")
    try:
        yield pool
    except BrokenExecutor:
        raise ValueError("a worker was killed, perhaps for its memory; try fewer --jobs") from None
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start() -> None:
    """Ctrl-C reaches the workers too, and only their parent should answer it. They end with it."""
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=follow, daemon=True).start()
