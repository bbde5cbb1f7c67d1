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
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any, NamedTuple

from naivebow.render.text import shorten
from naivebow.tools.course.checking import Result, never_returned, verdict
from naivebow.tools.course.phrases import course_phrasebook

STARTING = 60  # Seconds that a process may take to start, however short the timeout.
MAX_SKIPPED = 5  # Top-level statements that hang or crash, before a file is given up.
WORKER = (
    "import json, sys; job = json.loads(sys.argv[1]); sys.path[:] = job['sys.path']; "
    f"from {__package__}.worker import main; main(job)"
)

Event = dict[str, Any]


class Marks(NamedTuple):
    """A submission's results, and notes on it. One that could not be read has no results."""

    path: str
    results: list[Result]
    notes: list[str]
    has_answers: bool = False

    @property
    def total(self) -> int | None:
        """How many exercises passed."""
        return sum(map(bool, self.results)) if self.results else None

    @property
    def passed(self) -> bool:
        """Whether all of them did."""
        return bool(self.results) and all(self.results)


class Rules(NamedTuple):
    """What the teacher asked for."""

    names: Sequence[str]
    lang: str
    seconds: float
    encodings: Sequence[str] = ()


def mark(path: str, rules: Rules, is_quiet: bool = True) -> Marks:
    """Check one file. Unless `is_quiet`, what its top level prints goes to standard error."""
    marker = _Marker(path, rules.names, rules.lang, rules.seconds)
    while marker.left:
        job = {**rules._asdict(), "path": path, "names": marker.left, "skipped": marker.skipped}
        with TemporaryDirectory() as scratch:
            with _worker({**job, "scratch": scratch}, is_quiet) as events:
                marker.follow(events)
    results = [marker.results[name] for name in rules.names if name in marker.results]
    return Marks(path, results, list(marker.notes), marker.has_answers)


class _Marker:
    """What is known of one file, over all the processes that it takes."""

    def __init__(self, path: str, names: Sequence[str], lang: str, seconds: float) -> None:
        self.path, self.lang, self.seconds = path, lang, seconds
        self.say = course_phrasebook(lang)
        self.left = list(names)
        self.results: dict[str, Result] = {}
        self.notes: dict[str, None] = {}  # In order, and each once.
        self.skipped: list[int] = []
        self.has_answers = False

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
                doing = {}
                deadline = time.monotonic() + (self.seconds if "statement" in event else STARTING)
            elif event.get("case") == 0:  # The learner's time begins only now.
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
        elif "has_answers" in event:
            self.has_answers = event["has_answers"]
        elif "unreadable" in event:
            self.notes[self.say("unreadable", event["unreadable"])], self.left = None, []

    def _stopped(self, doing: Event, why: str) -> None:
        """The next process will go on after whatever this one was doing."""
        if "statement" in doing:
            self.notes[self.say("note", doing["place"], why)] = None
            self.skipped.append(doing["statement"])
            if len(self.skipped) > MAX_SKIPPED:
                self._give_up(self.say("given up"))
        elif "case" not in doing:
            self._give_up(why)
        elif "finished" not in doing:
            name = self.left.pop(0)
            self.notes[self.say("note", name, why)] = None
            if name not in self.results:
                self.results[name] = never_returned(name, self.lang, doing["case"], why)

    def _give_up(self, why: str) -> None:
        self.notes[why] = None
        self.results.update({name: verdict(name, self.lang, "not run", why) for name in self.left})
        self.left = []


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
