"""Puts the fewest binary inside the package.

`make dist` names a binary, its platform and the version in FEWEST_WHEEL_ variables. Any
other build compiles the checkout with Go. Without Go the package needs fewest on the path.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

CHECKOUT = Path(__file__).resolve().parent.parent.parent
GIVEN = os.environ.get("FEWEST_WHEEL_BINARY")
CAN_COMPILE = shutil.which("go") is not None and (CHECKOUT / "cmd" / "fewest").is_dir()


class BuildWithBinary(build_py):
    def run(self) -> None:
        super().run()
        folder = Path(self.build_lib, "fewest", "bin").resolve()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if GIVEN:
            shutil.copy(GIVEN, folder)
        elif CAN_COMPILE:
            command = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", f"{folder}{os.sep}", "./cmd/fewest"]
            subprocess.run(command, cwd=CHECKOUT, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
        else:
            print("warning: without Go and the sources, the package will need fewest on the path", file=sys.stderr)


platform = os.environ.get("FEWEST_WHEEL_PLATFORM") or (sysconfig.get_platform() if CAN_COMPILE else "any")
setup(
    version=os.environ.get("FEWEST_WHEEL_VERSION", "0.2.0"),
    cmdclass={"build_py": BuildWithBinary},
    options={"bdist_wheel": {"plat_name": platform}},
)
