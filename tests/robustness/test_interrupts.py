import pytest
from hard_use import linux_only, run_script


@linux_only
@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize("batch", ["routes(starts, starts[::-1]", "reach_many(starts, 60, moves=3"])
def test_ctrl_c_stops_a_long_batch_and_the_finder_stays_right(batch, workers):
    printed = run_script(f"""
        import faulthandler, os, signal, threading, numpy as np, gridpath as gp

        signal.signal(signal.SIGINT, signal.default_int_handler)
        random = np.random.default_rng(0)
        finder = gp.Pathfinder(random.uniform(1, 9, (400, 400)))
        many = random.integers(0, 400, (1_000_000, 2))

        def ask(starts):
            return finder.{batch}, workers={workers}).costs.tolist()

        before = ask(many[:8])
        faulthandler.dump_traceback_later(30, exit=True)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            ask(many)
        except KeyboardInterrupt:
            print(ask(many[:8]) == before)
    """)
    assert printed == "True"


@pytest.mark.parametrize("query", ["route(START, GOAL)", "advance(['orc'], 'elf')"])
def test_an_interrupt_at_any_call_of_a_query_leaves_the_finder_right(query):
    """Python delivers a signal as a function starts or a built-in returns, so try each such point in turn."""
    printed = run_script(f"""
        import faulthandler, itertools, sys, threading
        from hard_use import GOAL, START, orc_finder, plain

        def edited_finder():
            finder = orc_finder()
            finder.world.set_cost((1, 0), 4, "walk")
            finder.world.link((4, 0), (4, 5), 1)
            finder.set_danger((2, 0), 2)
            for number in range(16):
                finder.world.place(str(number), (0, 6), share=True)
            return finder

        def interrupt(frame, event, built_in):
            if event == "c_return" and built_in.__name__ == "__enter__":
                return  # Python 3.14 reports this, the instant before `with` guards a lock; no code can guard it
            if event in ("call", "c_return") and "gridpath" in frame.f_globals["__name__"] and not next(countdown):
                global place
                place = frame.f_code.co_qualname, frame.f_lineno
                raise KeyboardInterrupt

        def ask():
            answers.append(plain(finder.{query}))

        answers, finder = [], edited_finder()
        ask()
        for point in itertools.count():
            faulthandler.dump_traceback_later(20, exit=True)
            finder, countdown = edited_finder(), itertools.count(-point)
            try:
                sys.setprofile(interrupt)
                finder.{query}
                break
            except KeyboardInterrupt:
                pass
            finally:
                sys.setprofile(None)
            finder.set_danger((2, 0), 2)
            other = threading.Thread(target=ask, daemon=True)
            other.start()
            other.join(5)
            assert answers[1:] == answers[:1], (place, other.is_alive())
            answers.pop()
        print(point > 20)
    """)
    assert printed == "True"


@linux_only
@pytest.mark.parametrize(
    "query", ["reach((0, 0), side, moves=2)", "route((0, 0), (side - 1, side - 1))", "distances((0, 0))"]
)
def test_ctrl_c_is_heard_in_the_middle_of_one_search(query):
    """A signal that is always due is handled whenever the kernel comes up for air."""
    printed = run_script(f"""
        import signal, traceback, numpy as np, gridpath as gp

        side = {1200 if "moves" in query else 2400}
        costs = np.random.default_rng(0).uniform(1, 9, (side, side))
        costs[0, 0] = 1e-3
        finder = gp.Pathfinder(costs)
        before = finder.{query}

        def interrupt(_, frame):
            callers = [each.f_locals for each, _ in traceback.walk_stack(frame)]
            owners = [names.get("space") or names.get("session") for names in callers]
            if any(hasattr(owner, "work") and owner.work.meter.is_paused for owner in owners):
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, 3e-3, 3e-3)
        try:
            finder.{query}
        except KeyboardInterrupt:
            after = finder.{query}
            print(np.array_equal(getattr(before, "costs", before), getattr(after, "costs", after)))
        signal.setitimer(signal.ITIMER_REAL, 0)
    """)
    assert printed == "True"


EDITS = [
    "move('orc', (4, 0))",
    "place('ogre', (3, 0), size=1, team='orcs')",
    "remove('elf')",
    "set_terrain(np.s_[0:2, 2:6], gp.LEGEND['w'])",
    "set_terrain((4, 0), gp.LEGEND['3'])",
    "set_cost((4, 0), 7, 'walk')",
    "set_door((0, 1), (0, 2))",
    "link((4, 0), (4, 6), 1)",
]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_that_is_interrupted_at_any_call_is_whole_or_not_made(edit):
    printed = run_script(f"""
        import itertools, sys, numpy as np, gridpath as gp
        from hard_use import GOAL, orc_finder, plain

        def interrupt(frame, event, built_in):
            if event == "c_return" and built_in.__name__ == "__enter__":
                return
            if event in ("call", "c_return") and "gridpath" in frame.f_globals["__name__"] and not next(countdown):
                raise KeyboardInterrupt

        def is_free(world, cell):
            try:
                world.place("probe", cell)
            except gp.GridpathError:
                return False
            world.remove('probe')
            return True

        def facts(finder):
            cells = [(0, 0), (3, 0), (4, 0), (3, 6), (1, 0)]
            occupants = [is_free(finder.world, cell) for cell in cells]
            return plain([finder.world, finder.field([GOAL])]), occupants

        finder = orc_finder()
        before = facts(finder)
        finder.world.{edit}
        after = facts(finder)
        assert before != after
        for point in itertools.count():
            finder, countdown = orc_finder(), itertools.count(-point)
            try:
                sys.setprofile(interrupt)
                finder.world.{edit}
                break
            except KeyboardInterrupt:
                pass
            finally:
                sys.setprofile(None)
            if facts(finder) == before:
                finder.world.{edit}
            assert facts(finder) == after, point
        print(point > 5)
    """)
    assert printed == "True"
