"""Numbers that are right for another student's sheet."""

import random

import pytest

from ridgemark.course.similarity.answers import Answer
from ridgemark.course.similarity.pairs import Comparison, Work


def sheets(size, seed, draw=lambda rng: rng.uniform(0, 5), within=0.01):
    """Return a class in which a third of the answers are wrong, and look like right ones."""
    rng = random.Random(seed)

    def answer(number):
        key = draw(rng)
        return Answer(f"q{number}", key, within, draw(rng) if rng.random() < 1 / 3 else key)

    return [Work(f"s{n:03}", answers=[answer(q) for q in range(5)]) for n in range(size)]


@pytest.mark.parametrize("size", [6, 30, 300])
def test_copied_numbers_name_their_owner(size):
    works = sheets(size, 0)
    copied = [own._replace(given=his.key) for own, his in zip(works[1].answers, works[4].answers)]
    works[1] = works[1]._replace(answers=copied)
    (pair,) = Comparison(works).pairs
    assert pair.reasons == (
        "On q0, q1, q2, q3, q4, s001 gives what is wrong for their own sheet "
        "and right for that of s004.",
    )


@pytest.mark.parametrize(
    "draw, within",
    [
        (lambda rng: rng.random(), 0.01),
        (lambda rng: rng.randint(1, 9), 0),
        (lambda rng: rng.randint(1, 5) / rng.randint(1, 5), 0.01),
        (lambda rng: rng.lognormvariate(0, 2), 0.01),
    ],
)
def test_chance_seldom_lists_a_pair(draw, within):
    classes = [sheets(size, seed, draw, within) for size in (3, 8, 40) for seed in range(30)]
    assert sum(bool(Comparison(works).pairs) for works in classes) <= 2
