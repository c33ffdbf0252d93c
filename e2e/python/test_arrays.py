"""NumPy and openpyxl write what fewest reads, and NumPy loads what it writes.

Usage: python3 test_arrays.py BINARY
"""
import datetime
import json
import os
import resource
import subprocess
import sys
import tempfile
import unittest
import zipfile

import numpy as np
import openpyxl

FEWEST = ""
BOARDS = np.array([
    [[1, 0, 3], [4, 2, 5], [7, 8, 6]],
    [[0, 1, 3], [4, 2, 5], [7, 8, 6]],
    [[1, 2, 3], [4, 5, 6], [7, 0, 8]],
])
LENGTHS = [3, 4, 1]
FLAT = BOARDS.reshape(3, 9)
DIGITS = ["".join(map(str, board)) for board in FLAT]
MARBLE = ["#####", "#R.O#", "#####"]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def fewest(self, *args, status=0, **options):
        done = subprocess.run(
            [FEWEST, *args], capture_output=True, timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def solve(self, *args, **options):
        rows = self.fewest("solve", *args, **options).stdout
        return [json.loads(row) for row in rows.splitlines()]

    def lengths(self, *args):
        return [row.get("length") for row in self.solve(*args)]

    def refused(self, cause, *args):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
        done = self.fewest("solve", *args, status=2, preexec_fn=cap)
        self.assertIn(cause, done.stderr.decode())
        self.assertEqual(done.stdout, b"")


class ReadingArrays(Case):
    def test_every_type_and_order(self):
        types = "i1 u1 <i2 >u2 >i4 <u4 <i8 >u8 <f2 >f4 <f8".split()
        for i, dtype in enumerate(types):
            for j, boards in enumerate([BOARDS, FLAT, BOARDS[:, None]]):
                for order in "CF":
                    np.save(f"{i}-{j}{order}", boards.astype(dtype, order))
        self.assertEqual(self.lengths("."), LENGTHS * len(types) * 6)

    def test_many_boards_in_fortran_order(self):
        boards = np.asfortranarray(np.tile(BOARDS, (10_000, 1, 1)))
        np.savez_compressed("a", boards)
        self.assertEqual(self.lengths("a.npz"), LENGTHS * 10_000)

    def test_other_spellings(self):
        for array, want in [
            (BOARDS[0], [3]), (FLAT[0], [3]), (FLAT[:1], [3]),
            (np.asfortranarray(BOARDS[0]), [3]), ([[1, 2, 0], [4, 5, 3]], [1]),
            (np.where(BOARDS == 0, np.nan, BOARDS), LENGTHS),
            (np.array(DIGITS), LENGTHS), (np.array(DIGITS, "S"), LENGTHS),
            (np.array(DIGITS, ">U12"), LENGTHS), (np.array(DIGITS[0]), [3]),
            (np.array(DIGITS).astype(int), LENGTHS),
            (MARBLE, [1]), ([MARBLE] * 2, [1, 1]),
            ([list(row) for row in MARBLE], [1]),
            ([[list(row) for row in MARBLE]] * 2, [1, 1]),
        ]:
            with self.subTest(array=array):
                np.save("a", array)
                self.assertEqual(self.lengths("a.npy"), want)

    def test_from_a_pipe(self):
        np.savez("a", BOARDS)
        with open("a.npz", "rb") as file:
            self.assertEqual(len(self.solve(input=file.read())), 3)

    def test_sibling_arrays(self):
        np.savez("a", id=["a", "b", "c"], x=FLAT, y=LENGTHS, goal=BOARDS[0])
        rows = self.solve("a.npz", "--keep")
        self.assertEqual(
            [(r["fewest_id"], r["y"], r["fewest_length"]) for r in rows],
            [("a", 3, 0), ("b", 4, 1), ("c", 1, 4)])

    def test_as_many_ids_as_cells(self):
        np.savez("a", id=np.arange(9), x=np.tile(FLAT, (3, 1)))
        self.assertEqual([r["id"] for r in self.solve("a.npz")], [*range(9)])

    def test_two_readings_are_refused(self):
        np.savez("a", train=BOARDS, test=BOARDS[:2])
        self.refused("--board-field", "a.npz")
        self.assertEqual(
            self.lengths("a.npz", "--board-field", "test"), LENGTHS[:2])
        np.savez("b", starts=BOARDS, targets=BOARDS[::-1])
        self.refused("--goal-field", "b.npz")

    def test_what_cannot_be_read(self):
        np.save("objects", np.array([[1], [1, 2]], object))
        self.refused("pickled", "objects.npy")
        np.save("records", np.zeros(2, [("board", "u1", 9), ("id", "i4")]))
        self.refused("structured", "records.npy")
        np.save("short", BOARDS)
        os.truncate("short.npy", os.path.getsize("short.npy") - 1)
        self.refused("claims", "short.npy")
        np.savez_compressed("bomb", np.zeros((17 << 20, 4, 4), "u1"))
        self.refused("bomb", "bomb.npz")


class WritingArrays(Case):
    def written(self, rows, *args, status=0):
        text = "\n".join(json.dumps(row) for row in rows).encode()
        self.fewest("solve", "-o", "a.npz", *args, input=text, status=status)
        with np.load("a.npz", allow_pickle=False) as arrays:
            return dict(arrays)

    def test_results(self):
        rows = [{"id": f"é{i}", "board": b} for i, b in enumerate(DIGITS)]
        rows += [{"board": "213456780"}, {"board": "none"}]
        got = self.written(rows, "--states", "--analyze", status=3)
        self.assertEqual(got["board"].dtype, np.uint8)
        self.assertEqual(got["board"].shape, (5, 3, 3))
        self.assertEqual(got["board"][:3].tolist(), BOARDS.tolist())
        self.assertEqual(got["length"].tolist(), LENGTHS + [-1, -1])
        self.assertEqual(
            got["status"].tolist(), ["solved"] * 3 + ["unsolvable", "invalid"])
        self.assertEqual(got["id"].tolist(), ["é0", "é1", "é2", "", ""])
        self.assertEqual(got["moves"].tolist(), ["DRD", "RDRD", "R", "", ""])
        self.assertEqual(got["solutions"].tolist(), [1, 1, 1, -1, -1])
        self.assertEqual(got["states"].shape, (5, 5, 3, 3))
        self.assertEqual(got["states"][0, 3].tolist(), got["goal"][0].tolist())

    def test_marbles_are_their_characters(self):
        got = self.written([{"board": MARBLE}])
        self.assertEqual(
            [row.tobytes().decode() for row in got["board"][0]], MARBLE)

    def test_kept_fields(self):
        got = self.written([
            {"board": DIGITS[0], "weight": 0.5, "meta": {"a": 1}},
            {"board": DIGITS[1], "weight": float("nan")},
        ], "--keep", "--notation", "numbers")
        np.testing.assert_equal(got["weight"], [0.5, np.nan])
        self.assertEqual(got["meta"].tolist(), ['{"a":1}', ""])
        self.assertEqual(
            got["fewest_moves"].tolist(), [[2, 5, 6, -1], [1, 2, 5, 6]])

    def test_no_rows(self):
        self.assertEqual(len(self.written([])["board"]), 0)

    def test_generated_boards(self):
        self.fewest("gen", "puzzle", "--shape", "2x4", "--count", "50",
                    "-o", "a.npz")
        with np.load("a.npz", allow_pickle=False) as got:
            self.assertEqual(got["board"].shape, (50, 2, 4))
            self.assertEqual(set(got["status"]), {"solved"})
            self.assertEqual(got["length"].tolist(), self.lengths("a.npz"))

    def test_two_shapes_leave_no_file(self):
        done = self.fewest("solve", "-o", "a.npz", status=2,
                           input=b'{"board":"1032"}\n{"board":"103425786"}')
        self.assertIn(b"one shape", done.stderr)
        self.assertEqual(os.listdir(), [])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


TABLE = [["id", "board"]] + [[f"L{i}", b] for i, b in enumerate(DIGITS)]


class ReadingWorkbooks(Case):
    def test_layouts(self):
        cells = [[int(t) or None for t in board] for board in FLAT]
        grids = [
            row for board in BOARDS.tolist()
            for row in [[None] + [t or None for t in r] for r in board] + [[]]]
        for rows, want in [
            (TABLE, LENGTHS),
            ([["Level pack"], [], *TABLE], LENGTHS),
            ([[], *[[None, None, *row] for row in TABLE]], LENGTHS),
            ([[int(digits)] for digits in DIGITS], LENGTHS),
            ([[",".join(digits)] for digits in DIGITS], LENGTHS),
            ([[f"t{i}" for i in range(9)], *cells], LENGTHS),
            (FLAT.tolist(), LENGTHS),
            (grids, LENGTHS),
            ([["board"], ["\n".join(MARBLE)]], [1]),
        ]:
            with self.subTest(rows=rows):
                workbook(Sheet=rows).save("a.xlsx")
                self.assertEqual(self.lengths("a.xlsx"), want)

    def test_formats_and_dates(self):
        day = datetime.date(2024, 2, 29)
        book = workbook(Sheet=[
            ["id", "board", "made", "ok", "share"],
            [7, 13425786, day, True, 0.1 + 0.2]])
        book.active["A2"].number_format = "000"
        book.active["B2"].number_format = "#,##0.00"
        book.save("a.xlsx")
        [row] = self.solve("a.xlsx", "--keep")
        self.assertEqual(
            [row[k] for k in ["id", "made", "ok", "share", "fewest_length"]],
            ["007", "2024-02-29", "TRUE", "0.3", 4])

    def test_several_sheets(self):
        book = workbook(Notes=[["Made by hand"]], Easy=TABLE, Old=TABLE, E=[])
        book["Old"].sheet_state = "hidden"
        book.save("a.xlsx")
        self.assertEqual(self.lengths("a.xlsx"), LENGTHS)
        workbook(Easy=TABLE, Hard=TABLE[:2]).save("b.xlsx")
        self.refused("--sheet", "b.xlsx")
        self.refused("Hard", "b.xlsx", "--sheet", "Medium")
        self.assertEqual(self.lengths("b.xlsx", "--sheet", "Hard"), [3])

    def test_a_sheet_that_expands_is_refused(self):
        workbook(Sheet=TABLE).save("a.xlsx")
        with zipfile.ZipFile("a.xlsx") as old, \
                zipfile.ZipFile("b.xlsx", "w", zipfile.ZIP_DEFLATED) as new:
            for name in old.namelist():
                padding = b" " * (80 << 20) if "sheet1" in name else b""
                new.writestr(name, old.read(name) + padding)
        self.refused("bomb", "b.xlsx")


if __name__ == "__main__":
    FEWEST = os.path.abspath(sys.argv.pop(1))
    unittest.main()
