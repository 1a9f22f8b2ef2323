import pytest
from hard_use import GOAL, START, orc_finder, plain, run_script


@pytest.mark.parametrize("kind", ["uniform", "weighted"])
def test_eight_threads_get_right_answers_among_edits(kind):
    run_script("import crowded_finder, sys; crowded_finder.main(sys.argv[1], rounds=60)", kind)


def test_a_generator_of_places_may_read_the_world_while_another_thread_catches_up():
    printed = run_script("""
        import faulthandler, threading
        from hard_use import GOAL, START, orc_finder

        finder = orc_finder()
        finder.route(START, GOAL), finder.nearest(START, [GOAL])
        faulthandler.dump_traceback_later(20, exit=True)

        def edit_and_ask():
            finder.world.set_cost(GOAL, 2, "walk")
            finder.route(START, GOAL)

        def goals():
            other = threading.Thread(target=edit_and_ask)
            other.start()
            other.join(0.5)
            yield finder.world.creatures["orc"].cell

        print(finder.nearest(START, goals()).cost)
    """)
    assert printed == "0.0"


def test_a_generator_of_places_may_edit_and_query():
    finder = orc_finder()

    def goals():
        finder.world.set_tag(..., "tight")
        yield finder.route(START, GOAL)[-1]

    assert plain(finder.nearest(START, goals())) == plain(finder.nearest(START, [GOAL]))


def test_prepare_survives_a_progress_function_that_edits_or_raises():
    finder = orc_finder()
    finder.prepare(lambda done: finder.world.set_cost(..., 9 - 8 * done, "walk"))
    with pytest.raises(ZeroDivisionError):
        finder.prepare(lambda done: 1 / 0)
    assert finder.route(START, GOAL).cost == orc_finder(finder.world).route(START, GOAL).cost


def test_a_query_does_not_wait_for_another_worlds_batch_and_edit():
    printed = run_script("""
        import faulthandler, threading, numpy as np, gridpath as gp

        busy, idle = gp.Pathfinder(np.random.default_rng(0).uniform(1, 9, (300, 300))), gp.Pathfinder(np.ones((9, 9)))
        busy.routes([(0, 0)], (299, 299)), idle.route((0, 0), (8, 8))
        faulthandler.dump_traceback_later(60, exit=True)

        def edit_and_ask():
            busy.world.set_cost((5, 5), 3)
            busy.route((0, 0), (1, 1))

        far_too_many = np.zeros((200_000, 2), int)
        batch = threading.Thread(target=busy.routes, args=(far_too_many, (299, 299)), daemon=True)
        batch.start()
        batch.join(0.3)
        threading.Thread(target=edit_and_ask, daemon=True).start()
        batch.join(0.3)
        idle.world.set_cost((0, 1), 0)
        print(len(idle.route((0, 0), (0, 2))), batch.is_alive(), flush=True)
        __import__("os")._exit(0)
    """)
    assert printed == "5 True"


def test_under_gevent_no_plane_changes_beneath_a_search():
    pytest.importorskip("gevent")
    printed = run_script("""
        from gevent import monkey
        monkey.patch_all()
        import faulthandler, gevent, numpy as np, gridpath as gp

        maps = np.random.default_rng(0).integers(1, 9, (2, 120, 120))
        right = [gp.Pathfinder(costs).route((0, 0), (119, 119)).cost for costs in maps]
        finder, pool = gp.Pathfinder(maps[0]), gevent.get_hub().threadpool
        finder.world.set_cost(np.s_[:, :], maps[1])
        faulthandler.dump_traceback_later(40, exit=True)

        def ask():
            return [finder.route((0, 0), (119, 119)).cost for _ in range(300)]

        asking, turn = [pool.spawn(ask) for _ in range(3)], 0
        while not all(each.ready() for each in asking):
            turn += 1
            finder.world.set_cost(np.s_[:, :], maps[turn % 2])
            finder.route((0, 0), (0, 1))
            gevent.sleep(0.0005)
        print({cost for each in asking for cost in each.get()} == set(right))
    """)
    assert printed == "True"
