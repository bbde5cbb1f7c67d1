"""Mark a learner's file in a process of its own, which is stopped when it takes too long.

This keeps one mistake from costing other marks. It is no sandbox: the code has your rights.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, Queue
from threading import Thread
from typing import IO, Any, NamedTuple

from ..render.text import shorten
from .attempt import Call
from .checking import Result, failed, verdict
from .exercises import EXERCISES, cases_of
from .phrases import course_phrasebook

STARTING = 60  # Seconds that a process may take to start, however short the timeout.
MOST_SKIPPED = 5  # Top-level statements that hang or crash, before a file is given up.
WORKER = (
    "import json, sys; job = json.loads(sys.argv[1]); sys.path[:] = job['sys.path']; "
    f"from {__package__}.worker import main; main(job)"
)

Event = dict[str, Any]


class Marks(NamedTuple):
    """One file's results, and notes on its top level and on anything that had to be stopped."""

    path: str
    results: list[Result]
    notes: list[str]

    @property
    def total(self) -> int:
        """How many exercises passed."""
        return len([result for result in self.results if result.passed])


def mark(path: str, names: Sequence[str], lang: str, seconds: float, is_quiet: bool) -> Marks:
    """Check the named exercises. Unless `is_quiet`, what the file prints goes to standard error."""
    marker = _Marker(path, names, lang, seconds)
    while marker.left:
        job = {"path": path, "names": marker.left, "lang": lang, "skipped": marker.skipped}
        with _worker({**job, "seconds": seconds}, is_quiet) as events:
            marker.follow(events)
    return Marks(path, [marker.results[name] for name in names], list(marker.notes))


class _Marker:
    """What is known of one file, over all the processes that it takes."""

    def __init__(self, path: str, names: Sequence[str], lang: str, seconds: float) -> None:
        self.path, self.lang, self.seconds = path, lang, seconds
        self.say = course_phrasebook(lang)
        self.left = list(names)
        self.results: dict[str, Result] = {}
        self.notes: dict[str, None] = {}  # In order, and each once.
        self.skipped: list[int] = []

    def follow(self, events: Queue[Event | None]) -> None:
        """Take in one process's reports, until it is done, or late, or dead."""
        doing: Event = {}
        deadline = time.monotonic() + STARTING
        while self.left:
            try:
                event = events.get(timeout=max(deadline - time.monotonic(), 0))
            except Empty:
                return self._stopped(doing, self.say("too slow", self.seconds))
            if event is None:
                return self._stopped(doing, self.say("crashed"))
            if "statement" in event or "exercise" in event:
                doing, deadline = (
                    {},
                    time.monotonic() + (self.seconds if "statement" in event else STARTING),
                )
            elif (
                event.get("case") == 0
            ):  # The lesson has its answers, and the learner's time begins.
                deadline = time.monotonic() + self.seconds
            doing.update(event)
            self._note(event)

    def _note(self, event: Event) -> None:
        if "result" in event:
            result = self.results[event["result"][0]] = Result(*event["result"])
            result.hints = tuple(event["hints"])
        elif "finished" in event:
            self.left.remove(event["finished"])
        elif "note" in event:
            self.notes[shorten(event["note"], 200)] = None
        elif "unreadable" in event:
            self._give_up(event["unreadable"])

    def _stopped(self, doing: Event, why: str) -> None:
        """The next process will go on after whatever this one was doing."""
        if "statement" in doing:
            self.notes[f"{doing['place']}: {why}"] = None
            self.skipped.append(doing["statement"])
            if len(self.skipped) > MOST_SKIPPED:
                self._give_up(self.say("given up"))
        elif "case" not in doing:
            self._give_up(why)
        elif "finished" not in doing:
            name = self.left.pop(0)
            self.notes[f"{name}: {why}"] = None
            if name not in self.results:
                case = cases_of(name)[doing["case"]]
                stop = Call(case, _NoAnswer(self.say("no answer")), EXERCISES[name].right(*case))
                self.results[name] = failed(name, self.lang, stop, found=[self.say("stopped", why)])

    def _give_up(self, why: str) -> None:
        self.notes[why] = None
        self.results.update({name: verdict(name, self.lang, "not run", why) for name in self.left})
        self.left = []


class _NoAnswer(str):
    def __repr__(self) -> str:
        return str(self)


@contextmanager
def _worker(job: Event, is_quiet: bool) -> Iterator[Queue[Event | None]]:
    """A new process's reports. None follows the last."""
    command = [sys.executable, "-I", "-B", "-X", "utf8", "-c", WORKER]
    # Not the current folder: a learner's random.py there must not hide Python's.
    home = os.path.abspath(__file__).rsplit(os.sep, __name__.count(".") + 1)[0]
    path = [entry for entry in sys.path if os.path.abspath(entry) != os.getcwd()] + [home]
    process = subprocess.Popen(
        [*command, json.dumps({**job, "sys.path": path})],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if is_quiet else None,
        start_new_session=True,
    )
    events: Queue[Event | None] = Queue()
    Thread(target=_read, args=(process.stdout, events), daemon=True).start()
    try:
        yield events
        with suppress(subprocess.TimeoutExpired):  # Let it write out what it has printed.
            process.wait(0.2)
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # With any processes that it started.
        process.kill()
        process.wait()


def _read(stream: IO[bytes], events: Queue[Event | None]) -> None:
    with stream, suppress(ValueError):  # The last line may be cut short.
        for line in stream:
            events.put(json.loads(line))
    events.put(None)
