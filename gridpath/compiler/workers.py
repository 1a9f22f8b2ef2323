"""A process that compiles variants into the cache. It is a new interpreter, which never runs the user's script."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Self, cast

from numba import config

from .building import entry_point
from .jit import KERNELS
from .settings import INTERPRETED
from .sources import SWITCHES, Variant

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_DONE = b"gridpath: compiled\n"


def can_start_workers() -> bool:
    """In a frozen game, or a program that embeds Python, `sys.executable` would start that program again."""
    is_frozen = getattr(sys, "frozen", False) or "__compiled__" in globals()  # the second is Nuitka's mark
    return not (INTERPRETED or is_frozen) and Path(sys.executable or "").name.lower().startswith("python")


class Worker:
    """Calls `answer((worker, variant))` from a thread as each job ends, and `answer((worker, None))` as it exits."""

    def __init__(self, answer: Callable[[tuple["Worker", Variant | None]], object]) -> None:
        self._answer = answer
        self._job: Variant | None = None

    def __enter__(self) -> Self:
        flags = ["-O"] * sys.flags.optimize + ["-B"] * sys.dont_write_bytecode  # the first changes cache keys
        self._process = subprocess.Popen(
            [sys.executable, *flags, "-c", _PROGRAM, *(entry for entry in sys.path if isinstance(entry, str))],
            env=os.environ | {"NUMBA_CACHE_DIR": str(config.CACHE_DIR)},
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # the parent meets the same error when it compiles what is missing
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._jobs, self._answers = cast(tuple[IO[bytes], IO[bytes]], (self._process.stdin, self._process.stdout))
        try:
            threading.Thread(target=self._listen, daemon=True).start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._jobs.close()

    def start_compiling(self, variant: Variant) -> None:
        self._job, function = variant, variant.source.function
        modules = sorted({part.source.function.__module__ for part in variant.parts()})  # they fill its hooks
        job = modules, function.__module__, function.__name__, [switch.name for switch in variant.on]
        with contextlib.suppress(OSError):  # it has died, which `_listen` reports
            self._jobs.write(json.dumps(job).encode() + b"\n")

    def _listen(self) -> None:
        try:
            with self._answers:
                for line in self._answers:
                    if line.replace(b"\r", b"").endswith(_DONE):
                        self._answer((self, self._job))
        finally:
            self._answer((self, None))


def serve() -> None:
    """Do a worker's jobs. Names are enough to find a variant: if they find another, its cache key is another too."""
    for line in sys.stdin:
        modules, home, name, switches = json.loads(line)
        with contextlib.suppress(ImportError):  # a kernel that was not written in a module
            for module in modules:
                importlib.import_module(module)
        for kernel in KERNELS:
            if (kernel.function.__module__, kernel.function.__name__) == (home, name):
                entry_point(kernel.fixed(frozenset(switch for switch in SWITCHES if switch.name in switches)))
        os.write(sys.stdout.fileno(), _DONE)
