from __future__ import annotations

import itertools
import json
import os
import weakref
from collections.abc import Mapping
from typing import Any, Dict, Generator, Iterable, Iterator, Sequence

from ._env import Env, Move
from ._pipe import FewestError, find_binary
from ._pool import Command, Pool

# A board in any spelling that fewest reads, an array with tolist, or a whole row with the key "board".
Board = Any
# A row of results, as the command prints it.
Row = Dict[str, Any]

# These would take the results off the pipe, or break the rule of one line for each row.
_REFUSED = frozenset({"output", "output_format", "format", "judge", "resume", "retry", "answers", "summary", "keep"})
# A client's own options apply to the commands that have them.
_ONLY_FOR = {
    **dict.fromkeys(("prompt", "analyze", "best_effort", "stats"), "solve"),
    **dict.fromkeys(("answer_pattern", "no_search", "lazy", "reader", "end_state", "shortest_field"), "grade"),
}
# A reward and a step turn off these options of the client.
_PLAIN_GRADE: Row = dict.fromkeys(("no_search", "states", "end_state"))
_PLAIN_BOARDS: Row = dict.fromkeys(("symbols", "blank", "shape"))
# The most rows that are sent at a time. Twice as many may await their results.
_LARGEST_CHUNK = 4096


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be sent to fewest")


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_plain).encode


class Client:
    """Solves and grades through fewest processes, which it starts as it needs them.

    Any flag of ``fewest solve`` or ``fewest grade`` is an option, here or in a
    call: ``notation="tile"``, ``length_only=True``, ``timeout=2.5``. Threads may
    share a client, and the child of a fork starts processes of its own.
    """

    def __init__(
        self, server: str | None = None, *, binary: str | os.PathLike[str] | None = None, **options: Any
    ) -> None:
        self._binary = find_binary(binary)
        self._options = {"server": server, **options}
        self._pool = Pool()
        self._finalizer = weakref.finalize(self, self._pool.close)

    def close(self) -> None:
        """Ends every process. A call in progress raises FewestError."""
        self._finalizer()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the options alone, so that a client can be sent to another process."""
        return _restore, (self._binary, self._options)

    def solve(self, board: Board, **options: Any) -> Row:
        """Returns the board's result. That of a bad board has the status "invalid"."""
        shared = _row_options(options)
        return self._ask(self._command("solve", options), _row(board, shared))

    def solve_many(self, boards: Iterable[Board], **options: Any) -> Generator[Row, None, None]:
        """Yields each board's result in order, and reads only some thousands of boards ahead."""
        shared = _row_options(options)
        return self._stream(self._command("solve", options), (_row(board, shared) for board in boards))

    def grade(self, board: Board, reply: Any, **options: Any) -> Row:
        """Returns the result with the verdict and score of a reply: a text, a chat, or a list of samples."""
        shared = _row_options(options)
        return self._ask(self._command("grade", options), {**_row(board, shared), "reply": reply})

    def grade_many(self, pairs: Iterable[tuple[Board, Any]], **options: Any) -> Generator[Row, None, None]:
        """Yields the grade of each board and reply in order."""
        shared = _row_options(options)
        rows = ({**_row(board, shared), "reply": reply} for board, reply in pairs)
        return self._stream(self._command("grade", options), rows)

    def reward(
        self, prompts: Any = None, completions: Sequence[Any] | None = None, *, board: Sequence[Board], **columns: Any
    ) -> list[float]:
        """Scores each completion from 0 to 1, as a trainer calls a reward function: with a list for each column.

        The reader is strict, unless the client has another. Only a completion that
        solves its board waits for a search. A bad board raises FewestError.
        """
        if completions is None:  # it was the only positional argument
            prompts, completions = None, prompts
        _check_column("board", board, completions)
        rows = [{**_row(one, {}), "reply": completion} for one, completion in zip(board, completions)]
        for name in filter(None, ("goal", "max_moves", "notation", self._options.get("shortest_field"))):
            if columns.get(name) is not None:
                _check_column(name, columns[name], completions)
                for row, value in zip(rows, columns[name]):
                    if value is not None:
                        row[name] = value
        for row, prompt in zip(rows, prompts or ()):
            if isinstance(prompt, str) and isinstance(row["reply"], str) and prompt.rstrip().endswith("<think>"):
                row["reply"] = "<think>" + row["reply"]  # so that thinking which never ends has no answer
        options = {**_PLAIN_GRADE, "lazy": True, "length_only": True, "reader": self._options.get("reader") or "strict"}
        results = list(self._stream(self._command("grade", options), iter(rows), chunk=256))
        for result in results:
            if result["status"] == "invalid":
                raise FewestError(f"board {result['index']} is invalid: {result['error']}")
        return [float(result["score"]) for result in results]

    def env(self, board: Board, max_moves: int | None = None, **options: Any) -> Env:
        """Returns an episode on the board, which is truncated after max_moves steps."""
        row = _row(board, _row_options(options))
        limits = (max_moves, row.pop("max_moves", None), self._options.get("max_moves"))
        options.update(
            _PLAIN_GRADE, lazy=True, end_state=True, analyze=True, reader="strict",
            max_moves=None, length_only=None, any_shortest=None, answer_pattern=None, shortest_field=None,
        )
        # Later boards are as fewest writes them, whatever the spelling of the first.
        first, later = self._command("grade", options), self._command("grade", {**options, **_PLAIN_BOARDS})
        rules = {name: row[name] for name in ("goal", "notation") if name in row}

        def play(rows: Any, move: Move | None) -> Row:
            return self._ask(first if move is None else later, {**rules, "board": rows, "reply": move})

        return Env(play, row["board"], next((limit for limit in limits if limit is not None), None))

    def _command(self, verb: str, options: Mapping[str, Any]) -> Command:
        own = {name: value for name, value in self._options.items() if _ONLY_FOR.get(name, verb) == verb}
        command = [self._binary, verb, "--format=jsonl", "--board-field=board", "--output=-", "--output-format=jsonl",
                   "--independent", "--log-format=json", "--log-level=warn"]
        if verb == "grade":
            command += ["--moves-field=reply", "--score"]
        for name, value in sorted({**own, **options}.items()):
            if name in _REFUSED:
                raise ValueError(f"{name} is an option for files, which the client does not take")
            if value is not None:
                command.append(f"--{name.replace('_', '-')}={_spell(name, value)}")
        return tuple(command)

    def _ask(self, command: Command, row: Row) -> Row:
        line = (_encode(row) + "\n").encode()
        pipe, lines = self._pool.take(command), None
        try:
            pipe.write(line)
            lines = pipe.read()
        finally:
            self._pool.give_back(pipe, reusable=lines is not None)
        return _renumber(_decode(lines)[0], 0)

    def _stream(self, command: Command, rows: Iterator[Row], chunk: int = 1) -> Generator[Row, None, None]:
        """Starts with small chunks, so that the first results come soon."""
        pipe, owed, index, more = self._pool.take(command), 0, 0, True
        try:
            while more or owed:
                if more and owed <= chunk:
                    lines = [_encode(row) for row in itertools.islice(rows, chunk)]
                    more, owed, chunk = len(lines) == chunk, owed + len(lines), min(2 * chunk, _LARGEST_CHUNK)
                    pipe.send("\n".join([*lines, ""]).encode())
                if owed > chunk // 2 or owed and not more:
                    results = _decode(pipe.read())
                    owed -= len(results)
                    for result in results:
                        yield _renumber(result, index)
                        index += 1
        finally:
            self._pool.give_back(pipe, reusable=owed == 0)


