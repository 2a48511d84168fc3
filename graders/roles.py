"""Says what an exercise's inputs stand for, so that the engine can help whatever their names."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, get_args

Role = Literal[
    "design_matrix",  # The rows to fit, with their column of ones.
    "other_rows",  # A further matrix with a column of ones, such as the validation rows.
    "features",  # The rows without a column of ones, which the function has to add.
    "targets",
    "weights",  # A vector of weights, which may be the start of an iteration.
    "weight_matrix",  # The weights of several models at once.
    "strength",  # The factor on a penalty, which 0 turns off.
    "step_size",
    "step_count",
    "tolerance",  # The change below which an iteration stops.
]
ROLES: tuple[Role, ...] = get_args(Role)


class Roles(NamedTuple):
    """The role of each input that has one, beside the arguments that the function takes.

    `by_name` may hold names that a case lacks, and inputs that the function is not given.
    """

    by_name: Mapping[str, str]
    arguments: Sequence[str]

    def of(self, name: str) -> str:
        """Return the role of an input, or an empty string if it has none."""
        return self.by_name.get(name, "")

    def arguments_with(self, role: Role) -> tuple[str, ...]:
        """Return the function's arguments that have this role."""
        return tuple(name for name in self.arguments if self.of(name) == role)

    def name(self, role: Role) -> str:
        """Return the name of the input with this role, or an empty string if there is none.

        An argument is preferred to an input that the function is not given.
        """
        return next((n for n in (*self.arguments, *self.by_name) if self.of(n) == role), "")
