"""Gives the catalogue's usual argument names their roles, so that few files need declare any."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Case, Exercise
from ridgemark.graders.roles import ROLES, Role

USUAL_ROLES: Mapping[str, Role] = {
    "X": "design_matrix",
    "X_train": "other_rows",
    "X_val": "other_rows",
    "X_test": "other_rows",
    "X_new": "other_rows",
    "features": "features",
    "y": "targets",
    "w": "weights",
    "w0": "weights",
    "W": "weight_matrix",
    "lam": "strength",
    "lr": "step_size",
    "steps": "step_count",
    "tol": "tolerance",
}


def with_usual_roles(exercise: Exercise) -> Exercise:
    """Check the roles and hints that an exercise declares, and add the roles of usual names.

    A question has no arguments, and is returned as it is.
    """
    if exercise.kind != "code":
        return exercise
    _check(exercise)
    roles = dict(exercise.roles)
    for name, role in USUAL_ROLES.items():
        roles.setdefault(name, role)
    for name in exercise.arguments:
        if name.startswith("X"):
            roles.setdefault(name, "other_rows")
    exercise = exercise._replace(roles=roles)
    return exercise._replace(intermediates=exercise.intermediates or _UsualIntermediates(exercise))


class _UsualIntermediates(Mapping[str, Callable[[Case], Any]]):
    """An exercise's usual intermediate quantities, which are not loaded for code that passes."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise

    @cached_property
    def _loaded(self) -> Mapping[str, Callable[[Case], Any]]:
        from .usual_intermediates import usual_intermediates

        return usual_intermediates(self._exercise)

    def __getitem__(self, name: str) -> Callable[[Case], Any]:
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)


def _check(exercise: Exercise) -> None:
    for field, declared in (("roles", exercise.roles), ("hints", exercise.hints)):
        is_mapping = isinstance(declared, Mapping)
        if not is_mapping or not all(isinstance(t, str) for t in (*declared, *declared.values())):
            raise UsageError(f"In {exercise.id}, `{field}` must be a dict from text to text.")
    if not isinstance(exercise.intermediates, _UsualIntermediates):
        _check_intermediates(exercise)
    for name, role in exercise.roles.items():
        if role and role not in ROLES:
            raise UsageError(
                f"In {exercise.id}, `roles` gives {name} the unknown role {role!r}; the roles are "
                f"{', '.join(ROLES)}.{did_you_mean(role, ROLES)}"
            )
    if others := [name for name in exercise.roles if name not in exercise.arguments]:
        from ridgemark.graders.oracles.oracle_task import OracleTask
        from ridgemark.reference import Convention

        inputs = OracleTask(exercise, Convention()).simplest().inputs
        for name in others:
            if name not in inputs and name not in USUAL_ROLES:
                raise UsageError(
                    f"In {exercise.id}, `roles` names {name!r}, which is not one of its inputs."
                    f"{did_you_mean(name, list(inputs))}"
                )


def _check_intermediates(exercise: Exercise) -> None:
    declared = exercise.intermediates
    is_mapping = isinstance(declared, Mapping)
    if not is_mapping or not all(isinstance(n, str) and callable(f) for n, f in declared.items()):
        raise UsageError(
            f"In {exercise.id}, `intermediates` must be a dict from text to functions of a case."
        )
    if not declared:
        return
    from ridgemark.graders.expectations import numeric
    from ridgemark.graders.oracles.oracle_task import OracleTask
    from ridgemark.reference import Convention

    case = OracleTask(exercise, Convention()).simplest()
    for name, compute in declared.items():
        try:
            problem = "" if numeric(compute(case)) is not None else "is not made of numbers"
        except Exception as error:
            problem = f"raises {type(error).__name__}: {error}"
        if problem:
            raise UsageError(f"In {exercise.id}, the intermediate {name!r} {problem}.")
