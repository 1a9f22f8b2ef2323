"""A fork or Ctrl-C in the middle of a compile."""

import os

import pytest
from toy_project import ToyProject

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")


def test_a_fork_waits_for_a_lock_whose_holder_will_compile(tmp_path):
    script = """
        import os, signal, threading, warnings
        from gridpath.compiler.locking import at_fork

        warnings.simplefilter("ignore", DeprecationWarning)  # of forking among threads
        world, holding, forking = threading.Lock(), threading.Event(), threading.Event()
        take = lambda: (forking.set(), world.acquire())
        at_fork(before=take, after_in_parent=world.release, after_in_child=world.release)

        from toys import *

        def hold_the_world():
            with world:
                holding.set()
                forking.wait()
                negate(1)

        signal.alarm(200)
        threading.Thread(target=hold_the_world).start()
        holding.wait()
        if not os.fork():
            signal.alarm(200)
            print(pay(Purse()), pay.variant(DOUBLED)(Purse()), negate(1), flush=True)
            os._exit(0)
        print(os.wait()[1])
    """
    assert ToyProject(tmp_path).run(script) == "3 6 -1\n0"


def test_a_child_forked_during_a_compile_can_compile(tmp_path):
    script = """
        import os, signal, threading, warnings
        from gridpath.compiler import building
        from toys import *

        warnings.simplefilter("ignore", DeprecationWarning)
        build, compiling = building._build, threading.Event()
        building._build = lambda *job: (compiling.set(), build(*job))
        threading.Thread(target=pay, args=[Purse()]).start()
        compiling.wait()
        if not os.fork():
            signal.alarm(200)
            print(pay(Purse()), negate(1), flush=True)
            os._exit(0)
        print(os.wait()[1])
    """
    assert ToyProject(tmp_path).run(script) == "3 -1\n0"


@pytest.mark.parametrize("public", ["0", "1"], ids=["lean", "public"])
@pytest.mark.parametrize("stage", ["interpret", "lower_normal_function", "_object_compiled_hook"])
def test_ctrl_c_is_heard_and_the_kernel_works_afterwards(tmp_path, stage, public):
    script = f"""
        import signal, sys, threading
        from toys import *

        def interrupt(frame, event, _):
            if frame.f_code.co_name == {stage!r}:
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.setprofile(interrupt)
        try:
            pay(Purse())
        except KeyboardInterrupt:
            print("heard", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
        threading.Thread(target=lambda: print(pay(Purse()), negate(1))).start()  # which a leaked lock would stop
    """
    assert ToyProject(tmp_path).run(script, GRIDPATH_PUBLIC_NUMBA=public) == "heard True\n3 -1"
