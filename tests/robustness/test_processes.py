import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from hard_use import GOAL, START, linux_only, orc_finder, plain, run_script

import gridpath as gp


def test_importing_and_describing_load_no_heavy_library():
    printed = run_script("""
        import sys, gridpath as gp
        gp.World.from_text(".#", rules=gp.SQUARES).place("rat", (0, 0)), gp.Mover()
        print(sorted({"numba", "llvmlite", "networkx", "PIL", "matplotlib", "rich"} & sys.modules.keys()))
    """)
    assert printed == "[]"


def test_a_spawned_process_gives_the_same_answers():
    finder = orc_finder()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        route, area = pool.submit(finder.route, START, GOAL), pool.submit(finder.reach, START)
        assert plain([route.result(), area.result()]) == plain([finder.route(START, GOAL), finder.reach(START)])


@linux_only
def test_a_child_forked_among_busy_threads_can_edit_and_query():
    printed = run_script("""
        import os, signal, threading, numpy as np, gridpath as gp

        finder = gp.Pathfinder(np.random.default_rng(0).integers(1, 9, (200, 200)))
        finder.world.set_cost((0, 1), 1)
        finder.route((0, 0), (0, 1)), finder.distances((0, 0))
        never = threading.Event()

        def keep_busy():
            while True:
                finder.distances((0, 0))
                finder.world.set_cost((9, 9), np.random.randint(1, 9))

        threading.Thread(target=keep_busy, daemon=True).start()
        for _ in range(8):
            never.wait(0.01)
            if not os.fork():
                signal.alarm(20)
                # The system gives this thread the id of the one that the fork left behind.
                threading.Thread(target=never.wait, daemon=True).start()
                finder.world.set_cost((0, 1), 0.5)
                os._exit(finder.route((0, 0), (0, 1)).cost != 0.5)
            assert os.wait()[1] == 0
        print("done", flush=True)
        os._exit(0)
    """)
    assert printed == "done"


@linux_only
def test_it_works_with_nowhere_to_cache(tmp_path):
    # A file in the place of each cache folder stops even root, as permissions would not.
    package = shutil.copytree(Path(gp.__file__).parent, tmp_path / "gridpath", ignore=lambda *_: ["__pycache__"])
    for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    script = "import gridpath as gp; print(gp.__file__, gp.World([[1, 0, 1]]).sight((0, 0), (0, 2)))"
    assert run_script(script, PYTHONPATH=str(tmp_path), **nowhere) == f"{package / '__init__.py'} False"


@linux_only
def test_forking_beside_a_batch_and_an_editor_stops_nobody():
    printed = run_script("""
        import faulthandler, os, signal, threading, numpy as np, gridpath as gp

        finder = gp.Pathfinder(np.random.default_rng(0).integers(1, 9, (200, 200)))
        starts = np.random.default_rng(1).integers(0, 200, (64, 2))
        finder.routes(starts, (0, 0))
        faulthandler.dump_traceback_later(90, exit=True)
        turns = threading.Semaphore(0), threading.Semaphore(0)

        def repeat(action, done):
            while True:
                action()
                done.release()

        def edit():
            finder.world.set_cost((9, 9), np.random.randint(1, 9))
            finder.route((0, 0), (0, 1))

        for action, done in zip([lambda: finder.routes(starts, (0, 0), workers=2), edit], turns):
            threading.Thread(target=repeat, args=(action, done), daemon=True).start()
        for _ in range(12):
            if not os.fork():
                signal.alarm(20)
                finder.world.set_cost((0, 1), 0.5)
                os._exit(int(finder.routes([(0, 0)] * 64, (0, 1), workers=2).costs.max() != 0.5))
            assert os.wait()[1] == 0
            for done in turns:
                done.acquire()
        print("done", flush=True)
        os._exit(0)
    """)
    assert printed == "done"
