"""Functions that compile to instructions of our choosing mean what they do in Python."""

import math

import numpy as np
import pytest

from gridpath.compiler.bits import highest_bit, lowest_bit, quotient, shift_down, shift_up, without_lowest_bit
from gridpath.compiler.bundle import Bundle, Float64s, Int64s, bundle
from gridpath.compiler.jit import kernel


@bundle
class Answers(Bundle):
    words: Int64s
    numbers: Float64s


@kernel
def twiddle(answers: Answers, word: int) -> None:
    words = answers.words
    words[0], words[1], words[2] = lowest_bit(word), highest_bit(word), without_lowest_bit(word)
    words[3], words[4], words[5] = shift_down(word, 62), shift_up(word, 1), quotient(word & 0xFFFFFFFF, 7)


@kernel
def use_builtins(answers: Answers, a: float, b: float, whole: int) -> None:
    numbers = answers.numbers
    numbers[0], numbers[1], numbers[2] = min(a, b), max(a, b), max(whole, a, b)
    numbers[3], numbers[4], numbers[5] = int(a), int(a < b) + float(whole), abs(whole) ** 2 // 2 + math.ceil(a)
    numbers[6], numbers[7] = (3, 5, 7)[whole % 3], (whole, a)[1] + round(a) + divmod(whole, 3)[0]


def test_bit_instructions_treat_the_sign_as_a_bit():
    answers = Answers(words=np.zeros(6, np.int64))
    twiddle(answers, -(2**63) + 20)
    assert answers.words.tolist() == [2, 63, -(2**63) + 16, 2, 40, 2]


@pytest.mark.parametrize("arguments", [(1.5, 2.5, 7), (-2.7, -math.inf, -4), (1.5, math.nan, 0)])
def test_builtins_agree_with_python(arguments):
    compiled, plain = Answers(numbers=np.zeros(8)), Answers(numbers=np.zeros(8))
    use_builtins(compiled, *arguments)
    use_builtins.function(plain, *arguments)
    assert compiled.numbers.tolist() == plain.numbers.tolist()
