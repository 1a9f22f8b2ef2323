"""`compile_all`, and what a first run says."""

import os
import sys

import pytest
from toy_project import USE_BOTH, ToyProject

import gridpath as gp
from gridpath.cli import main
from gridpath.compiler.building import NOTICE

COMPILE_ALL = """
import sys
from gridpath.compiler import ahead, building
from toys import *

print("started")
ahead.BYTECODE_FOR_A_WORKER, ahead._cores = 1, lambda: 2
build, built_here = building._build, []
building._build = lambda *job: built_here.append(job) or build(*job)
{change}
fractions = []
ahead.compile_all([(pay, ()), (pay, (DOUBLED,)), (negate, ()), (negate, (DOUBLED,))], fractions.append)
assert len(fractions) == 3 and fractions == sorted(set(fractions)) and fractions[-1] == 1
building._build = None
print(pay(Purse()), pay.variant(DOUBLED)(Purse()), negate(1), "built here:", len(built_here))
"""


@pytest.fixture
def project(tmp_path):
    return ToyProject(tmp_path)


def test_workers_fill_the_cache_without_running_the_script_again(project):
    assert project.run(COMPILE_ALL.format(change="")) == "started\n3 6 -1 built here: 0"
    compiled = project.entries()
    assert project.run(COMPILE_ALL.format(change="ahead.Worker = None")) == "started\n3 6 -1 built here: 0"
    assert project.entries() == compiled


@pytest.mark.parametrize(
    "change",
    [
        "sys.frozen, ahead.Worker = True, None",
        "sys.executable, ahead.Worker = 'game.exe', None",
        "sys.executable += '.missing'",
        "from gridpath.compiler import workers; workers._PROGRAM = 'input(); raise SystemExit(1)'",
        "import numba, os; numba.config.CACHE_DIR, ahead.Worker = os.devnull, None",
    ],
    ids=["frozen", "embedded", "workers cannot start", "workers die", "no cache"],
)
def test_without_workers_it_compiles_in_this_process(project, change):
    assert project.run(COMPILE_ALL.format(change=change)) == "started\n3 6 -1 built here: 3"


def said_to_a_terminal(project, script):
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb", buffering=0) as written:
        project.run(script, stderr=written)
        written.write(b"end\n")
        return list(iter(lambda: shown.readline().decode().strip(), "end"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_told_once_of_a_first_run_unless_progress_is_shown(project):
    assert said_to_a_terminal(project, USE_BOTH) == [NOTICE]
    assert said_to_a_terminal(project, USE_BOTH) == []
    assert said_to_a_terminal(project, COMPILE_ALL.format(change="")) == []


def test_the_command_warms_up_with_progress(monkeypatch, capsys):
    given = []
    monkeypatch.setattr(gp, "warm_up", given.append)
    assert main(["warm-up"]) == 0
    assert [callable(progress) for progress in given] == [True]
    assert capsys.readouterr().out == "Everything is compiled.\n"
