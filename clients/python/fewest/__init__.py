"""Shortest solutions of sliding puzzles and marble boards, and rewards for a model's answers."""

from ._client import Board, Client, Row
from ._pipe import BinaryNotFoundError, FewestError

__all__ = ["BinaryNotFoundError", "Board", "Client", "FewestError", "Row"]
