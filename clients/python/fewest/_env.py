"""One board, played a move at a time."""

from __future__ import annotations

import json
from typing import Any, Callable, Dict, Tuple, TypedDict, Union

from ._pipe import FewestError

# A direction, or the number of a tile.
Move = Union[str, int]
# The rows of a board: lists of tiles, or strings of cells.
Rows = Union["list[list[int]]", "list[str]"]
# Grades a move, or None, on a board with --end-state.
Play = Callable[[Any, Union[Move, None]], Dict[str, Any]]

ILLEGAL = -1.0


class Info(TypedDict):
    """What is known of a position. Moves are letters in a string, or a list of tiles under notation="numbers"."""

    legal: str | list[int]
    solved: bool
    dead_end: bool
    # These two are None and empty at a dead end, and if the search ran out of time.
    distance: int | None
    best_moves: str | list[int]
    # No solution is shorter. It is the distance, if that is known.
    lower_bound: int


Step = Tuple[Rows, float, bool, bool, Info]


class Env:
    """An episode on one board, with the signatures of a Gymnasium environment. Client.env makes one."""

    def __init__(self, play: Play, board: Any, max_moves: int | None) -> None:
        self._play, self._max_moves = play, max_moves
        # Each unproved position keeps the bound that it first had. A second search
        # might prove another, and a loop through the position would then earn something.
        self._unproved: dict[str, Info] = {}
        self._start = self._position(play(board, None))
        self.reset()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Rows, Info]:
        """Goes back to the start. Nothing is random, so the arguments change nothing."""
        (self._board, self._info), self._moves = self._start, 0
        return self._observe()

    def step(self, action: Move) -> Step:
        """Makes a move, and returns the board, the reward, terminated, truncated and the info.

        The reward is the fall in distance. Anything but one legal move costs 1 and leaves the
        board alone. A dead end gets 1 less than the worst that any other move would get.
        """
        reward = 0.0
        if not self._terminated():
            self._moves += 1
            reward = self._move(action)
        board, info = self._observe()
        out_of_moves = self._max_moves is not None and self._moves >= self._max_moves
        return board, reward, self._terminated(), out_of_moves and not self._terminated(), info

    def close(self) -> None:
        """Does nothing, since the processes are the client's."""

    def _move(self, action: Move) -> float:
        row = self._play(self._board, action)
        if row.get("answer_length") != 1 or "position" in row:
            return ILLEGAL
        board, info = self._position(row)
        if info["dead_end"]:
            others = [self._position(self._play(self._board, move))[1] for move in self._info["legal"]]
            reward = min([ILLEGAL, *(self._gain(other) for other in others if not other["dead_end"])]) - 1
        else:
            reward = self._gain(info)
        self._board, self._info = board, info
        return reward

    def _gain(self, after: Info) -> float:
        return float(self._info["lower_bound"] - after["lower_bound"])

    def _terminated(self) -> bool:
        return self._info["solved"] or self._info["dead_end"]

    def _observe(self) -> tuple[Rows, Info]:
        """Returns copies, which the caller may change."""
        board: Any = [row[:] for row in self._board]
        return board, self._info.copy()

    def _position(self, row: dict[str, Any]) -> tuple[Rows, Info]:
        if row["status"] == "invalid":
            raise FewestError(f"the board is invalid: {row['error']}")
        board, dead_end, bound = row["end_board"], row.get("dead_end", False), row.get("remaining_bound")
        distance = row.get("remaining", 0) if "dead_end" in row and not dead_end and bound is None else None
        info = Info(
            legal=row["end_legal_moves"], solved=distance == 0, dead_end=dead_end, distance=distance,
            best_moves=row.get("end_best_moves", row["end_legal_moves"][:0]), lower_bound=distance or bound or 0,
        )
        if self._unproved or distance is None and not dead_end:
            key = json.dumps(board)
            info = self._unproved.setdefault(key, info) if distance is None else self._unproved.get(key, info)
        return board, info
