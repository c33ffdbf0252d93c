"""One fewest process, which answers each line of its input with a line."""

from __future__ import annotations

import collections
import contextlib
import io
import json
import logging
import os
import queue
import shutil
import subprocess
import threading
from typing import Sequence, cast

log = logging.getLogger("fewest")

# How many seconds a process may take to withdraw its searches before it is killed.
GRACE = 5.0


class FewestError(RuntimeError):
    """The binary refused its options or a board, or died."""


class BinaryNotFoundError(FewestError, FileNotFoundError):
    """There is no fewest binary to run."""


def find_binary(given: str | os.PathLike[str] | None) -> str:
    """Unless one is named, the binary inside the package comes before one on the path."""
    inside = shutil.which("fewest", path=os.path.join(os.path.dirname(__file__), "bin"))
    name = os.fspath(given or os.environ.get("FEWEST_BINARY") or inside or "fewest")
    path = shutil.which(name)
    if path is None:
        raise BinaryNotFoundError(f"cannot find the program {name!r}: put fewest on the path, or set FEWEST_BINARY")
    return os.path.abspath(path)


class Pipe:
    """It serves one call at a time. Only stop may be called from another thread."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, it outlives a Ctrl-C that the program catches.
            self._process = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                env={**os.environ, "FEWEST_EXIT_WITH_PARENT": "true", "FEWEST_SHARE_MEMORY": "true"},
                start_new_session=True,
            )
        except OSError as error:
            raise FewestError(f"cannot start {command[0]}: {error}") from error
        # Unbuffered files have no locks that a fork could copy while they are held.
        self._input, self._output, self._errors = (
            cast(io.FileIO, file) for file in (self._process.stdin, self._process.stdout, self._process.stderr)
        )
        self._partial = b""
        self._messages: collections.deque[str] = collections.deque(maxlen=3)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._listener = threading.Thread(target=self._listen, name="fewest-log", daemon=True)
        self._listener.start()
        self._feeder = threading.Thread(target=self._feed, name="fewest-feed", daemon=True)
        self._feeder.start()

    def _listen(self) -> None:
        """Passes warnings on, such as that a server has no workers, and keeps the last words for an exception."""
        partial = b""
        while data := self._errors.read(1 << 16):
            *lines, partial = (partial + data).split(b"\n")
            for line in lines:
                try:
                    event = json.loads(line)
                    message = ": ".join(str(event[key]) for key in ("message", "error") if key in event)
                    if event["level"] == "warn" and message != "interrupted":
                        log.warning("%s", message)
                except (ValueError, KeyError, TypeError):
                    message = line.decode(errors="replace")
                self._messages.append(message)

    def _feed(self) -> None:
        while (lines := self._outbox.get()) is not None:
            self.write(lines)

    def write(self, lines: bytes) -> None:
        """Waits until the lines are taken, which is safe only if no result is waiting to be read."""
        rest = memoryview(lines)
        with contextlib.suppress(OSError):  # read reports the death, with its cause
            while rest:
                rest = rest[self._input.write(rest):]

    def send(self, lines: bytes) -> None:
        """Writes the lines without waiting."""
        self._outbox.put(lines)

    def read(self) -> list[bytes]:
        """Returns one or more lines."""
        while data := self._output.read(1 << 16):
            *lines, self._partial = (self._partial + data).split(b"\n")
            if lines:
                return lines
        self.stop(patience=GRACE)
        self._listener.join(GRACE)
        status = self._process.returncode
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        raise FewestError(": ".join([f"fewest {ending}", *self._messages]))

    def stop(self, patience: float = 0) -> None:
        """Ends the process, if it does not end by itself within patience seconds."""
        for seconds, end in ((patience, self._process.terminate), (GRACE, self._process.kill)):
            try:
                self._process.wait(seconds)
            except subprocess.TimeoutExpired:
                end()
        self._process.wait()

    def close(self) -> None:
        self.stop()
        self._outbox.put(None)
        for thread in (self._feeder, self._listener):
            if thread is not threading.current_thread():  # the collector may run on any
                thread.join(GRACE)
        self.disown()

    def disown(self) -> None:
        """Closes the files and leaves the process alone, as the child of a fork must."""
        for file in (self._input, self._output, self._errors):
            file.close()
        if self._process.returncode is None:
            self._process.returncode = 0
