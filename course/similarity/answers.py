"""Finds students whose wrong numbers are the right ones for one other student's sheet."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

# A number that fits more sheets than this says nothing about any one of them.
_MOST_FITTING = 100
# Chance alone should list a pair in one class of this many. The estimate is rough, so aim high.
_CLASSES = 500
_NEIGHBOURS = 4


class Answer(NamedTuple):
    """One number that a sheet asks for.

    key: the right number on this student's sheet, give or take `within`.
    given: the student's own number, or None if there is none.
    """

    question: str
    key: float
    within: float
    given: float | None = None


def borrowed(answers: Mapping[str, Sequence[Answer]]) -> Iterator[tuple[str, str, list[str], bool]]:
    """Yield a student, another whose sheet some of their wrong numbers fit, and those questions.

    The last value is whether that is too much for chance, given how many pairs could have fitted.
    """
    keys = defaultdict(list)
    for id, sheet in answers.items():
        for answer in sheet:
            keys[answer.question].append((answer.key, id))
    for column in keys.values():
        column.sort()
    wrong = {id: found for id, sheet in answers.items() if (found := _wrong_numbers(sheet))}
    for id, numbers in wrong.items():
        fits: dict[str, dict[str, float]] = defaultdict(dict)
        for question, given, within in numbers:
            owners, chance = _fitting(keys[question], given, within)
            for owner in owners:
                fits[owner][question] = chance
        for owner, chances in fits.items():
            tries = len(wrong) * (len(answers) - 1) * math.comb(len(numbers), len(chances))
            yield id, owner, list(chances), tries * math.prod(chances.values()) * _CLASSES < 1


def _wrong_numbers(sheet: Sequence[Answer]) -> list[tuple[str, float, float]]:
    return [
        (question, given, within)
        for question, key, within, given in sheet
        if given is not None and math.isfinite(given) and abs(given - key) > within
    ]


def _fitting(
    column: Sequence[tuple[float, str]], given: float, within: float
) -> tuple[list[str], float]:
    """Return the students whose key this number fits, and the chance that it fits any one key."""
    start = bisect_left(column, given - within, key=lambda item: item[0])
    end = bisect_right(column, given + within, key=lambda item: item[0])
    if not 0 < end - start <= _MOST_FITTING:
        return [], 1
    # The chance is read from how densely the keys lie around the number.
    near = column[max(0, start - _NEIGHBOURS) : end + _NEIGHBOURS]
    width = 2 * within or 1
    distances = sorted(abs(key - given) for key, _ in near)[: end - start + _NEIGHBOURS]
    density = len(distances) / len(column) * width / max(2 * distances[-1], width)
    # Keys that repeat, as small fractions do, are likelier than their spacing suggests.
    chance = max(density, (end - start - 1) / len(column))
    return [id for _, id in column[start:end]], chance
