"""Learns the 2x3 puzzle with a table of action values, from the default rewards of client.env.

Usage: python3 learn.py
"""

from __future__ import annotations

import collections
import itertools
import random
import sys
from typing import DefaultDict, Tuple

import fewest

MOVES = "DLRU"
DISCOUNT = 0.9
EXPLORATION = 0.3
MOST_ROUNDS = 20

# The value of each move on each board. A move that has not been tried looks good, so it will be.
Table = DefaultDict[Tuple[str, str], float]


def best_move(values: Table, board: object) -> str:
    return max(MOVES, key=lambda move: values[str(board), move])


def train(values: Table, env: fewest.Env, chance: random.Random) -> None:
    """Plays one episode of Q-learning. The game has no chance in it, so each update can replace the old value."""
    board, _ = env.reset()
    terminated = truncated = False
    while not (terminated or truncated):
        move = chance.choice(MOVES) if chance.random() < EXPLORATION else best_move(values, board)
        after, reward, terminated, truncated, _ = env.step(move)
        future = 0 if terminated else values[str(after), best_move(values, after)]
        values[str(board), move], board = reward + DISCOUNT * future, after


def plays_optimally(values: Table, env: fewest.Env) -> bool:
    board, info = env.reset()
    for _ in range(info["distance"] or 0):
        board, _, _, _, info = env.step(best_move(values, board))
    return info["solved"]


def main() -> None:
    values: Table = collections.defaultdict(lambda: 1 / (1 - DISCOUNT))
    chance = random.Random(1)
    with fewest.Client() as client:
        every = (client.env([tiles[:3], tiles[3:]], max_moves=25) for tiles in itertools.permutations(range(6)))
        envs = [env for env in every if env.reset()[1]["distance"]]
        for round_number in range(1, MOST_ROUNDS + 1):
            for env in envs:
                train(values, env, chance)
            optimal = sum(plays_optimally(values, env) for env in envs)
            print(f"round {round_number}: {optimal} of {len(envs)} boards are played optimally")
            if optimal == len(envs):
                return
    sys.exit("the learner did not get there")


if __name__ == "__main__":
    main()
