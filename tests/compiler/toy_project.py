"""A folder with a few kernels and a cache of its own, in which tests run new interpreters."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import gridpath as gp

PACKAGE = Path(gp.__file__).parent
KERNELS = """
from gridpath.compiler.bundle import Bundle, bundle
from gridpath.compiler.jit import Switch, helper, kernel

RATE = 3
DOUBLED = Switch("doubled")

@bundle
class Purse(Bundle):
    coins: int

@helper
def taxed(coins):
    return coins + RATE

@kernel
def pay(purse: Purse) -> int:
    return taxed(purse.coins) * (2 if DOUBLED else 1)

@kernel
def negate(number: int) -> int:
    return -number
"""
USE_BOTH = "from toys import *; print(pay(Purse(coins=10)), negate(1))"


class ToyProject:
    def __init__(self, folder: Path) -> None:
        self.folder, self.cache = folder, folder / "cache" / "gridpath"
        self.environment = {"NUMBA_CACHE_DIR": str(self.cache.parent), "PYTHONPATH": str(PACKAGE.parent)}
        (folder / "toys.py").write_text(KERNELS)

    def edit(self, old: str, new: str) -> None:
        assert old in KERNELS
        (self.folder / "toys.py").write_text(KERNELS.replace(old, new))

    def start(self, script: str = USE_BOTH, stderr=subprocess.PIPE, **environment: str) -> subprocess.Popen:
        """Run a script that has no `__main__` guard, from a file."""
        path = self.folder / f"game_{len(list(self.folder.glob('game_*')))}.py"
        path.write_text(textwrap.dedent(script))
        environment = os.environ | self.environment | environment
        command = [sys.executable, "-B", path]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True)

    def run(self, script: str = USE_BOTH, **options) -> str:
        return printed_by(self.start(script, **options))

    def entries(self) -> set[tuple[str, int]]:
        """Return each cache entry's kernel and inode. Compiling an entry again changes the second."""
        return {(path.name.split("-")[0], path.stat().st_ino) for path in self.cache.glob("*")}


def printed_by(process: subprocess.Popen) -> str:
    try:
        printed, complaints = process.communicate(timeout=300)
    finally:
        process.kill()
    assert (process.returncode, complaints or "") == (0, "")
    return printed.strip()
