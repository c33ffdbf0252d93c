"""Shortest solutions of sliding puzzles, marble boards and Sokoban, and rewards for a model's answers."""

from ._client import Board, Client, Row
from ._env import Env, Info
from ._pipe import BinaryNotFoundError, FewestError

__all__ = ["BinaryNotFoundError", "Board", "Client", "Env", "FewestError", "Info", "Row"]
