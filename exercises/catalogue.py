"""Finds exercises by file name, and imports only those that are asked for."""

import os
from functools import cache
from importlib import import_module

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise

from .usual_roles import with_usual_roles

TOPICS = (
    "features",
    "least_squares",
    "ridge",
    "networks",
    "logistic",
    "sparsity",
    "classifiers",
    "validation",
    "bias_variance",
    "questions",
)


@cache
def topics() -> dict[str, str]:
    """The topic folder of each exercise id, in the catalogue's order."""
    return {
        name.removesuffix(".py"): topic
        for topic in TOPICS
        for name in sorted(os.listdir(os.path.join(os.path.dirname(__file__), topic)))
        if name.endswith(".py") and not name.startswith(("_", "."))
    }


@cache
def load(exercise_id: str) -> Exercise:
    """Return a built-in exercise, with the roles that its argument names usually have."""
    if exercise_id not in topics():
        hint = did_you_mean(exercise_id, topics()) or " `grade list` shows them all."
        raise UsageError(f"There is no exercise {exercise_id!r}.{hint}")
    exercise: Exercise = import_module(
        f".{topics()[exercise_id]}.{exercise_id}", __package__
    ).exercise
    return with_usual_roles(exercise)
