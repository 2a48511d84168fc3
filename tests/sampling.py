"""Lets every run take a seeded sample of a full-scale test, and `-m slow` the rest."""

from random import Random

import pytest


def sampled(values, count):
    """Return the values as parameters, with all but `count` of them marked as slow."""
    params = [v if hasattr(v, "marks") else pytest.param(v) for v in values]
    chosen = set(Random(0).sample(range(len(params)), count))
    return [
        p if i in chosen else pytest.param(*p.values, id=p.id, marks=[*p.marks, pytest.mark.slow])
        for i, p in enumerate(params)
    ]
