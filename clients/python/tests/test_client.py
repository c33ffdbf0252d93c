"""Tests against the real binary, which FEWEST_BINARY names."""

from __future__ import annotations

import concurrent.futures
import itertools
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
import unittest
from typing import Callable

import fewest

EASY = [[1, 0, 3], [4, 2, 5], [7, 8, 6]]  # DRD
LEVEL = ["#####", "#   #", "# $ #", "#.@ #", "#####"]  # Sokoban, where U is a dead end
UNSOLVABLE = "123456870"
# No search ends on this 7x7, which is its goal turned half round.
HARD = list(range(49))[::-1]
HARD = HARD[-1:] + HARD[:-1]
DEADLINE = 60


def children() -> list[int]:
    """Lists this process's children, ended ones too until they are waited for."""
    with subprocess.Popen(["ps", "-A", "-o", "pid=,ppid="], stdout=subprocess.PIPE, text=True) as ps:
        pairs = [line.split() for line in ps.communicate()[0].splitlines()]
    return [int(pid) for pid, parent in pairs if int(parent) == os.getpid() and int(pid) != ps.pid]


def wait_until(condition: Callable[[], object]) -> None:
    end = time.monotonic() + DEADLINE
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError


class ClientTest(unittest.TestCase):
    def setUp(self) -> None:
        self.client = fewest.Client(workers=1)

    def tearDown(self) -> None:
        self.client.close()
        self.assertEqual(children(), [])

    def test_solve(self) -> None:
        want = {"index": 0, "kind": "puzzle", "status": "solved", "length": 3, "moves": "DRD"}
        self.assertEqual(self.client.solve("no board")["status"], "invalid")
        for board in (EASY, "103425786", "1 0 3\n4 2 5\n7 8 6", {"board": EASY}, memoryview(bytes(sum(EASY, [])))):
            self.assertEqual(self.client.solve(board), want)
        self.assertEqual(self.client.solve(["R.O"])["moves"], "R")
        self.assertEqual(self.client.solve(EASY, max_moves=2)["status"], "over_limit")
        self.assertEqual(self.client.solve("102345678", goal="first")["moves"], "L")
        self.assertEqual(len(children()), 1)

    def test_options_are_flags(self) -> None:
        self.assertEqual(self.client.solve(EASY, notation="numbers")["moves"], [2, 5, 6])
        self.assertEqual(self.client.solve(EASY, analyze=True)["best_moves"], "D")
        self.assertGreater(self.client.solve(HARD, any_shortest=True, stats=True, timeout=0.05)["nodes"], 0)
        self.assertIn("found_moves", self.client.solve(HARD, best_effort=True, timeout=0.05))
        self.assertNotIn("moves", self.client.solve(EASY, length_only=True))
        self.assertEqual(self.client.solve(HARD, timeout=0.01)["status"], "gave_up")
        with self.assertRaisesRegex(fewest.FewestError, "unknown flag: --colour"):
            self.client.solve(EASY, colour=True)
        with self.assertRaisesRegex(ValueError, "output"):
            self.client.solve(EASY, output="x.csv")

    def test_many_come_in_order_past_the_size_of_a_pipe(self) -> None:
        rows = ({"id": i, "board": EASY if i % 3 else UNSOLVABLE} for i in range(20_000))
        got = [(r["index"], r["id"], r["status"]) for r in self.client.solve_many(rows)]
        self.assertEqual(got, [(i, i, "solved" if i % 3 else "unsolvable") for i in range(20_000)])
        self.assertEqual(list(self.client.solve_many([])), [])

    def test_an_abandoned_iterator_leaves_no_result_for_the_next_call(self) -> None:
        results = self.client.solve_many(itertools.repeat(UNSOLVABLE))
        self.assertEqual(next(results)["status"], "unsolvable")
        self.assertEqual(self.client.solve(EASY)["status"], "solved")
        results.close()
        self.assertEqual(self.client.solve(EASY)["status"], "solved")

    def test_grade(self) -> None:
        row = self.client.grade(EASY, "So:\n**Answer:** left, right, down, right, down \ud83d")
        self.assertEqual((row["verdict"], row["answer"], row["solves"], row["score"]), ("longer", "LRDRD", True, 0.6))
        self.assertEqual(self.client.grade(EASY, ["DR", "DRD"])["samples"], ["unsolved", "optimal"])
        pairs = [(EASY, "U"), (UNSOLVABLE, "It is unsolvable.")]
        self.assertEqual([row["verdict"] for row in self.client.grade_many(pairs)], ["illegal", "optimal"])

    def test_reward_as_a_trainer_calls_it(self) -> None:
        scores = self.client.reward(
            prompts=["p"] * 4, completion_ids=[[1]] * 4, trainer_state=object(), length=[3, 3, -1, 1],
            completions=[[{"role": "assistant", "content": "DRD"}], "LRDRD", "No solution comes to mind.", "L"],
            board=[EASY, EASY, UNSOLVABLE, "102345678"], goal=[None, None, None, "first"],
        )
        self.assertEqual(scores, [1.0, 0.6, 0.0, 1.0])
        with self.assertRaisesRegex(ValueError, "each of the 2 completions"):
            self.client.reward(completions=["D", "D"], board=[EASY])
        with self.assertRaisesRegex(fewest.FewestError, "board 1 is invalid"):
            self.client.reward(completions=["D", "D"], board=[EASY, [1, 1, 1, 1]])

    def test_a_reward_is_earned(self) -> None:
        tricks = ["So the answer is: D R D", "Answer: D R D\nor\nAnswer: L", "[2, 5, 6", "", None]
        self.assertEqual(self.client.reward(completions=tricks, board=[EASY] * 5), [0.0] * 5)
        with fewest.Client(reader="flexible") as flexible:
            self.assertEqual(flexible.reward(completions=tricks[:1], board=[EASY]), [1.0])
        thinking = ["Answer: D R D", "</think>Answer: D R D"]
        self.assertEqual(self.client.reward(["Solve it. <think>\n"] * 2, thinking, board=[EASY] * 2), [0.0, 1.0])

    def test_reward_takes_the_rules_of_each_row(self) -> None:
        boards = [{"board": EASY, "max_moves": 3}, {"board": EASY, "notation": "tile"}, EASY]
        columns = {"max_moves": [None] * 3, "notation": [None, None, "tile"]}
        self.assertEqual(self.client.reward(completions=["LRDRD", "ULU", "ULU"], board=boards, **columns), [0, 1, 1])

    def test_sokoban(self) -> None:
        row = self.client.solve(LEVEL)
        self.assertEqual((row["kind"], row["moves"], row["pushes"]), ("sokoban", "RULULD", 2))
        self.assertEqual(self.client.solve("\n".join(LEVEL), notation="lurd")["moves"], "ruLulD")
        replies = ["Answer: r u L u l D", "LRRULULD", "RULUL", "DRULULD", "Answer: unsolvable"]
        self.assertEqual(self.client.reward(completions=replies, board=[LEVEL] * 5), [1, 0.75, 0, 0, 0])
        self.assertEqual(self.client.env(["WWWWW", "WPBGW", "WWWWW"], symbols="W.GB*P+").step("R")[1:3], (1, True))

    def test_a_dead_end_is_marked_and_a_won_board_is_solved(self) -> None:
        nearer, ruined = (self.client.grade(LEVEL, move, end_state=True) for move in "RU")
        self.assertEqual((nearer["remaining"], ruined["remaining"], ruined["dead_end"]), (5, -1, True))
        won = self.client.grade(["R.O"], "R", end_state=True)["end_board"]
        self.assertEqual(self.client.solve(won)["length"], 0)
        self.assertTrue(self.client.env(won).reset()[1]["solved"])

    def test_a_solution_of_a_hard_board_scores(self) -> None:
        with fewest.Client(timeout=0.02) as client:
            found = client.solve(HARD, best_effort=True)["found_moves"]
            shorter, longer = client.reward(completions=[found, found + "UD"], board=[HARD] * 2)
        self.assertTrue(0 < longer < shorter < 1, (shorter, longer))

    def test_an_episode(self) -> None:
        env = self.client.env(EASY, max_moves=5)
        start = {"legal": "DLR", "solved": False, "dead_end": False, "distance": 3, "best_moves": "D", "lower_bound": 3}
        self.assertEqual(env.reset(seed=1), (EASY, start))
        self.assertEqual(env.step("U"), (EASY, -1, False, False, start))
        self.assertEqual(env.step("DRD"), (EASY, -1, False, False, start))
        steps = [env.step(move)[1:4] for move in "LRD"]
        self.assertEqual(steps, [(-1, False, False), (1, False, False), (1, False, True)])
        env.reset()
        board, reward, terminated, truncated, info = [env.step("down"), env.step(5), env.step("D")][-1]
        self.assertEqual((board, reward, terminated, truncated), ([[1, 2, 3], [4, 5, 6], [7, 8, 0]], 1, True, False))
        self.assertEqual((info["solved"], info["distance"], info["best_moves"]), (True, 0, ""))
        self.assertEqual(self.client.env("102345678", goal="first", notation="numbers").reset()[1]["best_moves"], [1])
        self.assertTrue(self.client.env(UNSOLVABLE).reset()[1]["dead_end"])
        with self.assertRaisesRegex(fewest.FewestError, "invalid"):
            self.client.env([1, 1, 1, 1])

    def test_a_dead_end_pays_least_and_a_win_ends_the_episode(self) -> None:
        for board, ruin in ((["R.O", ".#.", "#B#"], None), (LEVEL, "U")):
            env, rewards = self.client.env(board), {}
            for move in "DLRU":
                env.reset()
                _, rewards[move], terminated, _, info = env.step(move)
                self.assertEqual((info["dead_end"], terminated), (move == ruin, move == ruin or info["solved"]))
            if ruin:
                self.assertLess(rewards.pop(ruin), min(rewards.values()))
            _, info = env.reset()
            distance, earned = info["distance"], 0.0
            while not info["solved"]:
                _, reward, _, _, info = env.step(info["best_moves"][0])
                earned += reward
            self.assertEqual(earned, distance)

    def test_a_loop_earns_nothing_while_the_distance_is_unknown(self) -> None:
        env = self.client.env(HARD, timeout=0.01)
        _, info = env.reset()
        self.assertIsNone(info["distance"])
        self.assertGreater(info["lower_bound"], 100)
        self.assertEqual(sum(env.step(move)[1] for move in "DRLUDU"), 0)

    def test_a_failed_answer_waits_for_no_search(self) -> None:
        with fewest.Client(timeout=0) as client:
            self.assertEqual(client.reward(completions=["D", "?", "unsolvable"], board=[HARD] * 3), [0.0] * 3)
            self.assertEqual(client.grade(HARD, "D")["status"], "unsearched")

    def test_threads_get_their_own_results(self) -> None:
        with concurrent.futures.ThreadPoolExecutor(16) as threads:
            results = threads.map(self.client.solve, ({"id": i, "board": EASY} for i in range(500)))
            self.assertEqual([result["id"] for result in results], list(range(500)))

    def test_a_long_search_holds_up_no_other_call_and_ends_with_the_client(self) -> None:
        with concurrent.futures.ThreadPoolExecutor(1) as threads:
            endless = threads.submit(self.client.solve, HARD, timeout=0)
            wait_until(children)
            self.assertEqual(self.client.solve(EASY, timeout=0)["moves"], "DRD")
            self.client.close()
            self.assertIsInstance(endless.exception(DEADLINE), fewest.FewestError)
        with self.assertRaisesRegex(fewest.FewestError, "closed"):
            self.client.solve(EASY)

    def test_a_fork_leaves_both_sides_working(self) -> None:
        self.client.solve(EASY)
        busy = threading.Thread(target=lambda: [self.client.solve(UNSOLVABLE) for _ in range(200)])
        busy.start()
        child = os.fork()
        if child == 0:
            try:
                with self.client:
                    right = all(self.client.solve(["R.O"])["moves"] == "R" for _ in range(50))
                os._exit(0 if right else 1)
            finally:
                os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        busy.join()
        self.assertEqual(self.client.solve(EASY)["moves"], "DRD")

    def test_a_pickled_client_keeps_its_options(self) -> None:
        with fewest.Client(notation="tile", analyze=True) as client, pickle.loads(pickle.dumps(client)) as copy:
            self.assertEqual(copy.reward(completions=["ULU"], board=[EASY]), [1.0])

    def test_a_death_is_an_exception_and_the_next_call_starts_afresh(self) -> None:
        self.client.solve(EASY)
        os.kill(children()[0], signal.SIGKILL)
        with self.assertRaisesRegex(fewest.FewestError, "killed by signal 9"):
            self.client.solve(EASY)
        self.assertEqual(self.client.solve(EASY)["moves"], "DRD")

    def test_a_missing_binary(self) -> None:
        with self.assertRaisesRegex(fewest.BinaryNotFoundError, "FEWEST_BINARY"):
            fewest.Client(binary="/no/such/fewest")

    def test_a_search_does_not_outlive_a_killed_program(self) -> None:
        # The binary inherits one end of a pipe, so the other end sees it exit.
        watch, held = os.pipe()
        program = f"""
import fewest, functools, os, subprocess
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[{held}])
results = fewest.Client(timeout=0).solve_many([{EASY}, {HARD}])
next(results)
os.kill(os.getpid(), 9)
"""
        self.assertEqual(subprocess.run([sys.executable, "-c", program], pass_fds=[held]).returncode, -signal.SIGKILL)
        os.close(held)
        self.assertTrue(select.select([watch], [], [], DEADLINE)[0])
        os.close(watch)
