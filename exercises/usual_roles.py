"""Gives the catalogue's usual argument names their roles, so that few files need declare any."""

from collections.abc import Mapping

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise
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
    return exercise._replace(roles=roles)


def _check(exercise: Exercise) -> None:
    for field, declared in (("roles", exercise.roles), ("hints", exercise.hints)):
        is_mapping = isinstance(declared, Mapping)
        if not is_mapping or not all(isinstance(t, str) for t in (*declared, *declared.values())):
            raise UsageError(f"In {exercise.id}, `{field}` must be a dict from text to text.")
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
