"""Runs the binary that the package uses: python -m fewest solve boards.jsonl."""

import os
import subprocess
import sys

from ._pipe import find_binary

if __name__ == "__main__":
    command = [find_binary(None), *sys.argv[1:]]
    if os.name == "nt":  # where exec would return to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
