"""The machinery under the kernels, which leans on Numba's extension API."""

import numpy as np
import pytest

import gridpath as gp
from gridpath.compiler import jit
from gridpath.compiler.bits import highest_bit, lowest_bit, quotient, shift_down, shift_up, without_lowest_bit
from gridpath.compiler.bundle import Bundle, Bytes, Float64s, Int64s, ListOfFloat64s, bundle
from gridpath.compiler.jit import Switch, helper, kernel
from gridpath.kernels.queue import Queue, open_queue, pop, push
from gridpath.queries.warming import every_variant

DOUBLED = Switch("doubled")


@bundle
class Sample(Bundle):
    total: float
    counts: Bytes
    words: Int64s
    keys: Float64s
    rows: ListOfFloat64s


@helper
def weigh(sample, place):
    weight = sample.rows[1][place] * (sample.counts[place] + 1)
    return 2 * weight if DOUBLED else weight


@kernel
def add_up(sample: Sample) -> int:
    for place in range(len(sample.counts)):
        sample.total += weigh(sample, place)
    return len(sample.counts)


@kernel
def twiddle(sample: Sample, word: int) -> None:
    words = sample.words
    words[0], words[1], words[2] = lowest_bit(word), highest_bit(word), without_lowest_bit(word)
    words[3], words[4], words[5] = shift_down(word, 62), shift_up(word, 1), quotient(word & 0xFFFFFFFF, 7)


@kernel
def drain(sample: Sample, queue: Queue, scale: float) -> None:
    open_queue(queue, 0.0, scale)
    for item in range(len(sample.keys)):
        push(queue, sample.keys[item], item)
    for place in range(len(sample.keys)):
        sample.words[place] = pop(queue)[1]


@pytest.mark.parametrize(("switches", "total"), [((), 514), ((DOUBLED,), 1028)])
def test_a_switch_reaches_helpers_and_bytes_do_not_wrap(switches, total):
    sample = Sample(counts=np.array([255, 0], np.uint8), rows=[np.zeros(2), np.full(2, 2.0)])
    assert (add_up.variant(*switches)(sample), sample.total) == (2, total)


def test_a_plane_that_was_never_set_is_empty():
    assert add_up(Sample()) == 0


@pytest.mark.parametrize("array", [np.zeros(4), np.zeros((2, 2), np.uint8), np.zeros(8, np.uint8)[::2]])
def test_a_plane_refuses_what_a_kernel_would_misread(array):
    with pytest.raises(TypeError):
        Sample(counts=array)


def test_bit_instructions_treat_the_sign_as_a_bit():
    sample = Sample(words=np.zeros(6, np.int64))
    twiddle(sample, -(2**63) + 20)
    assert sample.words.tolist() == [2, 63, -(2**63) + 16, 2, 40, 2]


@pytest.mark.parametrize("scale", [1.0, float("nan")])
def test_the_queue_sorts_keys_in_its_ring_and_far_beyond(scale):
    keys = np.random.default_rng(0).permutation(np.r_[np.arange(3000.0) * 3, 1e9, 1e30, 1e100])
    sample, queue = Sample(keys=keys, words=np.zeros(len(keys), np.int64)), Queue()
    queue.reserve(len(keys))
    drain(sample, queue, scale)
    assert sample.words.tolist() == np.argsort(keys).tolist()


def test_no_query_compiles_after_warm_up(monkeypatch):
    fractions = []
    gp.warm_up(fractions.append)
    assert len(fractions) == len(list(every_variant())) and fractions[-1] == 1
    monkeypatch.setattr(jit.Kernel, "_compile", lambda _, function: pytest.fail(f"compiled {function.__qualname__}"))
    for text in ("....\n.#..\n....", "..2.\n.#^.\n.w~_", "....\n.L..\n---\n____\n.H%."):
        for rules in (gp.PLAIN, gp.SQUARES, gp.TERIOCK):
            world = gp.World.from_text(text, rules=rules)
            finder, start = gp.Pathfinder(world, gp.Mover(team="scouts")), (0,) * len(world.shape)
            goal = (*start[:-1], 3)
            for _ in range(2):
                assert finder.route(start, goal)[-1] == finder.plan(start, goal, budget=50)[-1][-1] == goal
                assert finder.routes([start] * 99, goal).costs.max() < np.inf
                assert finder.field([goal]).flee().values[start] < 0 < finder.distances([start])[goal]
                assert finder.reach(start, moves=2).mask(1)[start]
                assert finder.advance([start], goal)[0][0] == start
                finder.prepare()
                world.place(f"scout {len(world.creatures)}", start, team="scouts", share=True)
