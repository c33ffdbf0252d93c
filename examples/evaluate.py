"""Puts each prompt of a file to some models, and prints their replies and rewards as JSON Lines.

Usage: python3 evaluate.py TASKS.jsonl
"""

from __future__ import annotations

import json
import sys

import fewest


def ask(model: str, task: fewest.Row) -> str:
    """Replace this with a call of your model on task["prompt"]. These two crib from the task's solution."""
    moves = task["moves"] if model == "careful" else task["moves"][:5]
    return f"I traced the blank step by step.\n\nAnswer: {' '.join(moves)}"


def main(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        tasks = [json.loads(line) for line in file]
    with fewest.Client() as client:
        for model in ("careful", "hasty"):
            replies = [ask(model, task) for task in tasks]
            rewards = client.reward(
                completions=replies, board=[task["board"] for task in tasks], goal=[task.get("goal") for task in tasks]
            )
            for task, reply, reward in zip(tasks, replies, rewards):
                print(json.dumps({**task, "model": model, "reply": reply, "reward": reward}))


if __name__ == "__main__":
    main(sys.argv[1])