def _restore(binary: str, options: Mapping[str, Any]) -> Client:
    return Client(binary=binary, **options)


def _check_column(name: str, column: Sequence[Any], completions: Sequence[Any]) -> None:
    if isinstance(column, (str, Mapping)) or len(column) != len(completions):
        raise ValueError(f"{name} must be a list with a value for each of the {len(completions)} completions")


def _row_options(options: dict[str, Any]) -> Row:
    """Takes out the options that a row can carry, and that therefore need no process of their own."""
    return {name: options.pop(name) for name in ("goal", "max_moves") if options.get(name) is not None}


def _row(board: Board, shared: Row) -> Row:
    return {**shared, **board} if isinstance(board, Mapping) else {"board": board, **shared}


def _spell(name: str, value: Any) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(value)
    if name == "timeout":
        return f"{value.total_seconds() if hasattr(value, 'total_seconds') else value:.9f}s"
    return _encode(value)


def _decode(lines: list[bytes]) -> list[Row]:
    try:
        results: list[Row] = json.loads(b"[" + b",".join(lines) + b"]")
    except ValueError as error:
        raise FewestError(f"the binary printed {lines[0][:80]!r}, which is no result") from error
    return results


def _renumber(result: Row, index: int) -> Row:
    """A process counts all the rows that it has had, and a call only its own."""
    result["index"] = index
    if "line" in result:
        del result["line"], result["file"]
    return result
