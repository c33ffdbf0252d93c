"""Lends processes to calls, so that a long search holds up no other call."""

from __future__ import annotations

import os
import threading
import time
import weakref
from typing import Tuple

from ._pipe import FewestError, Pipe

Command = Tuple[str, ...]

# How many seconds a call may hold a process before the next gets one of its own.
PATIENCE = 0.1
# The most processes that are kept while nothing uses them.
MOST_IDLE = 4

_pools: weakref.WeakSet[Pool] = weakref.WeakSet()
# Held while a process starts, so that a fork copies no file that its child does not know of.
_starting = threading.RLock()


class Pool:
    def __init__(self) -> None:
        self._closed = False
        self._reset()
        _pools.add(self)

    def _reset(self) -> None:
        self._changed = threading.Condition()
        self._idle: dict[Pipe, Command] = {}  # the longest unused comes first
        self._busy: dict[Pipe, tuple[Command, float]] = {}  # and since when
        self._waiting: dict[object, Command] = {}  # in order of arrival

    def take(self, command: Command) -> Pipe:
        ticket = object()
        with self._changed:
            self._waiting[ticket] = command
            try:
                while (pipe := self._find(ticket, command)) is None:
                    self._changed.wait(PATIENCE / 4)
                return pipe
            finally:
                del self._waiting[ticket]
                self._changed.notify_all()

    def _find(self, ticket: object, command: Command) -> Pipe | None:
        """Lends an idle process, or a new one if all are slow. None means that the call must wait."""
        if self._closed:
            raise FewestError("the client is closed")
        if next(t for t, c in self._waiting.items() if c == command) is not ticket:
            return None
        pipe = next((p for p, c in reversed(self._idle.items()) if c == command), None)
        now = time.monotonic()
        if pipe is None and any(c == command and now - since < PATIENCE for c, since in self._busy.values()):
            return None
        with _starting:
            pipe = pipe or Pipe(command)
            self._busy[pipe] = command, now
            self._idle.pop(pipe, None)
        return pipe

    def give_back(self, pipe: Pipe, reusable: bool) -> None:
        """A process that still owes results is not reusable. Closing it stops its searches."""
        spare: Pipe | None = pipe
        with self._changed:
            if pipe not in self._busy:  # it was lent before a fork
                return
            if reusable and not self._closed:
                self._idle[pipe] = self._busy[pipe][0]
                spare = next(iter(self._idle)) if len(self._idle) > MOST_IDLE else None
            del self._busy[pipe]
            if spare is not None:
                self._idle.pop(spare, None)
            self._changed.notify_all()
        if spare is not None:
            spare.close()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            idle, busy, self._idle = self._idle, list(self._busy), {}
        for pipe in idle:
            pipe.close()
        for pipe in busy:
            pipe.stop()  # its call then fails, and closes it

    def _leave_to_parent(self) -> None:
        for pipe in [*self._idle, *self._busy]:
            pipe.disown()
        self._reset()


def _after_fork_in_child() -> None:
    global _starting
    _starting = threading.RLock()
    for pool in _pools:
        pool._leave_to_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _starting.acquire(), after_in_parent=lambda: _starting.release(),
        after_in_child=_after_fork_in_child,
    )
