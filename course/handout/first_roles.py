"""Supplies the roles of arguments for practice files from release 0.1.0, which store none."""

from collections.abc import Sequence

# This is a record of that release, so it does not follow later changes to the catalogue.
_ROLES = {
    "X": "design_matrix",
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


def first_roles(arguments: Sequence[str]) -> dict[str, str]:
    """Return the roles that release 0.1.0 read from the names of a function's arguments."""
    other_rows = {name: "other_rows" for name in arguments if name.startswith("X")}
    return other_rows | _ROLES
