"""The Python sides of the benchmark. Each prints its seconds a row on standard error.

Usage: client.py grade|reward|pipe BINARY ROWS.jsonl
"""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
import time
from typing import Callable

import fewest


def seconds(call: Callable[[], object], times: int) -> float:
    """Returns the mean time of a call, after some that start the process and build its table."""
    for _ in range(10):
        call()
    start = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - start) / times


def pipe(binary: str, rows: list[fewest.Row]) -> float:
    command = [binary, "grade", "--moves-field", "reply", "--log-level", "error"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        def call() -> object:
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps(next(turns)) + "\n")
            return json.loads(process.stdout.readline())["verdict"]

        turns = itertools.cycle(rows)
        return seconds(call, 100)


def grade(binary: str, rows: list[fewest.Row]) -> float:
    turns = itertools.cycle((row["board"], row["reply"]) for row in rows)
    with fewest.Client(binary=binary) as client:
        return seconds(lambda: client.grade(*next(turns))["verdict"], 2000)


def reward(binary: str, rows: list[fewest.Row]) -> float:
    completions, boards = [row["reply"] for row in rows], [row["board"] for row in rows]
    with fewest.Client(binary=binary) as client:
        return seconds(lambda: client.reward(completions=completions, board=boards), 30) / len(rows)


if __name__ == "__main__":
    with open(sys.argv[3], encoding="utf-8") as file:
        first = [json.loads(line) for line in itertools.islice(file, 1000)]
    print({"pipe": pipe, "grade": grade, "reward": reward}[sys.argv[1]](sys.argv[2], first), file=sys.stderr)
